// What the inputs of one job share: its progress, its failure, and their allowances.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <limits>

namespace csrforge {

struct ReadState {
  /// The stored bytes that the inputs have passed.
  std::atomic<std::int64_t> bytes = 0;
  /// Once this is set, reading ends early by throwing.
  std::atomic<bool> abandoned = false;
  /// Some thread has met an error. Reading goes on, since an earlier error would
  /// take its place, but a pipe that stalls then throws Stalled.
  std::atomic<bool> has_failed = false;
};

struct Stalled : std::exception {};

class Workspace;

/// A decompressor takes fewer threads if their buffers would not fit.
struct Allowance {
  int threads = 1;
  std::size_t bytes = std::numeric_limits<std::size_t>::max();
  /// A stream whose window fills more than this is refused.
  std::size_t window_bytes = std::numeric_limits<std::size_t>::max();
};

/// Returns the share of one of the `inputs`, of which `lanes` are open at once.
Allowance allowance_of(const Workspace& workspace, int threads, int lanes, std::size_t inputs);

}  // namespace csrforge
