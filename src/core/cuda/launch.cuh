#pragma once

#include <cstddef>
#include <cstdint>

#include "core/cuda/context.hpp"

namespace csrforge::cuda {

inline constexpr int kWarpSize = 32;
inline constexpr unsigned kFullWarp = 0xffffffffU;
/// Shared memory set aside for what kernels declare themselves.
inline constexpr int kStaticSharedBytes = 1024;

struct Grid {
  std::int64_t blocks = 0;
  int threads = 0;
  std::size_t shared_bytes = 0;
};

/// Queues a kernel on the executor's stream. An empty grid does nothing.
template <class... Parameters, class... Arguments>
void launch(const Context& context, void (*kernel)(Parameters...), Grid grid,
            const Arguments&... arguments) {
  if (grid.blocks == 0) return;
  constexpr std::size_t kSharedWithoutAsking = std::size_t{40} << 10;
  if (grid.shared_bytes > kSharedWithoutAsking) {
    // Always the same amount, so that threads launching one kernel cannot lower it for each other.
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               context.shared_bytes_per_block() - kStaticSharedBytes),
          "granting shared memory");
  }
  cudaLaunchConfig_t config{};
  config.gridDim = static_cast<unsigned>(grid.blocks);
  config.blockDim = grid.threads;
  config.dynamicSmemBytes = grid.shared_bytes;
  config.stream = context.stream();
  check(cudaLaunchKernelEx(&config, kernel, arguments...), "starting a kernel");
}

/// The block's dynamic shared memory.
template <class T>
__device__ T* shared_memory() {
  extern __shared__ uint4 dynamic_shared[];
  return reinterpret_cast<T*>(dynamic_shared);
}

__device__ inline int thread_index() { return static_cast<int>(threadIdx.x); }
__device__ inline int lane_index() { return thread_index() % kWarpSize; }
__device__ inline int warp_index() { return thread_index() / kWarpSize; }
__device__ inline std::int64_t block_index() { return blockIdx.x; }

}  // namespace csrforge::cuda
