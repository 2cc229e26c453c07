// This header holds the helpers that the benchmarks' CUDA files share: checks of a call's status,
// a kernel launcher, and scratch memory for CUB.
#pragma once

#include <cusparse.h>

#include <cstddef>
#include <cstdint>

#include "csrforge/csrforge.hpp"

namespace csrforge::bench {

inline constexpr int kThreads = 256;

inline void check(cudaError_t status) {
  if (status != cudaSuccess) throw ResourceError(cudaGetErrorString(status));
}

inline void check(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS) throw ResourceError(cusparseGetErrorString(status));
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

/// Calls a CUB algorithm once to learn how much scratch memory it needs, and again with that much
/// from the executor's pool.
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
