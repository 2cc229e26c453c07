// The first pass of the GPU's bincount. A block groups its tile of ids by part, and writes their
// low bits back in the tile's own place. No block needs to know of another, so the ids are read
// once, where a partition reads them twice.
#pragma once

#include <cstdint>
#include <type_traits>

#include "primitives/cuda/layouts.cuh"
#include "primitives/cuda/partition.cuh"

namespace csrforge::cuda {

inline constexpr int kGroupThreads = 512;
using GroupShare = TileShare<kGroupThreads, 32>;
inline constexpr int kGroupTile = GroupShare::kCapacity;
inline constexpr int kMostPartBits = 10;
/// One 16-byte load or store moves this many ids' low bits.
inline constexpr int kLowsPerLoad = 8;

/// The stretches of the ids, in each of which the bits above a part's number are the same.
struct IdStretches {
  std::int64_t size = 0;
  int count = 1;
  /// Stretch s starts at `places[s * stride]`. This is null if there is only one.
  const std::int64_t* places = nullptr;
  std::int64_t stride = 0;

  [[nodiscard]] __device__ std::int64_t begin(int stretch) const {
    return places != nullptr ? places[stretch * stride] : stretch * size;
  }
  /// A stretch starts on a tile of its own, so a few tiles stay unused.
  [[nodiscard]] __device__ std::int64_t first_tile(int stretch) const {
    return (begin(stretch) / kGroupTile) + stretch;
  }
  [[nodiscard]] std::int64_t tiles() const { return (size / kGroupTile) + count; }
};

/// The tiles that hold a part's ids lie between these two. Zeros mean that there are none.
struct TileRange {
  unsigned first_complement;
  unsigned end;
};

/// A part is 2^`digit.shift` neighbouring bins. A tile has a run of ids for each of `digit.count()`
/// neighbouring parts.
struct TileGroups {
  IdStretches stretches;
  Digit digit;
  /// If this is null, a tile's parts are those of its stretch. Otherwise they lie around its first
  /// id, as suits sorted ids, and a tile that has others sets this flag and spoils the groups.
  int* scattered;
  std::uint16_t* lows;
  /// Each tile has the starts of its runs here, and then its size.
  std::uint16_t* starts;
  /// Each tile's first part, or -1 for an unused tile.
  int* first_parts;
  /// The totals and the ranges have an entry for each part. Only centred tiles keep the ranges.
  std::int64_t* totals;
  TileRange* ranges;

  [[nodiscard]] __device__ bool are_centred() const { return scattered != nullptr; }

  [[nodiscard]] __device__ TileRange tiles_with(int part) const {
    if (are_centred()) return ranges[part];
    const int stretch = part >> digit.bits;
    return {~static_cast<unsigned>(stretches.first_tile(stretch)),
            static_cast<unsigned>(stretches.first_tile(stretch + 1))};
  }

  [[nodiscard]] __device__ std::uint16_t* starts_of(std::int64_t tile) const {
    return starts + (tile * (digit.count() + 1));
  }

