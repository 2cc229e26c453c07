// What the baselines' kernels share.
#pragma once

#include <cstddef>
#include <cstdint>

#include "csrforge/csrforge.hpp"

namespace csrforge::bench {

inline constexpr int kThreads = 256;

inline void check(cudaError_t status) {
  if (status != cudaSuccess) throw ResourceError(cudaGetErrorString(status));
}

inline cudaStream_t stream_of(const Executor& executor) {
  return static_cast<cudaStream_t>(executor.stream());
}

template <class Work>
__global__ void each_kernel(int count, Work work) {
  const unsigned index = (blockIdx.x * kThreads) + threadIdx.x;
  if (index < count) work(static_cast<int>(index));
}

template <class Work>
void each(const Executor& executor, int count, Work work) {
  each_kernel<<<(count + kThreads - 1) / kThreads, kThreads, 0, stream_of(executor)>>>(count, work);
  check(cudaGetLastError());
}

/// CUB's two calls, with the scratch from the executor's pool.
template <class Call>
void with_scratch(const Executor& executor, Call call) {
  auto* const stream = stream_of(executor);
  std::size_t bytes = 0;
  check(call(nullptr, bytes, stream));
  const Array scratch(executor, static_cast<std::int64_t>(bytes / 4) + 1, ElementType::int32);
  check(call(scratch.data(), bytes, stream));
}

template <class T>
T* data_of(const Array& array) {
  return static_cast<T*>(array.data());
}

}  // namespace csrforge::bench
