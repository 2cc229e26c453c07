// A primitive is a pair of overloads, one taking Cpu and one taking Cuda; `on_backend` picks.
#pragma once

#include "csrforge/executor.hpp"

namespace csrforge {

inline constexpr bool kHasCuda = CSRFORGE_HAS_CUDA;

namespace cuda {

class Context;

/// Makes a GPU the thread's current one, and puts the caller's back afterwards.
class DeviceScope {
 public:
  explicit DeviceScope(Device device);
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope();

 private:
  int previous_ = -1;
};

}  // namespace cuda

struct Cpu {
  const Executor& executor;
};

/// The executor's GPU is current on the thread that was handed this.
struct Cuda {
  const Executor& executor;
  cuda::Context& context;
};

struct Tuning;

struct ExecutorAccess {
  [[gnu::visibility("hidden")]] static cuda::Context& context(const Executor& executor);
  [[gnu::visibility("hidden")]] static const Tuning& tuning(const Executor& executor);
  [[gnu::visibility("hidden")]] static Executor retune(Executor executor, const Tuning& tuning);
};

/// Returns a CPU executor itself. For a GPU's, returns one on the CPU with the same threads.
Executor host_executor(const Executor& executor);

/// `function` must be generic, so that a build without CUDA never refers to the Cuda overloads.
template <class Function>
decltype(auto) on_backend(const Executor& executor, Function function) {
  if constexpr (kHasCuda) {
    if (executor.device().is_cuda()) {
      const cuda::DeviceScope scope(executor.device());
      return function(Cuda{executor, ExecutorAccess::context(executor)});
    }
  }
  return function(Cpu{executor});
}

}  // namespace csrforge
