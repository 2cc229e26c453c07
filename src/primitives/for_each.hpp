// Runs a host/device functor once for each index. For the GPU, a .cu file beside the functor
// includes cuda/for_each.cuh and instantiates the Cuda overload.
#pragma once

#include <cstdint>

#include "core/backend.hpp"
#include "core/parallel.hpp"

namespace csrforge {

/// The functor is a copy, which its own stores cannot alias. One that reads memory at random may
/// have `prefetch(index)`, which is called some indices ahead.
template <class Functor>
void for_range(const Functor functor, std::int64_t begin, std::int64_t end) {
  constexpr std::int64_t kAhead = 32;
  for (std::int64_t index = begin; index < end; ++index) {
    if constexpr (requires { functor.prefetch(index); }) {
      if (index + kAhead < end) functor.prefetch(index + kAhead);
    }
    functor(index);
  }
}

/// A functor that does much work for each index may have a smaller `kGrain` of its own.
template <class Functor>
void for_each(Cpu backend, std::int64_t count, const Functor& functor) {
  std::int64_t grain = kGrain;
  if constexpr (requires { Functor::kGrain; }) grain = Functor::kGrain;
  parallel_ranges(backend.executor.threads(), count, grain,
                  [&](std::int64_t begin, std::int64_t end) { for_range(functor, begin, end); });
}

/// Does not wait for the stream.
template <class Functor>
void for_each(Cuda backend, std::int64_t count, const Functor& functor);

template <class Functor>
void for_each(const Executor& executor, std::int64_t count, const Functor& functor) {
  on_backend(executor, [&](auto backend) { for_each(backend, count, functor); });
}

/// For a reader's threads, which each have a batch of their own and must start no more threads.
template <class Functor>
void for_each_on_this_thread(const Executor& executor, std::int64_t count, const Functor& functor) {
  if (executor.device().is_cuda()) return for_each(executor, count, functor);
  for_range(functor, 0, count);
}

}  // namespace csrforge
