// CPU loops. Work is cut by size alone, so results never depend on the thread count.
#pragma once

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <exception>

#include "core/host_device.hpp"

namespace csrforge {

/// Items that are worth waking a thread for.
inline constexpr std::int64_t kGrain = std::int64_t{1} << 16;

/// As many of `threads` as have a grain of `items` each.
inline int threads_for(std::int64_t items, int threads) {
  return static_cast<int>(std::clamp<std::int64_t>(items / kGrain, 1, threads));
}

/// Calls `task(index, thread)` for 0..tasks-1, with `thread` below `threads`.
/// After an exception no task starts, and the exception reaches the caller.
template <class Task>
void parallel_tasks(int threads, std::int64_t tasks, Task task) {
  if (threads == 1 || tasks <= 1) {
    for (std::int64_t index = 0; index < tasks; ++index) task(index, 0);
    return;
  }
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
#pragma omp parallel for schedule(dynamic) num_threads(threads)
  for (std::int64_t index = 0; index < tasks; ++index) {
    try {
      if (!failed) task(index, omp_get_thread_num());
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

/// Calls `task(begin, end)` for each `grain` of 0..items-1.
template <class Task>
void parallel_ranges(int threads, std::int64_t items, std::int64_t grain, Task task) {
  parallel_tasks(threads, ceil_div(items, grain), [&](std::int64_t index, int /*thread*/) {
    task(index * grain, std::min(items, (index + 1) * grain));
  });
}

}  // namespace csrforge
