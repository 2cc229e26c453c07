// Bincount, scan, scatter: one level of the GPU's sort, and the first step of its bincount.
//
// A block bincounts a tile's digits into the level's table. One scan of the table then says where
// every tile's run of every digit goes, and a block groups its tile in shared memory so that it
// writes whole runs (Satish, Harris and Garland, 2009).
#pragma once

#include <cstdint>
#include <type_traits>

#include "core/buffer.hpp"
#include "primitives/cuda/layouts.cuh"
#include "primitives/cuda/payloads.cuh"
#include "primitives/cuda/ranking.cuh"
#include "primitives/cuda/tiling.cuh"
#include "primitives/scan.hpp"

namespace csrforge::cuda {

inline constexpr int kPartitionThreads = 512;
inline constexpr int kPartitionBlocksPerSm = 2;
inline constexpr int kCountThreads = 256;
/// A digit with more than one in this many of a tile's items is a crowd.
inline constexpr int kCrowdShare = 6;

template <class Key, bool Small = kSmallTiles>
using PartitionShare = TileShare<kPartitionThreads, sizeof(Key) <= 8 && !Small ? 12 : 4>;

/// Returns the tiling of a first level.
template <class Key>
Tiling tiling_of(const Context& context, std::int64_t items) {
  const int tile_items = context.has_small_tiles() ? PartitionShare<Key, true>::kCapacity
                                                   : PartitionShare<Key, false>::kCapacity;
  return {tile_items, ceil_div(items, tile_items), nullptr, {0, items, 0}};
}

template <class Key, class Source>
__global__ void __launch_bounds__(kCountThreads)
    count_digits(Source source, Tiling tiling, Digit digit, std::int32_t* table) {
  static_assert(kCountThreads == kDigits);
  constexpr int kTileItems = PartitionShare<Key>::kCapacity;
  using Share = TileShare<kCountThreads, PartitionShare<Key>::kItems>;
  __shared__ int counts[kDigits];
  counts[thread_index()] = 0;
  const Tile<kTileItems> tile(tiling);
  __syncthreads();
  for (int done = 0; done < tile.count; done += Share::kCapacity) {
    const Share share(min(tile.count - done, Share::kCapacity));
    Key keys[Share::kItems];
    source.load(share, tile.begin + done, keys);
    share.for_held([&](int round) { atomicAdd(&counts[digit.of(keys[round])], 1); });
  }
  __syncthreads();
  if (thread_index() < digit.count())
    table[tile.cell(digit, thread_index())] = counts[thread_index()];
}

/// What a scatter does with the keys that share a digit.
enum class Ties : std::uint8_t {
  in_any_order,
  in_order,
  /// The keys keep their order, and the payloads follow them.
  with_payloads,
};

/// The bits that say where in its tile an item came from.
inline constexpr int kOriginBits = 13;

template <class Key, Ties Mode, bool Small = kSmallTiles>
struct ScatterStorage {
  static constexpr int kCapacity = PartitionShare<Key, Small>::kCapacity;
  static_assert(kCapacity <= 1 << kOriginBits);
  struct StableExtras {
    WarpCounts<kPartitionThreads> counts;
    /// Each item's digit above its origin. They ascend if the ties have kept their order.
    unsigned routes[kCapacity];
  };
  struct Cursors {
    unsigned of[kDigits];
  };

  /// Payloads pass through here too, once the keys have left.
  Key keys[kCapacity];
  /// For each digit, this is added to a place in the grouped tile to give the place in the output.
  std::int64_t shifts[kDigits];
  std::conditional_t<Mode == Ties::in_any_order, Cursors, StableExtras> ranking;
  /// The longest run's size above its digit, if it is a crowd.
  int crowd;

