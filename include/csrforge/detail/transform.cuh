#pragma once

#include <cstdint>

#include "csrforge/detail/launch.cuh"

namespace csrforge::detail {

inline constexpr int kTransformThreads = 256;

/// Neighbouring elements that one instruction moves, where their array is aligned for it.
template <class T, int Size>
struct alignas(Size * sizeof(T) < 16 ? Size * sizeof(T) : 16) Pack {
  T items[Size];
};

template <int Size, class Result, class Functor, class... Inputs>
__device__ Pack<Result, Size> transform_pack(const Functor& functor, Pack<Inputs, Size>... packs) {
  Pack<Result, Size> results;
#pragma unroll
  for (int at = 0; at < Size; ++at) results.items[at] = functor(packs.items[at]...);
  return results;
}

template <int Size, class Result, class Functor, class... Inputs>
__global__ void transform_kernel(std::int64_t count, Functor functor, Result* results,
                                 const Inputs*... inputs) {
  const std::int64_t first = ((block_index() * kTransformThreads) + thread_index()) * Size;
  if (first + Size <= count) {
    *reinterpret_cast<Pack<Result, Size>*>(results + first) = transform_pack<Size, Result>(
        functor, *reinterpret_cast<const Pack<Inputs, Size>*>(inputs + first)...);
  } else {
    for (std::int64_t at = first; at < count; ++at) results[at] = functor(inputs[at]...);
  }
}

/// The executor's GPU is current.
template <class Result, class Functor, class... Inputs>
void transform_on_gpu(const Executor& executor, std::int64_t count, const Functor& functor,
                      Result* results, const Inputs*... inputs) {
  constexpr int kPackSize = 4;
  const bool aligned =
      (reinterpret_cast<std::uintptr_t>(results) | ... | reinterpret_cast<std::uintptr_t>(inputs)) %
          16 ==
      0;
  launch_on(executor.stream(),
            aligned ? &transform_kernel<kPackSize, Result, Functor, Inputs...>
                    : &transform_kernel<1, Result, Functor, Inputs...>,
            {ceil_div(count, kTransformThreads * (aligned ? kPackSize : 1)), kTransformThreads},
            count, functor, results, inputs...);
}

}  // namespace csrforge::detail
