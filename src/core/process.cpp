// Noticing a fork, and polling for cancellation.
#include "core/process.hpp"

#include <pthread.h>

#include <chrono>
#include <limits>

#include "csrforge/progress.hpp"

namespace csrforge {
namespace {

using Clock = std::chrono::steady_clock;
constexpr std::chrono::milliseconds kPollInterval{50};

bool forked = false;
[[maybe_unused]] const int kWatchesForks = pthread_atfork(nullptr, nullptr, [] { forked = true; });

thread_local const std::function<void()>* current_check = nullptr;
thread_local Clock::time_point next_poll;
thread_local int most_threads = std::numeric_limits<int>::max();

}  // namespace

bool is_forked() { return forked; }

CancelScope::CancelScope(std::function<void()> check)
    : check_(std::move(check)), outer_(std::exchange(current_check, &check_)) {
  next_poll = Clock::now() + kPollInterval;
}

CancelScope::~CancelScope() { current_check = outer_; }

ThreadLimit::ThreadLimit(int threads)
    : outer_(std::exchange(most_threads, allowed_threads(threads))) {}

ThreadLimit::~ThreadLimit() { most_threads = outer_; }

int allowed_threads(int threads) { return std::min(threads, most_threads); }

void poll_cancel() {
  if (current_check == nullptr || Clock::now() < next_poll) return;
  next_poll = Clock::now() + kPollInterval;
  (*current_check)();
}

}  // namespace csrforge
