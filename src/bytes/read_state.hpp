// What the inputs of one job share with the thread that watches it.
#pragma once

#include <atomic>
#include <cstdint>
#include <exception>

namespace csrforge {

struct ReadState {
  /// This counts the stored bytes that the inputs have passed.
  std::atomic<std::int64_t> bytes = 0;
  /// Once this is set, reading ends early by throwing.
  std::atomic<bool> abandoned = false;
  /// This is set once some thread has met an error. Reading goes on, since an earlier error would
  /// take its place, but a pipe that stalls then throws Stalled.
  std::atomic<bool> has_failed = false;
};

struct Stalled : std::exception {};

}  // namespace csrforge
