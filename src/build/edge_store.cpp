#include "build/edge_store.hpp"

#include <algorithm>
#include <utility>

#include "build/functors.hpp"
#include "primitives/for_each.hpp"

namespace csrforge {
namespace {

// Blocks double up to this many edges, which bounds the room left unused.
constexpr std::int64_t kLargestBlock = std::int64_t{1} << 23;

void copy_ids(const Executor& executor, ArrayView from, MutableArrayView into) {
  // A reader's threads each copy a small batch of their own, and must start no more threads.
  constexpr std::int64_t kSmallBatch = std::int64_t{1} << 20;
  if (executor.device().is_cuda() || from.size() > kSmallBatch) {
    for_each(executor, from.size(), CopyIds{from, into});
    return;
  }
  with_integers(from, [&](const auto* ids) {
    with_integers(into, [&](auto* copies) { std::copy_n(ids, from.size(), copies); });
  });
}

}  // namespace

EdgeArrays EdgeStore::Room::arrays() const {
  if (size == 0) return {};
  return {{slice(block->sources, begin, size), block},
          {slice(block->destinations, begin, size), block}};
}

EdgeStore::Room EdgeStore::reserve(std::int64_t size, std::int64_t largest_id) {
  if (size == 0) return {};
  const std::scoped_lock lock(unused_mutex_);
  const EdgeArrays* const newest = unused_.block.get();
  // Once wide, always wide: the build widens every batch anyway.
  const ElementType type =
      std::max(integer_type_for(largest_id),
               newest != nullptr ? newest->sources.type() : ElementType::int32);
  if (newest == nullptr || size > unused_.size || type != newest->sources.type()) {
    const std::int64_t capacity =
        std::max(size, newest != nullptr ? std::min(2 * newest->size(), kLargestBlock) : 0);
    unused_ = {std::make_shared<EdgeArrays>(
                   EdgeArrays{{executor_, capacity, type}, {executor_, capacity, type}}),
               0, capacity};
  }
  unused_.begin += size;
  unused_.size -= size;
  return {unused_.block, unused_.begin - size, size, largest_id};
}

EdgeStore::Room EdgeStore::reserve_copy(ArrayView sources, ArrayView destinations,
                                        std::int64_t largest_id) {
  Room room = reserve(sources.size(), largest_id);
  const EdgeArrays arrays = room.arrays();
  copy_ids(executor_, sources, arrays.sources);
  copy_ids(executor_, destinations, arrays.destinations);
  return room;
}

void EdgeStore::append(const Room& room) {
  if (room.size == 0) return;
  Room* const last = batches_.empty() ? nullptr : &batches_.back();
  if (last != nullptr && last->block == room.block && last->begin + last->size == room.begin) {
    last->size += room.size;
    last->largest_id = std::max(last->largest_id, room.largest_id);
  } else {
    batches_.push_back(room);
  }
  size_ += room.size;
  largest_id_ = std::max(largest_id_, room.largest_id);
}

void EdgeStore::append_edge(std::int64_t source, std::int64_t destination) {
  const Room room = reserve(1, std::max(source, destination));
  const EdgeArrays arrays = room.arrays();
  for_each(executor_, 1, PutEdge{source, destination, arrays.sources, arrays.destinations});
  append(room);
}

void EdgeStore::append_all(EdgeStore& later) {
  for (const Room& room : later.batches_) append(room);
  later.clear();
}

void EdgeStore::clear() {
  unused_ = {};
  batches_.clear();
  size_ = 0;
  largest_id_ = -1;
}

Graph EdgeStore::finish(BuildOptions options) {
  if (!options.vertices) options.vertices = {largest_id_ + 1, largest_id_ + 1};
  std::vector<EdgeArrays> batches;
  batches.reserve(batches_.size());
  for (const Room& room : batches_) batches.push_back(room.arrays());
  clear();
  std::optional<Graph> graph = assemble(executor_, std::move(batches), options);
  if (!graph) throw UsageError("the edges changed while they were being added");
  return *std::move(graph);
}

}  // namespace csrforge
