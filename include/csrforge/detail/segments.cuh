// The GPU's side of segments.hpp. A block stages its tile's items in shared memory with whole
// loads, and marks where segments end. Each thread then scans a few consecutive items, a segmented
// scan joins the threads' open ends, and each segment finds its result at its last item.
#pragma once

#include <cstdint>
#include <type_traits>

#include "csrforge/detail/segments.hpp"
#include "csrforge/detail/warp.cuh"

namespace csrforge::detail {

inline constexpr int kTileThreads = 128;
inline constexpr int kTileWarps = kTileThreads / kWarpSize;
/// Odd, so that threads scanning side by side meet in no bank.
template <class Value>
inline constexpr int kThreadItems = sizeof(Value) <= 8 ? 15 : 9;
template <class Value>
inline constexpr int kTileSteps = kTileThreads * kThreadItems<Value>;

template <class Offsets>
__global__ void find_tiles(Segments<Offsets> segments, int tile_steps, std::int64_t tiles,
                           std::int64_t* firsts, int* faults) {
  const std::int64_t tile = (block_index() * kTileThreads) + thread_index();
  if (tile == 0 && !segments.covers_items()) atomicOr(faults, kBadOffsets);
  if (tile <= tiles) firsts[tile] = segments.ended_before(min(tile * tile_steps, segments.steps()));
}

template <class Offsets, class Reducer>
class TileReduction {
 public:
  using Value = Reducer::Value;
  static constexpr int kItems = kThreadItems<Value>;
  static constexpr int kTile = kTileSteps<Value>;
  static constexpr int kMarkWords = (kTile / kWarpSize) + 2;

  struct Shared {
    /// The items. Each segment's result replaces its last one.
    Value slots[kTile];
    Value warp_tails[kTileWarps];
    /// Bit i says that a segment ends before item i.
    unsigned marks[kMarkWords];
    /// Where each segment that ends in this tile does so; then, at a segment's first item, its
    /// number.
    std::uint16_t ends[kTile + 1];
    bool warp_has_end[kTileWarps];
  };

  __device__ TileReduction(const Segments<Offsets>& segments, const Reducer& reducer,
                           const std::int64_t* firsts, Shared& shared)
      : segments_(segments), reducer_(reducer), shared_(shared), first_(firsts[block_index()]) {
    const std::int64_t first_step = block_index() * kTile;
    const std::int64_t steps = min(segments.steps() - first_step, std::int64_t{kTile});
    const std::int64_t ended = firsts[block_index() + 1] - first_;
    first_item_ = first_step - first_;
    ended_ = ended >= 0 && ended <= steps ? static_cast<int>(ended) : -1;
    items_ = static_cast<int>(steps) - ended_;
  }

  /// Returns a mask of faults.
  __device__ int run(OpenEnds<Value>& open_ends) const {
    if (thread_index() < kMarkWords) shared_.marks[thread_index()] = 0;
    __syncthreads();
    if (ended_ < 0) return kBadOffsets;
    if constexpr (!LoadsBySegment<Reducer>) stage_items();
    if (__syncthreads_or(!stage_ends()) != 0) return kBadOffsets;
    if constexpr (LoadsBySegment<Reducer>) stage_items();
    scan_items(open_ends.tail);
    __syncthreads();
    bool fits = true;
#pragma unroll 2
    for (int at = thread_index(); at < ended_; at += kTileThreads) {
      const int end = shared_.ends[at];
      const int size = end - (at > 0 ? shared_.ends[at - 1] : 0);
      const Value value = size > 0 ? shared_.slots[end - 1] : Reducer::identity();
      if (at == 0) {
        open_ends.head = value;
      } else {
        fits &= reducer_.store(first_ + at, value, size);
      }
    }
    return fits ? kNoFault : kOverflow;
  }

 private:
  [[nodiscard]] __device__ static int warp_begin() { return warp_index() * kWarpSize * kItems; }

  /// Whether the offsets rise and end where the search placed them.
  [[nodiscard]] __device__ bool stage_ends() const {
    if (first_ + ended_ == segments_.count &&
        (ended_ == 0 || segments_.offsets[segments_.count] != first_item_ + items_)) {
      return false;
    }
    return segments_.offsets.visit([&]<class Offset>(const Offset* all_offsets) {
      const Offset* const offsets = all_offsets + first_;
      // Unsigned, so that an offset before the tile is beyond it.
      const auto place_of = [&](Offset offset) {
        return static_cast<std::make_unsigned_t<Offset>>(offset) -
               static_cast<std::make_unsigned_t<Offset>>(first_item_);
      };
      bool sound = true;
#pragma unroll 4
      for (int at = thread_index(); at < ended_; at += kTileThreads) {
        const auto end = place_of(offsets[at + 1]);
        const auto begin = at > 0 ? place_of(offsets[at]) : 0;
        const bool fits = begin <= end && end <= static_cast<unsigned>(items_);
        sound &= fits;
        shared_.ends[at] = static_cast<std::uint16_t>(end);
        if (!fits || begin == end) continue;
        atomicOr(&shared_.marks[end / kWarpSize], 1U << (end % kWarpSize));
        if constexpr (LoadsBySegment<Reducer>) shared_.ends[ended_ + begin] = at;
      }
      if (LoadsBySegment<Reducer> && thread_index() == 0 && ended_ > 0) {
        if (const auto begin = place_of(offsets[ended_]); begin < static_cast<unsigned>(items_))
          shared_.ends[ended_ + begin] = ended_;
      }
      return sound;
    });
  }

