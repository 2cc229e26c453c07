// Checking a graph that may not have come from the builder. Each function waits for the stream.
#pragma once

#include <optional>
#include <string>

#include "core/export.hpp"
#include "graph/relation.hpp"

namespace csrforge {

/// Says what is wrong with the arrays' sizes and types, if anything. It reads no element.
std::optional<std::string> layout_fault(const Relation& graph);

/// Also finds the first offset, index or edge id that is out of range. The graph is on the
/// executor's device.
std::optional<std::string> range_fault(const Executor& executor, const Relation& graph);

/// The same two checks for a set of vertices. The second needs a sound layout.
std::optional<std::string> layout_fault(const VertexSet& set);
std::optional<std::string> range_fault(const Executor& executor, const VertexSet& set);

/// Also finds the first row that is not in the order claimed.
std::optional<std::string> structure_fault(const Executor& executor, const Relation& graph);

/// Says whether every entry has a reverse of the same weight, whatever the graph claims.
bool is_symmetric(const Executor& executor, const Relation& graph);

/// Returns a program's graph on the executor's device, or throws a DataError for any `range_fault`.
Relation checked_on_device(const Executor& executor, const Graph& graph);

/// Returns the graph without the guarantees that its arrays no longer keep, or throws DataError if
/// they are no graph at all. The result is on the executor's device.
CSRFORGE_EXPORT Graph recheck(const Executor& executor, const Graph& given);

}  // namespace csrforge
