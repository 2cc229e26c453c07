// The one route from sources to a graph: read, plan, and build at once or in ranges.
#pragma once

#include <variant>

#include "builder/steps.hpp"
#include "graph/stream.hpp"
#include "read/read_edges.hpp"

namespace csrforge {

/// A graph on the job's device, or a stream that may still have to be built.
using BuiltGraph = std::variant<Relation, GraphStream>;

struct JobResult {
  BuiltGraph graph;
  ConvertSummary summary{};
};

/// A stream needs the workspace for as long as it lives. The options are valid.
JobResult run_route(Workspace& workspace, Job job);

/// Checks the options, and takes the route with a caller's executor, where the graph then is.
CSRFORGE_EXPORT ReadResult build_on(const Executor& executor, const Job& job);

inline GraphStream stream_of(const BuiltGraph& graph) {
  return graph.index() == 0 ? stream_of(std::get<Relation>(graph)) : std::get<GraphStream>(graph);
}

/// Returns the graph without what a stream has yet to bring.
inline Relation& head_of(BuiltGraph& graph) {
  return graph.index() == 0 ? std::get<Relation>(graph) : std::get<GraphStream>(graph).head;
}

/// Returns the size of a built graph, with the vertices of both sides as its rows.
Load load_of(const GraphStream& graph);

/// Returns the whole graph on the host, in the memory of `host` unless it is there already.
Relation gather(const Workspace& workspace, BuiltGraph graph, const Executor& host);

/// Adds the file that `reorder_by` names, if it names one.
Paths with_order_file(Paths files, const BuildOptions& build);

}  // namespace csrforge
