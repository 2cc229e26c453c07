// The items of a level lie in segments, each cut into tiles. The level's table has a cell for each
// segment, digit and tile, in that order.
#pragma once

#include <cstdint>

#include "core/cuda/launch.cuh"
#include "core/host_device.hpp"

namespace csrforge::cuda {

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

}  // namespace csrforge::cuda
