// How a block holds a tile of items in registers.
#pragma once

#include <cstddef>

#include "core/cuda/launch.cuh"

namespace csrforge::cuda {

/// Deals `count` items out. Each warp takes one unbroken stretch, a lane apiece in rounds: loads
/// coalesce, and input order is warp, then round, then lane, as stable ranking needs.
///
/// Rounds go in batches. All but one of a tile's are whole, and run with no test for its end, which
/// would put a branch around every atomic and keep the rounds from overlapping.
template <int Threads, int Items>
class TileShare {
 public:
  static constexpr int kThreads = Threads;
  static constexpr int kItems = Items;
  static constexpr int kCapacity = Threads * Items;

  __device__ explicit TileShare(int count) : count_(count) {
    const int stretch =
        ((count + (Threads * kBatch) - 1) / (Threads * kBatch)) * kBatch * kWarpSize;
    // The shuffle tells the compiler that the warp's lanes branch alike.
    const int begin = __shfl_sync(kFullWarp, warp_index(), 0) * stretch;
    first_ = begin + lane_index();
    warp_count_ = min(stretch, count - begin);
  }

  [[nodiscard]] __device__ int count() const { return count_; }
  /// The place in the tile of this thread's item of that round.
  [[nodiscard]] __device__ int place(int round) const { return first_ + (round * kWarpSize); }
  [[nodiscard]] __device__ bool holds(int round) const {
    return round * kWarpSize < warp_count_ - lane_index();
  }

  /// Calls `use(round)` in the whole warp, also on lanes that hold no item of that round.
  template <class Use>
  __device__ __forceinline__ void for_rounds(Use use) const {
#pragma unroll
    for (int round = 0; round < Items; ++round) {
      if (round % kBatch == 0 && round * kWarpSize >= warp_count_) break;
      use(round);
    }
  }

  /// Calls `use(round)` for each item held.
  template <class Use>
  __device__ __forceinline__ void for_held(Use use) const {
#pragma unroll
    for (int batch = 0; batch < Items; batch += kBatch) {
      if ((batch + kBatch) * kWarpSize <= warp_count_) {
#pragma unroll
        for (int round = batch; round < batch + kBatch; ++round) use(round);
      } else if (batch * kWarpSize < warp_count_) {
#pragma unroll
        for (int round = batch; round < batch + kBatch; ++round) {
          if (holds(round)) use(round);
        }
      }
    }
  }

  /// Starts loading this thread's items of a tile, all at once.
  template <class T, class Word>
  __device__ __forceinline__ void load(const T* tile, Word (&words)[Items]) const {
    const T* const own = tile + first_;
#pragma unroll
    for (int round = 0; round < Items; ++round) {
      words[round] = holds(round) ? own[std::ptrdiff_t{round} * kWarpSize] : 0;
    }
  }

 private:
  static constexpr int kBatch = 4;
  static_assert(Items % kBatch == 0);

  int count_;
  int first_;
  /// Below 1 in a warp that has no items.
  int warp_count_;
};

}  // namespace csrforge::cuda
