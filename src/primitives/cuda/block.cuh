// The scan and the reduction that every kernel uses inside a block. All threads must call them.
#pragma once

#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

#include "core/cuda/launch.cuh"

namespace csrforge::cuda {

template <class T>
struct Scanned {
  T before;
  T total;
};

/// The sum over the threads before this one. A barrier must pass before the next call.
template <int Threads, class T>
__device__ Scanned<T> block_scan(T value) {
  using Scan = cub::BlockScan<T, Threads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ typename Scan::TempStorage storage;
  Scanned<T> result{};
  Scan(storage).ExclusiveSum(value, result.before, result.total);
  return result;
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
