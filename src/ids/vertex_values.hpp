// Vertex attributes find their vertices by label once a graph is built, so no step has to move
// them.
#pragma once

#include <array>
#include <vector>

#include "graph/relation.hpp"

namespace csrforge {

/// Sets whose columns are meant for the sources and for the destinations. One set of vertices
/// stands in both lists. Where two have a value for one vertex, the later counts.
using VertexValues = std::array<std::vector<VertexSet>, 2>;

/// Adds those of the graph's sets that have columns.
void add_values(VertexValues& values, const Relation& graph);
void add_values(VertexValues& values, const VertexValues& later);

/// Returns the tables' columns for these vertices, with missing values where no table has one.
/// Everything is in host memory.
ColumnList columns_for(const Executor& host, const VertexSet& vertices,
                       const std::vector<VertexSet>& tables);

/// Gives a graph that is on the host or the executor's device those columns.
void attach_values(const Executor& executor, const Executor& host, const VertexValues& values,
                   Relation& graph);

}  // namespace csrforge
