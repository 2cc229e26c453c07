// Fitting integer ids to the number of vertices that an input announces.
#pragma once

#include <cstdint>

#include "ids/raw_edges.hpp"

namespace csrforge {

/// The ids that occur, over all the sets of vertices.
struct IdUsage {
  std::int64_t distinct = 0;
  /// The ids up to each set's largest that do not occur.
  std::int64_t gaps = 0;
  bool has_zero = false;
};

/// Whether only the ids that occur can tell what the announced vertices are.
bool needs_id_usage(const RawEdges& edges, const BuildOptions& options);

/// Declares the announced vertices. Returns the base, which is still to be taken off the ids.
std::int64_t declare_vertices(RawEdges& edges, const BuildOptions& options, const IdUsage& usage);

void subtract_base(const Executor& executor, const EdgeTable& edges, std::int64_t base);

/// Does all that for edges in one place. With `only_used`, edges that announce nothing have only
/// the ids that occur for vertices. Waits for the stream.
void settle_vertices(const Executor& executor, RawEdges& edges, const BuildOptions& options,
                     bool only_used);

}  // namespace csrforge
