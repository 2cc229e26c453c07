// A graph seen as its rows, and as edges in coordinate (COO) form. Each function takes a valid
// graph on the executor's device, and waits for the stream.
#pragma once

#include "csrforge/build.hpp"
#include "graph/edge_table.hpp"
#include "graph/relation.hpp"
#include "primitives/segmented_reduce.hpp"

namespace csrforge {

inline Segments rows_of(const Relation& graph) {
  return {graph.offsets, graph.num_rows(), graph.num_edges()};
}

/// Returns the row of every entry.
Array expand_rows(const Executor& executor, const Relation& graph);

/// Returns the entries as edges, which share the graph's arrays.
EdgeTable edges_of(const Executor& executor, const Relation& graph);

constexpr Rows opposite(Rows rows) {
  return rows == Rows::source ? Rows::destination : Rows::source;
}

/// Gives rows that were built from the entries of `graph` its vertices and other properties. They
/// are sorted, unless they say that they ascend by an attribute.
Relation as_regrouped(Relation regrouped, const Relation& graph);

/// Builds the same graph anew, with sorted rows that go by `rows`.
Relation regroup(const Executor& executor, const Relation& graph, Rows rows,
                 IndexWidth index_width = IndexWidth::automatic);

Relation transpose(const Executor& executor, const Relation& graph,
                   IndexWidth index_width = IndexWidth::automatic);

}  // namespace csrforge
