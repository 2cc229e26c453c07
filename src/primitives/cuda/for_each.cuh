#pragma once

#include "core/cuda/launch.cuh"
#include "primitives/for_each.hpp"

namespace csrforge {
namespace cuda {

inline constexpr int kForEachThreads = 256;
inline constexpr int kForEachItems = 4;

template <class Functor>
__global__ void for_each_kernel(std::int64_t count, Functor functor) {
  const std::int64_t first = (block_index() * kForEachThreads * kForEachItems) + thread_index();
  for (std::int64_t item = 0; item < kForEachItems; ++item) {
    const std::int64_t index = first + (item * kForEachThreads);
    if (index < count) functor(index);
  }
}

}  // namespace cuda

template <class Functor>
void for_each(Cuda backend, std::int64_t count, const Functor& functor) {
  constexpr int kPerBlock = cuda::kForEachThreads * cuda::kForEachItems;
  cuda::launch(backend.context, cuda::for_each_kernel<Functor>,
               {ceil_div(count, kPerBlock), cuda::kForEachThreads}, count, functor);
}

}  // namespace csrforge
