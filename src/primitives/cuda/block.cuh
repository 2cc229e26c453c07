// The scan and the reduction that every kernel uses inside a block. All threads must call them.
#pragma once

#include <cub/block/block_reduce.cuh>
#include <cub/warp/warp_scan.cuh>

#include "core/cuda/launch.cuh"

namespace csrforge::cuda {

template <class T>
struct Scanned {
  T before;
  T total;
};

template <class T>
__device__ T sum_of_lanes(T value) {
  // The GPUs that need small tiles also lack this instruction.
  if constexpr (sizeof(T) == 4 && !kSmallTiles) {
    return __reduce_add_sync(kFullWarp, value);
  } else {
    for (int distance = kWarpSize / 2; distance > 0; distance /= 2)
      value += __shfl_xor_sync(kFullWarp, value, distance);
    return value;
  }
}

/// The sum over the threads before this one. A barrier must pass before the next call.
template <int Threads, class T>
__device__ Scanned<T> block_scan(T value) {
  constexpr int kWarps = Threads / kWarpSize;
  __shared__ typename cub::WarpScan<T>::TempStorage storage[kWarps];
  __shared__ T warp_sums[kWarps];
  T through{};
  cub::WarpScan<T>(storage[warp_index()]).InclusiveSum(value, through);
  if (lane_index() == kWarpSize - 1) warp_sums[warp_index()] = through;
  __syncthreads();
  const T warp_sum = lane_index() < kWarps ? warp_sums[lane_index()] : 0;
  return {through - value + sum_of_lanes(lane_index() < warp_index() ? warp_sum : 0),
          sum_of_lanes(warp_sum)};
}

/// Only thread 0 gets the result. A barrier must pass before the next call.
template <int Threads, class T, class Combine>
__device__ T block_reduce(T value, Combine combine) {
  using Reduce = cub::BlockReduce<T, Threads>;
  __shared__ typename Reduce::TempStorage storage;
  return Reduce(storage).Reduce(value, combine);
}

/// The sum of the entries of the blocks before this one, for grids of a thousand blocks or so.
template <int Threads, class Sum, class Entry>
__device__ Sum sum_of_earlier_blocks(const Entry* entries) {
  Sum sum = 0;
  for (int block = thread_index(); block < block_index(); block += Threads) sum += entries[block];
  sum = block_scan<Threads>(sum).total;
  __syncthreads();
  return sum;
}

}  // namespace csrforge::cuda
