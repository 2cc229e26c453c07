// The kernel behind `for_each`. A thread takes a few items a block apart, so that a warp's loads
// stay side by side and several are in flight.
#pragma once

#include "core/cuda/launch.cuh"
#include "primitives/for_each.hpp"
#include "primitives/teams.hpp"

namespace csrforge {
namespace cuda {

inline constexpr int kForEachThreads = 256;
inline constexpr int kForEachItems = 4;
// Fewer items than this do not fill a GPU even with a thread each.
inline constexpr std::int64_t kForEachSpreadBelow = std::int64_t{1} << 19;

template <class Functor>
__global__ void for_each_kernel(std::int64_t count, int items, Functor functor) {
  const std::int64_t first = (block_index() * kForEachThreads * items) + thread_index();
  for (std::int64_t item = 0; item < items; ++item) {
    const std::int64_t index = first + (item * kForEachThreads);
    if (index < count) functor(index);
  }
}

}  // namespace cuda

template <class Functor>
void for_each(Cuda backend, std::int64_t count, const Functor& functor) {
  const int items = count < cuda::kForEachSpreadBelow ? 1 : cuda::kForEachItems;
  cuda::launch(backend.context, cuda::for_each_kernel<Functor>,
               {ceil_div(count, cuda::kForEachThreads * items), cuda::kForEachThreads}, count,
               items, functor);
}

namespace cuda {

template <class Functor>
__global__ void __launch_bounds__(Functor::kMembers)
    team_kernel(const __grid_constant__ Functor functor) {
  __shared__ typename Functor::Shared shared;
  functor(block_index(), Team<Functor::kMembers>{}, shared);
}

}  // namespace cuda

template <class Functor>
void for_each_team(Cuda backend, std::int64_t count, const Functor& functor) {
  cuda::launch(backend.context, cuda::team_kernel<Functor>, {count, Functor::kMembers}, functor);
}

}  // namespace csrforge
