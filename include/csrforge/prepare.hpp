// The parts of preparing a graph, by themselves.
//
// A vertex's neighbours here are distinct, lie in either direction, and never include itself. A
// bipartite or rectangular graph has its sources as the first vertices, and its destinations behind
// them. The graph is on the host or on the executor's device, where the results are. They are the
// same on every device, and each call waits for the stream.
#pragma once

#include "csrforge/graph.hpp"

#pragma GCC visibility push(default)
namespace csrforge {

/// Keeps some vertices, in their order, and all the entries between them. `vertices` is a mask of
/// uint8 with a value for each vertex, or else a list of integers. The result's labels are the
/// input's own ids or names.
Graph subgraph(const Executor& executor, const Graph& graph, ArrayView vertices);

/// Returns the lowest vertex of each vertex's component, as int32 where that fits and else int64.
Array components(const Executor& executor, const Graph& graph);

/// Returns the largest K for which each vertex is in the K-core, in the same type.
Array core_numbers(const Executor& executor, const Graph& graph);

/// Returns how many triangles each vertex is a corner of, as int64.
Array triangles(const Executor& executor, const Graph& graph);

}  // namespace csrforge
#pragma GCC visibility pop
