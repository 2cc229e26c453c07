// A graph as the library works on it, with its values as a list of columns, and moving a graph
// between devices. Every copy waits for the stream.
#pragma once

#include <vector>

#include "csrforge/graph.hpp"
#include "table/columns.hpp"

namespace csrforge {

struct CsrTable {
  /// This holds the properties, offsets, indices and labels, and describes the attributes. It has
  /// no weights, edge ids or attributes' values.
  Graph structure;
  /// Each has a value for every entry.
  ColumnList columns{};
};

/// These two are the only link between the public Graph's fields and the columns.
CsrTable to_table(Graph graph);
Graph to_graph(CsrTable table);

/// Lists the offsets, the indices, each column's values, and the arrays of labels and categories.
std::vector<Array*> arrays_of(CsrTable& table);

/// Returns the graph itself if it is on the executor's device, and otherwise a copy there.
Graph on_device(const Executor& executor, const Graph& graph);

/// Returns the graph itself if it is in host memory, and otherwise a copy there.
Graph on_host(const Executor& executor, const Graph& graph);

/// Returns the graph on the device of `target`, copying only what is elsewhere.
Graph copy_into(const Executor& executor, const Graph& graph, const Executor& target);

}  // namespace csrforge