  /// Returns the begin and the end of the part's run in that tile.
  [[nodiscard]] __device__ ushort2 run_of(std::int64_t tile, int part) const {
    // Both loads start at once, since the place of a run does not depend on the tile's first part.
    const std::uint16_t* const start = starts_of(tile) + (part & (digit.count() - 1));
    const ushort2 run{start[0], start[1]};
    const int first = first_parts[tile];
    return first >= 0 && in_range(part - first, digit.count()) ? run : ushort2{};
  }
};

struct GroupStorage {
  alignas(16) std::uint16_t lows[kGroupTile];
  unsigned cursors[1 << kMostPartBits];
  /// The longest run's size above its number, if that run is a crowd.
  int crowd;
};

/// Turns the tile's counts into the starts of its runs, and records them. Ends on a barrier.
__device__ inline void start_runs(GroupStorage& shared, const TileGroups& groups, int first_part,
                                  int count) {
  constexpr int kRunsEach = (1 << kMostPartBits) / kGroupThreads;
  const int first = thread_index() * kRunsEach;
  unsigned sum = 0;
  for (int run = first; run < first + kRunsEach; ++run) sum += shared.cursors[run];
  unsigned start = block_scan<kGroupThreads>(sum).before;
  const auto tile = static_cast<unsigned>(block_index());
  std::uint16_t* const starts = groups.starts_of(tile);
  for (int run = first; run < min(first + kRunsEach, groups.digit.count()); ++run) {
    const auto size = static_cast<int>(shared.cursors[run]);
    shared.cursors[run] = start;
    starts[run] = start;
    start += size;
    if (size == 0) continue;
    const int part = first_part + ((run - first_part) & (groups.digit.count() - 1));
    atomicAdd(reinterpret_cast<unsigned long long*>(groups.totals + part), size);
    if (groups.are_centred()) {
      atomicMax(&groups.ranges[part].first_complement, ~tile);
      atomicMax(&groups.ranges[part].end, tile + 1);
    }
    if (size * kCrowdShare > count) atomicMax(&shared.crowd, (size << kMostPartBits) + run);
  }
  if (thread_index() == 0) starts[groups.digit.count()] = count;
  __syncthreads();
}

/// Lanes that add to one cursor take turns, so those of a crowded part are placed by a vote.
__device__ __forceinline__ void fill_runs(GroupStorage& shared, const GroupShare& share,
                                          const unsigned (&ids)[GroupShare::kItems], Digit digit) {
  const auto next_place = [&](int round) {
    return atomicAdd(&shared.cursors[digit.of(ids[round])], 1U);
  };
  if (shared.crowd == 0) {
    share.for_held([&](int round) { shared.lows[next_place(round)] = ids[round]; });
    return;
  }
  const int crowded = shared.crowd % (1 << kMostPartBits);
  unsigned rounds_in_crowd = 0;
  share.for_held(
      [&](int round) { rounds_in_crowd |= unsigned{digit.of(ids[round]) == crowded} << round; });
  const auto crowd = sum_of_lanes<unsigned>(__popc(rounds_in_crowd));
  unsigned place =
      __shfl_sync(kFullWarp, lane_index() == 0 ? atomicAdd(&shared.cursors[crowded], crowd) : 0, 0);
  if (crowd == GroupShare::kItems * kWarpSize) {
    // Sorted ids fill most warps with one part.
    share.for_held(
        [&](int round) { shared.lows[place + (round * kWarpSize) + lane_index()] = ids[round]; });
    return;
  }
  share.for_rounds([&](int round) {
    const bool is_in_crowd = ((rounds_in_crowd >> round) & 1U) != 0;
    const unsigned lanes = __ballot_sync(kFullWarp, is_in_crowd);
    if (share.holds(round))
      shared.lows[is_in_crowd ? place + __popc(lanes & lanes_before()) : next_place(round)] =
          ids[round];
    place += __popc(lanes);
  });
}

/// An id with no bin is flagged, and stands in as 0.
template <class Id>
__global__ void __launch_bounds__(kGroupThreads, 2)
    group_tiles(const Id* ids, std::int64_t bins, TileGroups groups, int* out_of_range) {
  __shared__ GroupStorage shared;
  for (int run = thread_index(); run < 1 << kMostPartBits; run += kGroupThreads)
    shared.cursors[run] = 0;
  if (thread_index() == 0) shared.crowd = 0;
  const bool is_centred = groups.are_centred();
  if (__syncthreads_or(is_centred && thread_index() == 0 && *groups.scattered != 0) != 0) return;
  const IdStretches& stretches = groups.stretches;
  const int stretch = __syncthreads_count(thread_index() < stretches.count &&
                                          stretches.first_tile(thread_index()) <= block_index()) -
                      1;
  const std::int64_t begin =
      stretches.begin(stretch) + ((block_index() - stretches.first_tile(stretch)) * kGroupTile);
  const std::int64_t left = stretches.begin(stretch + 1) - begin;
  if (left <= 0) {
    if (thread_index() == 0) groups.first_parts[block_index()] = -1;
    return;
  }

  const Digit digit = groups.digit;
  const auto checked = [last = last_id<Id>(bins)](std::make_unsigned_t<Id> id) {
    return static_cast<unsigned>(id <= last ? id : 0);
  };
  const int first_part =
      is_centred
          ? max(static_cast<int>(checked(ids[begin]) >> digit.shift) - (digit.count() / 2), 0)
          : stretch << digit.bits;
  const GroupShare share(static_cast<int>(min(left, std::int64_t{kGroupTile})));
  const Id* const own_ids = ids + begin + share.place(0);
  unsigned own[GroupShare::kItems];
  bool valid = true;
#pragma unroll
  for (int round = 0; round < GroupShare::kItems; ++round) {
    const Id id = share.holds(round) ? own_ids[std::ptrdiff_t{round} * kWarpSize] : 0;
    own[round] = checked(id);
    valid &= static_cast<Id>(own[round]) == id;
  }
  if (!valid) *out_of_range = 1;
  unsigned distances = 0;
  share.for_held([&](int round) {
    distances |= (own[round] >> digit.shift) - first_part;
    atomicAdd(&shared.cursors[digit.of(own[round])], 1U);
  });
  if (__syncthreads_or(is_centred && (distances >> digit.bits) != 0) != 0) {
    if (thread_index() == 0) *groups.scattered = 1;
    return;
  }
  if (thread_index() == 0) groups.first_parts[block_index()] = first_part;
  start_runs(shared, groups, first_part, share.count());
  fill_runs(shared, share, own, digit);
  __syncthreads();
  auto* const stores = reinterpret_cast<uint4*>(groups.lows + (block_index() * kGroupTile));
  for (int at = thread_index(); at * kLowsPerLoad < share.count(); at += kGroupThreads)
    stores[at] = reinterpret_cast<const uint4*>(shared.lows)[at];
}

}  // namespace csrforge::cuda
