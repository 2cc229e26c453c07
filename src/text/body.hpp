// The rows below the preamble. The input is cut into pieces wherever the bytes fall. Each piece's
// whole lines are parsed on the device, and the line that straddles two pieces on the host.
#pragma once

#include <cstddef>
#include <limits>
#include <vector>

#include "bytes/content_reader.hpp"
#include "bytes/input.hpp"
#include "text/edge_sink.hpp"
#include "text/preamble.hpp"
#include "text/stitcher.hpp"

namespace csrforge::text {

struct BodyOptions {
  int threads = 1;
  /// 0 takes what suits the device. Tests make pieces small, to put their ends everywhere.
  std::size_t piece_bytes = 0;
  /// Inflating on the device may take this much memory.
  std::size_t inflate_bytes = std::numeric_limits<std::size_t>::max();
  /// The host parses the rows for a GPU, unless they hold names, which are interned there.
  bool prefers_host = false;
};

struct BodyResult {
  Tally tally;
  std::vector<Timing> timings;
};

/// Appends the edges to the sink, or throws a DataError for the first bad line.
BodyResult read_body(Input& input, const Preamble& preamble, EdgeSink& sink,
                     const BodyOptions& options);

/// Gives the stitcher all that `content` has on the device, in pieces of up to `piece_bytes`, or of
/// a size that suits the device if that is 0.
void parse_on_device(ContentReader& content, EdgeSink& sink, Stitcher& stitcher,
                     std::size_t piece_bytes);

}  // namespace csrforge::text
