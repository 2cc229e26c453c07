// Edges fill large blocks, which are spilled once the job's budget says that they will not fit.
#include "builder/edge_store.hpp"

#include <algorithm>
#include <utility>

#include "core/argument_batch.hpp"
#include "core/host_memory.hpp"
#include "graph/load.hpp"
#include "graph/spill.hpp"
#include "primitives/for_each.hpp"
#include "primitives/id_steps.hpp"

namespace csrforge {
namespace {

// Blocks double up to this many edges, which bounds the room left unused.
constexpr std::int64_t kLargestBlock = std::int64_t{1} << 23;
// Pages are made this far ahead of the edges, so that no thread waits for one to be made.
constexpr std::size_t kPagesAhead = std::size_t{4} << 20;
constexpr std::int64_t kWorthSpilling = std::int64_t{1} << 20;

bool has_columns(const EdgeTable& block, const Schema& schema) {
  return std::ranges::equal(block.columns, schema,
                            [](const TableColumn& own, const ColumnType& wanted) {
                              return own.key == wanted.key && own.values.type() == wanted.type;
                            });
}

}  // namespace

EdgeTable EdgeStore::Room::arrays() const {
  if (size == 0) return {};
  return size == block->size() ? *block : slice(*block, begin, size);
}

EdgeStore::Room EdgeStore::reserve(std::int64_t size, std::int64_t largest_id,
                                   const Schema& schema) {
  if (size == 0) return {};
  const std::scoped_lock lock(unused_->mutex);
  Room& unused = unused_->room;
  // Inputs that share blocks may turn out to have other columns.
  if (unused.block && !has_columns(*unused.block, schema)) unused = {};
  const EdgeTable* const newest = unused.block.get();
  // Blocks stay wide after the first that is, since the build widens every batch anyway.
  const ElementType type =
      wider_of(integer_type_for(executor_, largest_id),
               newest != nullptr ? newest->sources.type() : ElementType::int32);
  if (newest == nullptr || size > unused.size || type != newest->sources.type()) {
    const std::int64_t allowed = newest != nullptr ? allowance() / bytes_per_edge(*newest) / 4 : 0;
    // A block that holds only a few such batches would be left half empty.
    if (newest != nullptr && type == newest->sources.type() && 4 * size > allowed)
      return {std::make_shared<EdgeTable>(allocate_edges(executor_, size, type, schema)), 0, size,
              largest_id};
    const std::int64_t capacity = std::max(
        size, newest != nullptr ? std::min({2 * newest->size(), kLargestBlock, allowed}) : 0);
    unused = {std::make_shared<EdgeTable>(allocate_edges(executor_, capacity, type, schema)), 0,
              capacity};
  }
  unused.begin += size;
  unused.size -= size;
  return {unused.block, unused.begin - size, size, largest_id};
}

EdgeStore::Room EdgeStore::reserve_copy(const EdgeTable& edges, std::int64_t largest_id) {
  Room room = reserve(edges.size(), largest_id, schema_of(edges.columns));
  if (room.size == 0) return room;
  for (EdgeTable block = *room.block; const Array* array : arrays_of(block)) {
    const std::size_t item = size_of(array->type());
    make_pages(executor_, *array, (room.begin * item) + kPagesAhead,
               ((room.begin + room.size) * item) + kPagesAhead);
  }
  if (edges.sources.device() == executor_.device()) {
    copy_edges(executor_, edges, room.arrays());
  } else {
    upload_edges(executor_, edges, room.arrays());
  }
  return room;
}

std::int64_t EdgeStore::allowance() const {
  return static_cast<std::int64_t>(workspace_.budget().for_edges_to_spill() / lanes_);
}

void EdgeStore::spill_batches() {
  // A GPU concatenates them first, so they go a few at a time.
  std::vector<EdgeTable> some;
  std::int64_t bytes = 0;
  for (Room& room : batches_) {
    some.push_back(std::exchange(room, {}).arrays());
    bytes += some.back().size() * bytes_per_edge(some.back());
    if (bytes < allowance() && &room != &batches_.back()) continue;
    std::ranges::move(spill(workspace_, std::exchange(some, {})), std::back_inserter(spilled_));
    bytes = 0;
  }
  batches_.clear();
  batch_bytes_ = 0;
  release_freed_memory();
}

bool EdgeStore::has_overflowed() const { return workspace_.budget().overflows_with(0); }

void EdgeStore::flush() {
  if (has_overflowed()) {
    // Each spill has a cost in memory too, so few edges wait for others while there is room.
    const LimitedMemory& memory = *workspace_.budget().device();
    if (batch_bytes_ >= std::min(kWorthSpilling, allowance()) ||
        memory.in_use() > memory.limit() / 2)
      spill_batches();
  }
  give_up_unused();
}

void EdgeStore::give_up_unused() {
  const std::scoped_lock lock(unused_->mutex);
  if (unused_.use_count() == 1 || has_overflowed()) unused_->room = {};
}

void EdgeStore::append(const Room& room) {
  if (room.size == 0) return;
  link(room);
  const std::int64_t bytes = bytes_per_edge(*room.block);
  batch_bytes_ += room.size * bytes;
  const auto id_bytes = static_cast<std::int64_t>(size_of(room.block->sources.type()));
  workspace_.value_bytes += room.size * (bytes - (2 * id_bytes));
  workspace_.edges_stored += room.size;
  if (workspace_.budget().overflows_with(bytes_to_sort({room.size, bytes})) &&
      batch_bytes_ >= allowance())
    spill_batches();
}

void EdgeStore::link(const Room& room) {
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

void EdgeStore::append_from_host(const EdgeTable& edges, std::int64_t largest_id) {
  if (edges.size() != 1) {
    append(reserve_copy(on_device(executor_, edges), largest_id));
    return;
  }
  // Every piece of text has one such edge, so it travels as an argument and not as a copy.
  const Room room = reserve(1, largest_id, schema_of(edges.columns));
  const EdgeTable into = room.arrays();
  std::vector<SetFirstValues::Entry> entries;
  for (const int side : {0, 1}) {
    const std::int64_t id = IntegerReader(edges.side(side))[0];
    entries.push_back({into.side(side), {static_cast<std::uint64_t>(id)}});
  }
  for (std::size_t at = 0; at < edges.columns.size(); ++at)
    entries.push_back({into.columns[at].values, ValueArray(edges.columns[at].values)[0]});
  for_each_argument_batch(entries, [&](const ArgumentBatch<SetFirstValues::Entry>& batch) {
    for_each(executor_, std::ssize(batch), SetFirstValues{batch});
  });
  append(room);
}

void EdgeStore::append_all(EdgeStore& later) {
  if (!later.spilled_.empty()) spill_batches();
  for (EdgeTable& batch : later.spilled_) size_ += spilled_.emplace_back(std::move(batch)).size();
  for (const Room& room : later.batches_) link(room);
  batch_bytes_ += later.batch_bytes_;
  largest_id_ = std::max(largest_id_, later.largest_id_);
  later.clear();
  flush();
}

void EdgeStore::clear() {
  give_up_unused();
  spilled_.clear();
  batches_.clear();
  batch_bytes_ = 0;
  size_ = 0;
  largest_id_ = -1;
}

RawEdges EdgeStore::take(const Declaration& declared) {
  if (has_overflowed()) spill_batches();
  RawEdges edges{.batches = spilled_,
                 .spilled = spilled_.size(),
                 .declared = declared,
                 .largest_id = largest_id_};
  for (const Room& room : batches_) edges.batches.push_back(room.arrays());
  if (edges.batches.empty())
    edges.batches = {allocate_edges(executor_, 0, ElementType::int32, declared.columns)};
  clear();
  return edges;
}

}  // namespace csrforge