  [[nodiscard]] __device__ int crowded_digit() const {
    return crowd > 0 ? crowd % kDigits : kNoDigit;
  }
  [[nodiscard]] __device__ Route route(int at) const {
    const unsigned route = ranking.routes[at];
    return {static_cast<int>(route & low_mask<unsigned>(kOriginBits)),
            shifts[route >> kOriginBits] + at};
  }
};

/// Groups a tile by digit in shared memory, and notes the routes. Only votes are sure to keep ties
/// in order.
template <class Key, Ties Mode>
__device__ __forceinline__ void group_by_warps(ScatterStorage<Key, Mode>& shared,
                                               const PartitionShare<Key>& share,
                                               const Key (&keys)[PartitionShare<Key>::kItems],
                                               Digit digit, bool by_votes) {
  const auto digit_of = [&](int round) { return digit.of(keys[round]); };
  unsigned* const counters = shared.ranking.counts.cleared();
  unsigned ranks[PartitionShare<Key>::kItems] = {};
  if (by_votes) {
    rank_by_votes(share, counters, digit_of, ranks);
  } else {
    rank_by_atomics(share, counters, shared.crowded_digit(), digit_of, ranks);
  }
  shared.ranking.counts.place(share, digit_of, ranks);
  share.for_held([&](int round) {
    shared.keys[ranks[round]] = keys[round];
    shared.ranking.routes[ranks[round]] = (digit_of(round) << kOriginBits) | share.place(round);
  });
}

/// Writes a grouped tile's keys. For `Ties::in_order`, it says whether this thread saw two that
/// have changed order.
template <class Key, Ties Mode, class Sink>
__device__ __forceinline__ bool write_keys(const ScatterStorage<Key, Mode>& shared, int count,
                                           Digit digit, const Sink& sink) {
  bool swapped = false;
  sink.template store<Key>([&](auto store) {
#pragma unroll 4
    for (int at = thread_index(); at < count; at += kPartitionThreads) {
      const Key key = shared.keys[at];
      store(shared.shifts[digit.of(key)] + at, key);
      if constexpr (Mode == Ties::in_order)
        swapped |= shared.ranking.routes[max(at - 1, 0)] > shared.ranking.routes[at];
    }
  });
  return swapped;
}

template <class Key, Ties Mode, class Source, class Sink>
__global__ void __launch_bounds__(kPartitionThreads, kPartitionBlocksPerSm)
    scatter_digits(Source source, Tiling tiling, Digit digit, const std::int64_t* places, Sink sink,
                   PayloadMoves payloads, int ahead) {
  using Share = PartitionShare<Key>;
  if (Mode == Ties::with_payloads && block_index() >= tiling.tiles) return;
  auto& shared = *shared_memory<ScatterStorage<Key, Mode>>();
  const Tile<Share::kCapacity> tile(tiling);
  const Share share(tile.count);

  std::int64_t run_place = 0;
  int run_size = 0;
  if (thread_index() < digit.count()) {
    const std::int64_t* const cell = places + tile.cell(digit, thread_index());
    run_place = tile.segment.begin + cell[0] - places[tile.segment.first_tile * digit.count()];
    run_size = static_cast<int>(cell[1] - cell[0]);
  }
  Key keys[Share::kItems];
  source.load(share, tile.begin, keys);
  // Few blocks fit a multiprocessor, so each would otherwise wait for its keys.
  if (const std::int64_t later = std::int64_t{ahead} * Share::kCapacity;
      (tile.index * Share::kCapacity) + later + Share::kCapacity <= tile.segment.count)
    source.prefetch(tile.begin + later, Share::kCapacity);
  if (thread_index() == 0) shared.crowd = 0;
  const int run_start = block_scan<kPartitionThreads>(run_size).before;
  if (thread_index() < kDigits) {
    shared.shifts[thread_index()] = run_place - run_start;
    if constexpr (Mode == Ties::in_any_order) shared.ranking.of[thread_index()] = run_start;
    if (run_size * kCrowdShare > tile.count)
      atomicMax(&shared.crowd, (run_size * kDigits) + thread_index());
  }
  __syncthreads();

  if constexpr (Mode == Ties::in_any_order) {
    unsigned ranks[Share::kItems];
    rank_by_atomics(
        share, shared.ranking.of, shared.crowded_digit(),
        [&](int round) { return digit.of(keys[round]); }, ranks);
    share.for_held([&](int round) { shared.keys[ranks[round]] = keys[round]; });
    __syncthreads();
    write_keys(shared, tile.count, digit, sink);
  } else if constexpr (Mode == Ties::in_order) {
    // Atomics rank several times faster than votes, and GPUs are seen to serve a warp's lanes in
    // order, but none promises to.
    group_by_warps(shared, share, keys, digit, false);
    __syncthreads();
    if (__syncthreads_or(write_keys(shared, tile.count, digit, sink)) == 0) return;
    source.load(share, tile.begin, keys);
    group_by_warps(shared, share, keys, digit, true);
    __syncthreads();
    write_keys(shared, tile.count, digit, sink);
  } else {
    // This kernel waits for memory, so votes cost it nothing.
    group_by_warps(shared, share, keys, digit, true);
    PayloadCarrier<Share> carrier(payloads, tile.begin, tile.count);
    meet_cluster();
    write_keys(shared, tile.count, digit, sink);
    carrier.deliver(shared.keys, [&](int at) { return shared.route(at); }, [] { meet_cluster(); });
  }
}

/// The scanned table of a level. Does not wait.
template <class Key, class Source>
Buffer<std::int64_t> place_digits(Cuda backend, const Source& source, const Tiling& tiling,
                                  Digit digit) {
  const std::int64_t cells = tiling.tiles * digit.count();
  const Device device = backend.executor.device();
  Buffer<std::int64_t> places(backend.executor, cells + 1);
  const Buffer<std::int32_t> counts(backend.executor, cells);
  launch(backend.context, count_digits<Key, Source>, {tiling.tiles, kCountThreads},
         source.from_bit(digit.shift), tiling, digit, counts.data());
  scan_counts(backend, {counts.data(), cells, device}, {places.data(), cells + 1, device});
  return places;
}

/// Groups each segment by digit. Does not wait.
///
/// A tile's run of a digit ends inside a sector of memory that the next tile's run completes. That
/// is slow unless both write at about the same time, and every array adds such sectors. So tiles
/// with payloads keep step in clusters. For keys alone, the waiting costs more than it saves.
template <class Key, Ties Mode, class Source, class Sink>
void scatter(Cuda backend, const Source& source, const Tiling& tiling, Digit digit,
             const Buffer<std::int64_t>& places, const Sink& sink,
             const PayloadMoves& payloads = {}) {
  const int cluster_blocks = backend.context.has_clusters() ? 1 << payloads.count() : 1;
  const std::size_t shared_bytes = backend.context.has_small_tiles()
                                       ? sizeof(ScatterStorage<Key, Mode, true>)
                                       : sizeof(ScatterStorage<Key, Mode, false>);
  launch(backend.context, scatter_digits<Key, Mode, Source, Sink>,
         {tiling.tiles, kPartitionThreads, shared_bytes, cluster_blocks}, source, tiling, digit,
         places.data(), sink, payloads, backend.context.multiprocessors());
}

}  // namespace csrforge::cuda
