// What the decompressor of one input may use.
#pragma once

#include <cstddef>
#include <limits>

namespace csrforge {

class Workspace;

/// A decompressor takes fewer threads if their buffers would not fit.
struct Allowance {
  int threads = 1;
  std::size_t bytes = std::numeric_limits<std::size_t>::max();
  /// A stream whose window fills more than this is refused.
  std::size_t window_bytes = std::numeric_limits<std::size_t>::max();
};

/// Returns the share of one of the `inputs`, of which `lanes` are open at once. With no workspace
/// there is no limit.
Allowance allowance_of(const Workspace* workspace, int threads, int lanes, std::size_t inputs);

}  // namespace csrforge
