#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "csrforge/read.hpp"
#include "io/input.hpp"
#include "io/text/grammar.hpp"

namespace csrforge::text {

/// What stands above an input's first edge, and how the rows below are to be read.
struct Preamble {
  Dialect dialect;
  /// Empty if there is none.
  std::vector<std::string> header;
  LineCounts counts;
  /// Lines passed, and the number of the first that may be an edge.
  std::int64_t lines = 0;
  std::int64_t first_row_line = 0;
  /// From a SNAP comment.
  std::optional<std::int64_t> announced_edges;
  std::vector<std::string> warnings;
};

/// Passes the titles, comments and header of `input`. Throws DataError if they are ambiguous.
Preamble read_preamble(Input& input, const ReadOptions& options,
                       const std::optional<Shape>& vertices);

}  // namespace csrforge::text
