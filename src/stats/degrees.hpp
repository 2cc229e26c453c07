// Degrees and their distribution. Graphs are sound, and arrays are on the executor's device.
#pragma once

#include <optional>

#include "csrforge/stats.hpp"

namespace csrforge {

constexpr Rows rows_for(Direction direction) {
  return direction == Direction::in ? Rows::destination : Rows::source;
}

inline bool has_one_vertex_set(const GraphProperties& graph) {
  return !graph.bipartite && graph.num_sources == graph.num_destinations;
}

/// In the narrowest type that holds any, so that gathering them misses the cache less.
Array count_degrees(const Executor& executor, const Graph& graph, Direction direction);

/// Reduces, over each row, the `degrees` of its neighbours.
Array reduce_neighbor_degrees(const Executor& executor, const Graph& graph, const Array& degrees,
                              Reduction reduction);

DegreeStatistics describe_degrees(const Executor& executor, const Array& degrees,
                                  const std::optional<Labels>& labels);

}  // namespace csrforge
