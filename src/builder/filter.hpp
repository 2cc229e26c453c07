// Dropping edges: those that fail a test, those that lack an end, and those of unknown vertices.
#pragma once

#include <cstdint>
#include <vector>

#include "builder/conditions.hpp"

namespace csrforge {

struct Filter {
  std::vector<EdgeTest> tests{};
  /// The edges have the column kPresence.
  bool has_presence = false;
  bool skips_missing_ends = false;
  /// Ends past the declared counts are unknown vertices.
  bool skips_unknown = false;
  /// The mirror still needs the column kOrigin.
  bool keeps_origins = false;

  [[nodiscard]] bool has_work() const { return !tests.empty() || has_presence || skips_unknown; }
};

/// The edges are numbered and in one batch, and lose the columns that only the filter needs.
/// Messages count them from `first_edge`.
void filter_edges(const Executor& executor, RawEdges& edges, const Filter& filter,
                  std::int64_t first_edge, BuildCounts& counts);

/// Until the filter drops them, rows that lack an end take the ends of a whole edge, so that they
/// bring no vertex of their own. Returns the number that had to be dropped at once, for want of
/// one.
std::int64_t fill_lacking_ends(const Executor& executor, RawEdges& edges,
                               const BuildOptions& options);

}  // namespace csrforge
