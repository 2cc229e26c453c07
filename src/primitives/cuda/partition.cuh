// Bincount, scan, scatter: one level of the GPU's sort, and the first step of its bincount.
//
// The items lie in segments, each cut into tiles. A block bincounts a tile's digits into a table
// ordered by segment, digit, tile. One scan of the table then says where every tile's run of every
// digit goes, and a block groups its tile in shared memory so that it writes whole runs.
#pragma once

#include <cstdint>
#include <type_traits>

#include "core/buffer.hpp"
#include "primitives/cuda/stable_rank.cuh"
#include "primitives/cuda/tile.cuh"
#include "primitives/scan.hpp"

namespace csrforge::cuda {

inline constexpr int kPartitionThreads = 512;
inline constexpr int kPartitionBlocksPerSm = 2;
inline constexpr int kCountThreads = 256;

template <class Key>
using PartitionShare = TileShare<kPartitionThreads, sizeof(Key) <= 8 ? 12 : 4>;

struct Digit {
  int shift = 0;
  int bits = 0;

  [[nodiscard]] CSRFORGE_HOST_DEVICE int count() const { return 1 << bits; }
  template <class Key>
  [[nodiscard]] __device__ int of(Key key) const {
    return static_cast<int>(key >> shift) & (count() - 1);
  }
};

/// A stretch of items that is partitioned by itself.
struct Segment {
  std::int64_t begin = 0;
  std::int64_t count = 0;
  std::int64_t first_tile = 0;
};

/// All the segments of a level.
struct Tiling {
  int tile_items = 0;
  std::int64_t tiles = 0;
  /// Each tile's segment; null if `whole` is the only one.
  const Segment* segment_of_tile = nullptr;
  Segment whole{};

  static Tiling of_all(std::int64_t items, int tile_items) {
    return {tile_items, ceil_div(items, tile_items), nullptr, {0, items, 0}};
  }
};

/// A segment's part of the table.
class SegmentCells {
 public:
  __device__ SegmentCells(const Segment& segment, int tile_items, Digit digit)
      : first_(segment.first_tile * digit.count()), tiles_(ceil_div(segment.count, tile_items)) {}

  [[nodiscard]] __device__ std::int64_t cell(int digit, std::int64_t tile) const {
    return first_ + (digit * tiles_) + tile;
  }

 private:
  std::int64_t first_;
  std::int64_t tiles_;
};

/// The tile of the calling block.
template <int TileItems>
struct Tile {
  Segment segment;
  std::int64_t index;
  std::int64_t begin;
  int count;

  __device__ explicit Tile(const Tiling& tiling)
      : segment(tiling.segment_of_tile != nullptr ? tiling.segment_of_tile[block_index()]
                                                  : tiling.whole),
        index(block_index() - segment.first_tile),
        begin(segment.begin + (index * TileItems)),
        count(static_cast<int>(min(segment.count - (index * TileItems), std::int64_t{TileItems}))) {
  }

  [[nodiscard]] __device__ std::int64_t cell(Digit digit, int value) const {
    return SegmentCells(segment, TileItems, digit).cell(value, index);
  }
};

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

template <class Key, bool Stable>
struct ScatterStorage {
  static constexpr int kCapacity = PartitionShare<Key>::kCapacity;
  struct StableExtras {
    WarpCounts<kPartitionThreads> counts;
    std::uint8_t digits[kCapacity];
  };
  struct Cursors {
    unsigned of[kDigits];
  };

  /// Payloads pass through here too, once the keys have left.
  Key keys[kCapacity];
  /// From a place in the grouped tile to the place in the output, for each digit.
  std::int64_t shifts[kDigits];
  std::conditional_t<Stable, StableExtras, Cursors> ranking;
};

template <class Key, bool Stable, class Source, class Sink>
__global__ void __launch_bounds__(kPartitionThreads, kPartitionBlocksPerSm)
    scatter_digits(Source source, Tiling tiling, Digit digit, const std::int64_t* places, Sink sink,
                   PayloadMoves payloads) {
  using Share = PartitionShare<Key>;
  auto& shared = *shared_memory<ScatterStorage<Key, Stable>>();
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
  const int run_start = block_scan<kPartitionThreads>(run_size).before;
  if (thread_index() < kDigits) {
    shared.shifts[thread_index()] = run_place - run_start;
    if constexpr (!Stable) shared.ranking.of[thread_index()] = run_start;
  }
  __syncthreads();

  unsigned ranks[Share::kItems] = {};
  if constexpr (Stable) {
    rank_stably(
        share, shared.ranking.counts, [&](int round) { return digit.of(keys[round]); }, ranks);
  } else {
    share.for_held([&](int round) {
      ranks[round] = atomicAdd(&shared.ranking.of[digit.of(keys[round])], 1U);
    });
  }
  share.for_held([&](int round) { shared.keys[ranks[round]] = keys[round]; });
  __syncthreads();

  sink.template store<Key>([&](auto store) {
#pragma unroll 4
    for (int at = thread_index(); at < tile.count; at += kPartitionThreads) {
      const Key key = shared.keys[at];
      store(shared.shifts[digit.of(key)] + at, key);
      if constexpr (Stable) shared.ranking.digits[at] = digit.of(key);
    }
  });

  if constexpr (Stable) {
    payloads.for_words([&]<class Words>(const Words& words) {
      static_assert(sizeof(Key) >= sizeof(typename Words::Word));
      auto* const staged = reinterpret_cast<Words::Word*>(shared.keys);
      typename Words::Word own[Share::kItems];
#pragma unroll
      for (int round = 0; round < Share::kItems; ++round) {
        own[round] = share.holds(round) ? words.load(tile.begin, share.place(round)) : 0;
      }
      __syncthreads();
      share.for_held([&](int round) { staged[ranks[round]] = own[round]; });
      __syncthreads();
#pragma unroll 4
      for (int at = thread_index(); at < tile.count; at += kPartitionThreads) {
        words.store(shared.shifts[shared.ranking.digits[at]] + at, staged[at]);
      }
    });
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

/// Groups each segment by digit. Only a stable scatter moves payloads. Does not wait.
template <class Key, bool Stable, class Source, class Sink>
void scatter(Cuda backend, const Source& source, const Tiling& tiling, Digit digit,
             const Buffer<std::int64_t>& places, const Sink& sink,
             const PayloadMoves& payloads = {}) {
  launch(backend.context, scatter_digits<Key, Stable, Source, Sink>,
         {tiling.tiles, kPartitionThreads, sizeof(ScatterStorage<Key, Stable>)}, source, tiling,
         digit, places.data(), sink, payloads);
}

}  // namespace csrforge::cuda
