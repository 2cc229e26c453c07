// The rows below the preamble. The input is cut into pieces wherever the bytes fall. Each piece's
// whole lines are parsed on the device, and the line that straddles two pieces on the host.
#pragma once

#include <atomic>
#include <cstddef>

#include "build/edge_store.hpp"
#include "io/input.hpp"
#include "io/text/preamble.hpp"

namespace csrforge::text {

struct BodyOptions {
  int threads = 1;
  /// 0 takes what suits the device. Tests make pieces small, to put their ends everywhere.
  std::size_t piece_bytes = 0;
  /// Once this is set, reading ends early by throwing.
  const std::atomic<bool>* abandoned = nullptr;
};

/// Appends the edges to `store`, or throws a DataError for the first bad line.
Tally read_body(const Executor& executor, Input& input, const Preamble& preamble, EdgeStore& store,
                const BodyOptions& options);

}  // namespace csrforge::text
