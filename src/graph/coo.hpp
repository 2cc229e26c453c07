// A graph seen as its rows, and as edges in coordinate (COO) form. Each function takes a valid
// graph on the executor's device, and waits for the stream.
#pragma once

#include "csrforge/build.hpp"
#include "graph/csr_table.hpp"
#include "graph/edge_table.hpp"
#include "primitives/segmented_reduce.hpp"

namespace csrforge {

inline Segments rows_of(const Graph& graph) {
  return {graph.offsets, graph.num_rows(), graph.num_edges()};
}

/// Returns the row of every entry.
Array expand_rows(const Executor& executor, const Graph& graph);

/// Returns the entries as edges, which share the graph's arrays.
EdgeTable edges_of(const Executor& executor, const CsrTable& table);

constexpr Rows opposite(Rows rows) {
  return rows == Rows::source ? Rows::destination : Rows::source;
}

/// Gives rows that were built from the entries of `graph` its labels and other properties. They
/// are sorted, unless they say that they ascend by an attribute.
CsrTable as_regrouped(CsrTable table, const Graph& graph);

/// Builds the same graph anew, with sorted rows that go by `rows`.
CsrTable regroup(const Executor& executor, const CsrTable& table, Rows rows,
                 IndexWidth index_width = IndexWidth::automatic);

}  // namespace csrforge
