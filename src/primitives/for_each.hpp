// Runs a host/device functor once for each index. For the GPU, a .cu file beside the functor
// includes cuda/for_each.cuh and instantiates the Cuda overload.
#pragma once

#include <cstdint>

#include "core/backend.hpp"
#include "core/parallel.hpp"

namespace csrforge {

template <class Functor>
void for_each(Cpu backend, std::int64_t count, const Functor& functor) {
  parallel_ranges(
      backend.executor.threads(), count, kGrain, [&](std::int64_t begin, std::int64_t end) {
        const Functor local = functor;  // A copy that the functor's own stores cannot alias.
        for (std::int64_t index = begin; index < end; ++index) local(index);
      });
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
  const Functor local = functor;
  for (std::int64_t index = 0; index < count; ++index) local(index);
}

}  // namespace csrforge
