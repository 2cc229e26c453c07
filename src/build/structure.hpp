// Reading a graph that may not have come from the builder. All wait for the stream.
#pragma once

#include <optional>
#include <string>

#include "build/edges.hpp"
#include "csrforge/graph.hpp"
#include "primitives/segmented_reduce.hpp"

namespace csrforge {

inline Segments rows_of(const Graph& graph) {
  return {graph.offsets, graph.num_rows(), graph.num_edges()};
}

/// The graph itself if it is on the executor's device, else a copy there.
Graph on_device(const Executor& executor, const Graph& graph);

/// The same for host memory.
Graph on_host(const Executor& executor, const Graph& graph);

/// As for one array.
Graph copy_into(const Executor& executor, const Graph& graph, const Executor& target);

/// What is wrong with the arrays' sizes and types, if anything. Reads no element.
std::optional<std::string> layout_fault(const Graph& graph);

/// That, or the first offset, index or edge id that is out of range. The graph is on the executor's
/// device.
std::optional<std::string> range_fault(const Executor& executor, const Graph& graph);

/// That, or the first row that is not in the order claimed. Graph and executor are on the CPU.
std::optional<std::string> structure_fault(const Executor& executor, const Graph& graph);

/// `on_device`, and a DataError for any `range_fault`.
Graph checked_on_device(const Executor& executor, const Graph& graph);

/// The row of every entry of a sound graph on the executor's device.
Array expand_rows(const Executor& executor, const Graph& graph);

Declaration declaration_of(const Graph& graph);

/// Its entries as edges, which share its arrays.
EdgeArrays edges_of(const Executor& executor, const Graph& graph);

constexpr Rows opposite(Rows rows) {
  return rows == Rows::source ? Rows::destination : Rows::source;
}

/// The same sound graph built anew, with sorted rows that go by `rows`.
Graph regroup(const Executor& executor, const Graph& graph, Rows rows,
              IndexWidth index_width = IndexWidth::automatic);

}  // namespace csrforge
