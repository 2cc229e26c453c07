// Reading a graph that may not have come from the builder. All wait for the stream.
#pragma once

#include <optional>
#include <string>

#include "build/edges.hpp"
#include "csrforge/graph.hpp"

namespace csrforge {

/// The graph itself if it is on the executor's device, else a copy there.
Graph on_device(const Executor& executor, const Graph& graph);

/// The same for host memory.
Graph on_host(const Executor& executor, const Graph& graph);

/// What is wrong with the arrays' sizes and types, if anything. Reads no element.
std::optional<std::string> layout_fault(const Graph& graph);

/// That, or the first offset, index or edge id that is out of range. The graph is on the executor's
/// device.
std::optional<std::string> range_fault(const Executor& executor, const Graph& graph);

/// That, or the first row that is not in the order claimed. Graph and executor are on the CPU.
std::optional<std::string> structure_fault(const Executor& executor, const Graph& graph);

/// The row of every entry of a sound graph on the executor's device. Does not wait.
Array expand_rows(const Executor& executor, const Graph& graph);

/// Its entries as edges, which share its arrays. Does not wait.
EdgeArrays edges_of(const Executor& executor, const Graph& graph);

}  // namespace csrforge
