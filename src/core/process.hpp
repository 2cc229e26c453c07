// The process and its threads: starting one, forks, and cancelling long work.
#pragma once

#include <functional>
#include <string>
#include <system_error>
#include <thread>
#include <utility>

#include "core/export.hpp"
#include "csrforge/error.hpp"

namespace csrforge {

/// Whether this process is a fork of the one that loaded the library.
bool is_forked();

/// Calls the check of this thread's CancelScope, if it has one and it is due.
void poll_cancel();

/// While it lives, long work on the CPU that this thread starts calls `check` on this thread every
/// 50 ms or so, also where there is no progress to report. To cancel, throw from it.
class CSRFORGE_EXPORT CancelScope {
 public:
  explicit CancelScope(std::function<void()> check);
  CancelScope(const CancelScope&) = delete;
  CancelScope& operator=(const CancelScope&) = delete;
  ~CancelScope();

 private:
  std::function<void()> check_;
  const std::function<void()>* outer_;
};

/// While it lives, work that this thread starts takes no more threads than this. It is for a thread
/// that is itself one of several.
class ThreadLimit {
 public:
  explicit ThreadLimit(int threads);
  ThreadLimit(const ThreadLimit&) = delete;
  ThreadLimit& operator=(const ThreadLimit&) = delete;
  ~ThreadLimit();

 private:
  int outer_;
};

/// Returns as many of the threads as this thread's ThreadLimit allows.
int allowed_threads(int threads);

/// A thread whose failure to start, for want of memory or of process slots, says what to do.
template <class Function>
std::jthread start_thread(Function function) {
  try {
    return std::jthread(std::move(function));
  } catch (const std::system_error& error) {
    throw ResourceError(std::string("cannot start a thread: ") + error.what() +
                        "; pass fewer `.threads`, or raise the limits on memory and processes");
  }
}

}  // namespace csrforge
