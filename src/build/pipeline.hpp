// The one way from edges to a graph: number, mirror, drop loops, build rows, merge.
#pragma once

#include <cstdint>
#include <optional>

#include "build/edges.hpp"

namespace csrforge {

/// Throws UsageError unless the options could build some graph.
void require_valid(const BuildOptions& options);

/// Throws DataError if the options cannot apply to edges so declared.
void require_applicable(const BuildOptions& options, const Declaration& declared);

struct Built {
  Graph graph;
  Ids ids = Ids::keep;
  std::int64_t self_loops_dropped = 0;
  std::int64_t duplicates_merged = 0;
};

/// Nothing if a vertex number is outside the declared counts. Waits for the stream.
std::optional<Built> make_graph(const Executor& executor, RawEdges edges,
                                const BuildOptions& options);

/// The same for edges whose ids have been checked.
Built make_checked_graph(const Executor& executor, RawEdges edges, const BuildOptions& options);

}  // namespace csrforge
