// The kernels that plan a level. Joining small neighbouring parts keeps the blocks full, as the
// merging of buckets does in Stehle and Jacobsen's hybrid radix sort (2017).
#include <algorithm>

#include "core/element_types.hpp"
#include "primitives/cuda/plan.cuh"

namespace csrforge::cuda {
namespace {

struct Rules {
  Digit digit;
  int tile_items;
  int capacity;
  /// The most parts that one bucket may span.
  int most_joined;
  int column_bits;
  /// The parts have no bits left to sort.
  bool last_level;
  std::int64_t num_rows;
  IntegerWriter offsets;

  /// A digit never has bits of both the row and the column.
  [[nodiscard]] __device__ bool splits_rows() const { return digit.shift >= column_bits; }
};

struct Lists {
  Bucket* buckets;
  KeyedSegment* segments;
  PlanCounts* counts;
};

/// Lists `span` parts, from part `first` of `parent`, that hold `count` edges from `begin` on.
__device__ void list_parts(const Rules& rules, const KeyedSegment& parent, int first, int span,
                           std::int64_t begin, std::int64_t count, const Lists& lists) {
  std::int64_t row = parent.row;
  std::int64_t column = parent.column;
  std::int64_t rows = 0;
  if (rules.splits_rows()) {
    const int row_shift = rules.digit.shift - rules.column_bits;
    row += std::int64_t{first} << row_shift;
    rows = min(std::int64_t{span} << row_shift, rules.num_rows - row);
  } else {
    column += std::int64_t{first} << rules.digit.shift;
  }
  const int key_bits = rules.digit.shift + bits_for(span);
  if (count <= rules.capacity) {
    if (count == 0 && rows <= 0) return;
    lists.buckets[atomicAdd(&lists.counts->buckets, 1ULL)] = {
        begin, row, column, rows, static_cast<int>(count), key_bits};
    return;
  }
  if (rules.splits_rows()) rules.offsets.set(row, begin);
  if (rules.last_level) {
    Bucket* bucket =
        lists.buckets + atomicAdd(&lists.counts->buckets, 0ULL + ceil_div(count, rules.capacity));
    for (std::int64_t done = 0; done < count; done += rules.capacity) {
      *bucket++ = {begin + done,
                   row,
                   column,
                   0,
                   static_cast<int>(min(count - done, std::int64_t{rules.capacity})),
                   key_bits};
    }
  } else {
    const auto before = atomicAdd(&lists.counts->segments_and_tiles,
                                  (1ULL << 32) + ceil_div(count, rules.tile_items));
    lists.segments[before >> 32] = {
        {begin, count, static_cast<std::uint32_t>(before)}, row, column};
  }
}

/// A block for each segment, a thread for each of its parts.
__global__ void plan_parts(Rules rules, const KeyedSegment* parents, Segment whole,
                           const std::int64_t* places, Lists lists) {
  __shared__ std::int64_t starts[kDigits + 1];
  __shared__ int spans[kDigits];
  __shared__ bool leads[kDigits];
  const KeyedSegment parent = parents != nullptr ? parents[block_index()] : KeyedSegment{whole};
  const SegmentCells cells(parent, rules.tile_items, rules.digit);
  const int parts = rules.digit.count();
  const int part = thread_index();
  if (part < parts) starts[part] = places[cells.cell(part, 0)] - places[cells.cell(0, 0)];
  if (part == 0) starts[parts] = parent.count;
  if (part == 0 && parents == nullptr) {
    // No bucket writes the last offset, nor the first if there is only one row.
    rules.offsets.set(0, 0);
    rules.offsets.set(rules.num_rows, parent.count);
  }
  __syncthreads();

  // Each part finds how far a bucket starting with it would reach; one thread follows the chain.
  int span = 1;
  for (int step = kDigits / 2; step > 0; step /= 2) {
    const int wider = span + step;
    if (wider <= rules.most_joined && part + wider <= parts &&
        starts[part + wider] - starts[part] <= rules.capacity) {
      span = wider;
    }
  }
  spans[part] = span;
  leads[part] = rules.most_joined == 1 && part < parts;
  __syncthreads();
  if (part == 0 && rules.most_joined > 1) {
    for (int lead = 0; lead < parts; lead += spans[lead]) leads[lead] = true;
  }
  __syncthreads();
  if (leads[part]) {
    list_parts(rules, parent, part, span, parent.begin + starts[part],
               starts[part + span] - starts[part], lists);
  }
}

__global__ void list_tiles(const KeyedSegment* segments, int tile_items, Segment* segment_of_tile) {
  const Segment& segment = segments[block_index()];
  for (std::int64_t tile = thread_index(); tile * tile_items < segment.count; tile += kDigits) {
    segment_of_tile[segment.first_tile + tile] = segment;
  }
}

/// Parts can be joined as far as the stored bits tell them apart, and as one block can write
/// offsets.
int most_joined(const SortJob& job, Digit digit, const PackedKeys& keys) {
  const int widest = std::min(keys.stored_bits(), job.column_bits() + kBucketRowBits);
  return 1 << std::clamp(widest - digit.shift, 0, digit.bits);
}

}  // namespace

LevelPlan::LevelPlan(Cuda backend, const SortJob& job, const LevelWork& work, Digit digit,
                     const PackedKeys& keys, const Buffer<std::int64_t>& places, PlanCounts* counts)
    : tile_items_(work.tiling.tile_items) {
  const Rules rules{.digit = digit,
                    .tile_items = tile_items_,
                    .capacity = bucket_capacity(backend.context, keys),
                    .most_joined = most_joined(job, digit, keys),
                    .column_bits = job.column_bits(),
                    .last_level = digit.shift == job.first_sorted_bit(),
                    .num_rows = job.num_rows(),
                    .offsets = job.offsets};
  const std::int64_t most_full = work.tiling.tiles * tile_items_ / rules.capacity;
  buckets_ = {backend.executor, (work.segment_count * digit.count()) + most_full};
  segments_ = {backend.executor, most_full};
  clear(backend.context, counts, offsetof(PlanCounts, out_of_range));
  launch(backend.context, plan_parts, {work.segment_count, kDigits}, rules, work.segments.data(),
         work.tiling.whole, places.data(), Lists{buckets_.data(), segments_.data(), counts});
}

LevelWork LevelPlan::next_level(Cuda backend, const PlanCounts& found) const {
  const std::int64_t tiles = static_cast<std::uint32_t>(found.segments_and_tiles);
  const auto segment_count = static_cast<std::int64_t>(found.segments_and_tiles >> 32);
  const Buffer<Segment> segment_of_tile(backend.executor, tiles);
  launch(backend.context, list_tiles, {segment_count, kDigits}, segments_.data(), tile_items_,
         segment_of_tile.data());
  return {{tile_items_, tiles, segment_of_tile.data()}, segment_count, segments_, segment_of_tile};
}

}  // namespace csrforge::cuda