  [[nodiscard]] __device__ int search_segment(int item) const {
    int low = 0;
    for (int high = ended_; low < high;) {
      const int middle = (low + high) / 2;
      if (shared_.ends[middle] <= item) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /// Each warp loads the items that its threads will scan, a word of marks at a time.
  __device__ void stage_items() const {
    if (warp_begin() >= items_) return;
    if (warp_begin() + (kWarpSize * kItems) <= items_) {
      stage_words([](int) { return true; });
    } else {
      stage_words([&](int item) { return item < items_; });
    }
    __syncwarp();
  }

  /// All the loads come first, so that they are in flight together.
  template <class Exists>
  __device__ void stage_words(Exists exists) const {
    const int first = warp_begin() + lane_index();
    const std::int64_t first_item = first_item_ + first;
    decltype(fetch_item(reducer_, 0)) fetched[kItems]{};
#pragma unroll
    for (int word = 0; word < kItems; ++word) {
      if (exists(first + (word * kWarpSize)))
        fetched[word] = fetch_item(reducer_, first_item + (word * kWarpSize));
    }
    const int word_segment =
        LoadsBySegment<Reducer> ? search_segment(warp_begin() + (lane_index() * kWarpSize)) : 0;
#pragma unroll
    for (int word = 0; word < kItems; ++word) {
      const int item = first + (word * kWarpSize);
      int segment = 0;
      if constexpr (LoadsBySegment<Reducer>) {
        segment = __shfl_sync(kFullWarp, word_segment, word);
        const unsigned starts = shared_.marks[(warp_index() * kItems) + word]
                                << (kWarpSize - 1 - lane_index());
        if (starts != 0 && exists(item))
          segment = shared_.ends[ended_ + item - __clz(static_cast<int>(starts))];
      }
      shared_.slots[item] = exists(item) ? finish_item(reducer_, fetched[word], first_ + segment)
                                         : Reducer::identity();
    }
  }

  __device__ void scan_items(Value& tile_tail) const {
    const int first = thread_index() * kItems;
    Value* const own = shared_.slots + first;
    const unsigned* const marks = shared_.marks + ((first + 1) / kWarpSize);
    const unsigned own_ends = __funnelshift_r(marks[0], marks[1], first + 1) & ((1U << kItems) - 1);
    Value open = Reducer::identity();
    if (first < items_) {
#pragma unroll
      for (int item = 0; item < kItems; ++item) {
        open = Reducer::combine(open, own[item]);
        if (((own_ends >> item) & 1U) != 0) {
          own[item] = open;
          open = Reducer::identity();
        }
      }
    }
    const Value carried = carry_into(open, own_ends != 0);
    if (own_ends != 0) {
      Value& first_result = own[__ffs(static_cast<int>(own_ends)) - 1];
      first_result = Reducer::combine(carried, first_result);
    }
    if (thread_index() == kTileThreads - 1)
      tile_tail = own_ends != 0 ? open : Reducer::combine(carried, open);
  }

  /// What the threads before this one leave open. All threads must call.
  [[nodiscard]] __device__ Value carry_into(Value open, bool has_end) const {
    const unsigned with_ends = __ballot_sync(kFullWarp, has_end);
    const unsigned up_to_here = with_ends << (kWarpSize - 1 - lane_index());
    const int reach = min(__clz(static_cast<int>(up_to_here)), lane_index());
#pragma unroll
    for (int distance = 1; distance < kWarpSize; distance *= 2) {
      const Value earlier = value_of_lane(open, lane_index() - distance);
      if (distance <= reach) open = Reducer::combine(earlier, open);
    }
    if (lane_index() == kWarpSize - 1) {
      shared_.warp_tails[warp_index()] = open;
      shared_.warp_has_end[warp_index()] = with_ends != 0;
    }
    const Value previous = value_of_lane(open, lane_index() - 1);
    __syncthreads();
    Value carried = lane_index() > 0 ? previous : Reducer::identity();
    bool is_open = (up_to_here << 1) == 0;
    for (int warp = warp_index() - 1; warp >= 0 && is_open; --warp) {
      carried = Reducer::combine(shared_.warp_tails[warp], carried);
      is_open = !shared_.warp_has_end[warp];
    }
    return carried;
  }

  const Segments<Offsets>& segments_;
  const Reducer& reducer_;
  Shared& shared_;
  std::int64_t first_;
  std::int64_t first_item_;
  /// The segments that end in this tile; -1 if the offsets make no sense.
  int ended_;
  int items_;
};

template <class Offsets, class Reducer>
__global__ void __launch_bounds__(kTileThreads)
    reduce_tiles(const Segments<Offsets> segments, const Reducer reducer,
                 const std::int64_t* firsts, OpenEnds<typename Reducer::Value>* ends, int* faults) {
  using Tile = TileReduction<Offsets, Reducer>;
  __shared__ typename Tile::Shared shared;
  const int found = Tile(segments, reducer, firsts, shared).run(ends[block_index()]);
  if (found != kNoFault) atomicOr(faults, found);
}

/// A thread finishes each tile's first segment. The block helps with one that spans many tiles.
template <class Offsets, class Reducer>
__global__ void __launch_bounds__(kTileThreads)
    join_tiles(Segments<Offsets> segments, Reducer reducer, std::int64_t tiles,
               const std::int64_t* firsts, const OpenEnds<typename Reducer::Value>* ends,
               int* faults) {
  using Value = Reducer::Value;
  constexpr int kLongSpan = 64;
  __shared__ std::int64_t span_begins[kTileThreads];
  __shared__ unsigned long_spans[kTileWarps];
  __shared__ Value warp_sums[kTileWarps];
  if ((*faults & kBadOffsets) != 0) return;
  const std::int64_t first_tile = block_index() * kTileThreads;
  const std::int64_t tile = first_tile + thread_index();
  const bool has_end = tile < tiles && firsts[tile] < firsts[tile + 1];
  const std::int64_t segment = has_end ? firsts[tile] : 0;
  const std::int64_t begin = span_begins[thread_index()] =
      has_end ? (segments.offsets[segment] + segment) / kTileSteps<Value> : tile;
  const bool is_long = tile - begin > kLongSpan;
  const auto tail_of = [&](std::int64_t at) { return ends[at].tail; };
  Value value = reduce_strided<Reducer>(begin, is_long ? begin : tile, 1, tail_of);
  const unsigned long_lanes = __ballot_sync(kFullWarp, is_long);
  if (lane_index() == 0) long_spans[warp_index()] = long_lanes;
  __syncthreads();
  for (int warp = 0; warp < kTileWarps; ++warp) {
    for (unsigned lanes = long_spans[warp]; lanes != 0; lanes &= lanes - 1) {
      const int owner = (warp * kWarpSize) + __ffs(static_cast<int>(lanes)) - 1;
      const Value share =
          reduce_lanes<Reducer>(reduce_strided<Reducer>(span_begins[owner] + thread_index(),
                                                        first_tile + owner, kTileThreads, tail_of),
                                kWarpSize);
      if (lane_index() == 0) warp_sums[warp_index()] = share;
      __syncthreads();
      if (thread_index() == owner) {
        for (const Value& sum : warp_sums) value = Reducer::combine(value, sum);
      }
      __syncthreads();
    }
  }
  if (has_end && !reducer.store(segment, Reducer::combine(value, ends[tile].head),
                                segments.size_of(segment))) {
    atomicOr(faults, kOverflow);
  }
}

struct GpuSegments {
  /// Returns a mask of faults. The executor's GPU is current. Waits for the stream.
  template <class Offsets, class Reducer>
  static int reduce(const Executor& executor, const Segments<Offsets>& segments,
                    const Reducer& reducer) {
    using Value = Reducer::Value;
    const std::int64_t tiles = ceil_div(segments.steps(), kTileSteps<Value>);
    const Scratch<std::int64_t> firsts(executor, tiles + 1);
    const Scratch<OpenEnds<Value>> ends(executor, tiles);
    const Scratch<int> faults(executor, 1);
    check_queued(cudaMemsetAsync(faults.data(), 0, sizeof(int),
                                 static_cast<cudaStream_t>(executor.stream())));
    const Grid by_thread{ceil_div(tiles + 1, kTileThreads), kTileThreads};
    launch_on(executor.stream(), find_tiles<Offsets>, by_thread, segments, kTileSteps<Value>, tiles,
              firsts.data(), faults.data());
    launch_on(executor.stream(), reduce_tiles<Offsets, Reducer>, {tiles, kTileThreads}, segments,
              reducer, firsts.data(), ends.data(), faults.data());
    launch_on(executor.stream(), join_tiles<Offsets, Reducer>, by_thread, segments, reducer, tiles,
              firsts.data(), ends.data(), faults.data());
    int found = kNoFault;
    copy(executor, {faults.data(), 1, executor.device()}, {&found, 1});
    return found;
  }
};

}  // namespace csrforge::detail
