#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <string>

#include "csrforge/detail/common.hpp"

namespace csrforge::detail {

inline constexpr int kWarpSize = 32;
inline constexpr unsigned kFullWarp = 0xffffffffU;

struct Grid {
  std::int64_t blocks = 0;
  int threads = 0;
  std::size_t shared_bytes = 0;
  /// The number of neighbouring blocks that run at the same time. The grid grows to a multiple of
  /// it.
  int cluster_blocks = 1;
  /// All the blocks run at the same time, and so may wait for each other. They form no clusters.
  bool is_cooperative = false;
};

/// Inline, since a program may have a CUDA runtime of its own, with its own last error to clear.
inline void check_queued(cudaError_t status) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  throw ResourceError(std::string("the GPU failed while starting a kernel: ") +
                      cudaGetErrorString(status) + "; `.device = Device::cpu()` needs no GPU");
}

/// An empty grid does nothing. The arguments go by value, since a reference to a variable template
/// would export it from the library.
template <class... Parameters, class... Arguments>
void launch_on(Stream stream, void (*kernel)(Parameters...), Grid grid, Arguments... arguments) {
  if (grid.blocks == 0) return;
  cudaLaunchConfig_t config{};
  config.gridDim =
      static_cast<unsigned>(ceil_div(grid.blocks, grid.cluster_blocks) * grid.cluster_blocks);
  config.blockDim = grid.threads;
  config.dynamicSmemBytes = grid.shared_bytes;
  config.stream = static_cast<cudaStream_t>(stream);
  cudaLaunchAttribute together{};
  if (grid.is_cooperative) {
    together.id = cudaLaunchAttributeCooperative;
    together.val.cooperative = 1;
  } else {
    together.id = cudaLaunchAttributeClusterDimension;
    together.val.clusterDim = {static_cast<unsigned>(grid.cluster_blocks), 1, 1};
  }
  config.attrs = &together;
  config.numAttrs = grid.is_cooperative || grid.cluster_blocks > 1 ? 1 : 0;
  check_queued(cudaLaunchKernelEx(&config, kernel, arguments...));
}

__device__ inline int thread_index() { return static_cast<int>(threadIdx.x); }
__device__ inline int lane_index() { return thread_index() % kWarpSize; }
__device__ inline int warp_index() { return thread_index() / kWarpSize; }
__device__ inline std::int64_t block_index() { return blockIdx.x; }

}  // namespace csrforge::detail
