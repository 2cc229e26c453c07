// Launching the library's kernels on an executor's stream.
#pragma once

#include <algorithm>
#include <cstddef>

#include "core/cuda/context.hpp"
#include "csrforge/detail/launch.cuh"

namespace csrforge::cuda {

using detail::block_index;
using detail::Grid;
using detail::kFullWarp;
using detail::kWarpSize;
using detail::lane_index;
using detail::thread_index;
using detail::warp_index;

/// Shared memory set aside for what kernels declare themselves.
inline constexpr int kStaticSharedBytes = 1024;

/// Kernels that are compiled for compute capability 7.5 take smaller tiles, to fit its shared
/// memory. The host cannot know that until it runs, and asks `Context::has_small_tiles`.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
inline constexpr bool kSmallTiles = true;
#else
inline constexpr bool kSmallTiles = false;
#endif
/// Of the later GPUs, 8.6, 8.9 and 12.0 give a block the least.
inline constexpr int kLeastSharedBytes = kSmallTiles ? kSmallSharedBytes : 99 << 10;

template <class Kernel>
void grant_shared_memory(const Context& context, Kernel kernel, const Grid& grid) {
  constexpr std::size_t kSharedWithoutAsking = std::size_t{40} << 10;
  if (grid.shared_bytes <= kSharedWithoutAsking) return;
  // Always the same amount, so that threads launching one kernel cannot lower it for each other.
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             context.shared_bytes_per_block() - kStaticSharedBytes),
        "granting shared memory");
}

/// Queues a kernel on the executor's stream. An empty grid does nothing.
template <class... Parameters, class... Arguments>
void launch(const Context& context, void (*kernel)(Parameters...), Grid grid,
            Arguments... arguments) {
  grant_shared_memory(context, kernel, grid);
  detail::launch_on(context.stream(), kernel, grid, arguments...);
}

/// Returns as many of the grid's blocks as the GPU can run at the same time.
template <class Kernel>
std::int64_t resident_blocks(const Context& context, Kernel kernel, const Grid& grid) {
  if (grid.blocks <= context.multiprocessors()) return grid.blocks;
  grant_shared_memory(context, kernel, grid);
  int on_each = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&on_each, kernel, grid.threads,
                                                      grid.shared_bytes),
        "describing itself");
  return std::min(grid.blocks, std::int64_t{on_each} * context.multiprocessors());
}

/// A barrier for the block, which also waits for the other blocks of its cluster. It orders none of
/// their memory, and a block that has ended does not hold it up.
__device__ inline void meet_cluster() {
#if __CUDA_ARCH__ >= 900
  asm volatile("barrier.cluster.arrive.relaxed;\nbarrier.cluster.wait;");
#endif
  __syncthreads();
}

/// The block's dynamic shared memory.
template <class T>
__device__ T* shared_memory() {
  static_assert(sizeof(T) + kStaticSharedBytes <= kLeastSharedBytes);
  extern __shared__ uint4 dynamic_shared[];
  return reinterpret_cast<T*>(dynamic_shared);
}

}  // namespace csrforge::cuda
