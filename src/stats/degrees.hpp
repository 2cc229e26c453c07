// Degrees and their distribution. Graphs are sound, and arrays are on the executor's device.
#pragma once

#include <optional>

#include "csrforge/stats.hpp"
#include "graph/relation.hpp"

namespace csrforge {

constexpr Rows rows_for(Direction direction) {
  return direction == Direction::in ? Rows::destination : Rows::source;
}

/// In the narrowest type that holds any, so that gathering them misses the cache less.
Array count_degrees(const Executor& executor, const Relation& graph, Direction direction);

/// Reduces, over each row, the `degrees` of its neighbours.
Array reduce_neighbor_degrees(const Executor& executor, const Relation& graph, const Array& degrees,
                              Reduction reduction);

DegreeStatistics describe_degrees(const Executor& executor, const Array& degrees,
                                  const std::optional<Labels>& labels);

}  // namespace csrforge
