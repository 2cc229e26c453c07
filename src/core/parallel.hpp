// CPU loops. Work is cut by size alone, so results never depend on the thread count.
#pragma once

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <exception>
#include <mutex>

#include "core/host_device.hpp"
#include "core/process.hpp"

namespace csrforge {

/// Items that are worth waking a thread for.
inline constexpr std::int64_t kGrain = std::int64_t{1} << 16;

/// As many of `threads` as have a grain of `items` each.
inline int threads_for(std::int64_t items, int threads) {
  return static_cast<int>(std::clamp<std::int64_t>(items / kGrain, 1, threads));
}

/// Calls `task(index, thread)` for 0..tasks-1, in any order, with `thread` below `threads`.
/// After an exception no task starts, and the exception reaches the caller.
template <class Task>
void parallel_tasks(int threads, std::int64_t tasks, Task task) {
  threads = allowed_threads(threads);
  if (threads == 1 || tasks <= 1) {
    for (std::int64_t index = 0; index < tasks; ++index) {
      poll_cancel();
      task(index, 0);
    }
    return;
  }
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
  const auto attempt = [&](auto work) {
    try {
      if (!failed) work();
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  };
  // Threads that first write to one huge page at the same time each clear a page of their own, and
  // all but one throw theirs away. So tasks that start together come from lanes that lie far apart.
  const std::int64_t lane_length = ceil_div(tasks, threads);
  const auto run_team = [&] {
#pragma omp parallel for schedule(dynamic) num_threads(threads)
    for (std::int64_t turn = 0; turn < lane_length * threads; ++turn) {
      const std::int64_t index = (turn % threads * lane_length) + (turn / threads);
      if (index >= tasks) continue;
      attempt([&] {
        poll_cancel();
        task(index, omp_get_thread_num());
      });
    }
  };
  if (is_forked()) {
    // The team that OpenMP keeps for this thread did not survive the fork. A new thread gets a new
    // one.
    poll_cancel();
    start_thread(run_team).join();
  } else {
    run_team();
  }
  if (failure) std::rethrow_exception(failure);
}

/// Calls `task(index)` as `parallel_tasks` does, and throws the exception of the lowest index.
template <class Task>
void parallel_tasks_failing_in_order(int threads, std::int64_t tasks, Task task) {
  std::atomic<std::int64_t> first_failed = tasks;
  std::mutex mutex;
  std::exception_ptr failure;
  parallel_tasks(threads, tasks, [&](std::int64_t index, int /*thread*/) {
    try {
      if (index < first_failed) task(index);
    } catch (...) {
      const std::scoped_lock lock(mutex);
      if (index > first_failed) return;
      first_failed = index;
      failure = std::current_exception();
    }
  });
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
