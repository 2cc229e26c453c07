#include "build/edge_store.hpp"

#include <algorithm>
#include <utility>

#include "build/functors.hpp"
#include "primitives/for_each.hpp"

namespace csrforge {
namespace {

// Blocks double up to this many edges, which bounds the room left unused.
constexpr std::int64_t kLargestBlock = std::int64_t{1} << 23;

}  // namespace

EdgeArrays EdgeStore::Room::arrays() const {
  return size == 0 ? EdgeArrays{} : slice(*block, begin, size);
}

EdgeStore::Room EdgeStore::reserve(std::int64_t size, std::int64_t largest_id,
                                   std::optional<ElementType> weight_type) {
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
    EdgeArrays block{{executor_, capacity, type}, {executor_, capacity, type}};
    if (weight_type) block.weights.emplace(executor_, capacity, *weight_type);
    unused_ = {std::make_shared<EdgeArrays>(std::move(block)), 0, capacity};
  }
  unused_.begin += size;
  unused_.size -= size;
  return {unused_.block, unused_.begin - size, size, largest_id};
}

EdgeStore::Room EdgeStore::reserve_copy(const EdgeArrays& edges, std::int64_t largest_id) {
  Room room = reserve(edges.size(), largest_id, type_of(edges.weights));
  copy_edges(executor_, edges, room.arrays());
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

void EdgeStore::append_from_host(const EdgeArrays& edges, std::int64_t largest_id) {
  if (edges.size() != 1) {
    append(reserve_copy(accept_edges(executor_, edges.sources, edges.destinations, edges.weights),
                        largest_id));
    return;
  }
  const Room room = reserve(1, largest_id, type_of(edges.weights));
  const EdgeArrays arrays = room.arrays();
  for_each(
      executor_, 1,
      PutEdge{IntegerReader(edges.sources)[0], IntegerReader(edges.destinations)[0],
              WeightArray(edges.weights)[0], arrays.sources, arrays.destinations, arrays.weights});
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

RawEdges EdgeStore::take() {
  RawEdges edges{.largest_id = largest_id_};
  edges.batches.reserve(batches_.size());
  for (const Room& room : batches_) edges.batches.push_back(room.arrays());
  clear();
  return edges;
}

}  // namespace csrforge
