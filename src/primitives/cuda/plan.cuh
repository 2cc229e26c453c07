// Decides, on the GPU, what becomes of the parts that a level makes: small ones become buckets to
// finish, joined with their neighbours where that fills a block better; large ones go a level down.
#pragma once

#include <cstdint>

#include "core/buffer.hpp"
#include "primitives/cuda/finish.cuh"
#include "primitives/cuda/partition.cuh"

namespace csrforge::cuda {

/// A bucket should span at most 2^this rows, since one block writes all their offsets.
inline constexpr int kBucketRowBits = 16;

/// A segment whose keys start at (`row`, `column`).
struct KeyedSegment : Segment {
  std::int64_t row = 0;
  std::int64_t column = 0;
};

/// The segments that a level partitions.
struct LevelWork {
  Tiling tiling;
  std::int64_t segment_count = 1;
  /// At the first level both are empty, and the one segment is `tiling.whole`.
  Buffer<KeyedSegment> segments{};
  Buffer<Segment> segment_of_tile{};
};

/// What planning found, in GPU memory.
struct PlanCounts {
  /// The next level's segments in the high half and their tiles in the low, so that one atomic
  /// hands out both in step.
  unsigned long long segments_and_tiles;
  unsigned long long buckets;
  /// The next two fields last from level to level.
  int out_of_range;
  unsigned estimate_misses;
};

class LevelPlan {
 public:
  /// Also writes the offset of each row that has become a segment. Does not wait.
  LevelPlan(Cuda backend, const SortJob& job, const LevelWork& work, Digit digit,
            const PackedKeys& keys, const Buffer<std::int64_t>& places, PlanCounts* counts);

  [[nodiscard]] const Bucket* buckets() const { return buckets_.data(); }

  /// `found` is the counts, read back. Does not wait.
  [[nodiscard]] LevelWork next_level(Cuda backend, const PlanCounts& found) const;

 private:
  int tile_items_;
  Buffer<Bucket> buckets_;
  Buffer<KeyedSegment> segments_;
};

}  // namespace csrforge::cuda
