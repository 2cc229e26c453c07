// The figures of a sound graph, whose arrays are on the executor's device.
#pragma once

#include <functional>
#include <optional>

#include "csrforge/stats.hpp"
#include "graph/assemble.hpp"
#include "graph/edge_table.hpp"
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

/// The weights are on the executor's device, and their order does not matter. Returns nothing if
/// there are none or they are complex.
std::optional<WeightStatistics> describe_weights(const Executor& executor, const Array& weights);

/// A job's own way to sort edges into rows, on the device that they are on.
using Assembler = std::function<Relation(EdgeTable edges, Shape vertices)>;

GraphStatistics graph_statistics(const Executor& executor, const Relation& graph,
                                 const Assembler& assembler = {});
VertexStatistics vertex_statistics(const Executor& executor, Relation local, Direction direction);

}  // namespace csrforge
