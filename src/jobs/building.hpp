// Reading and building, at once where that fits and in ranges where it does not.
#pragma once

#include <variant>

#include "builder/steps.hpp"
#include "csrforge/detail/tables.hpp"
#include "graph/stream.hpp"
#include "jobs/job.hpp"

namespace csrforge {

struct JobGraph {
  /// The graph is on the job's device, or is a stream that may still have to be built.
  std::variant<Relation, GraphStream> graph;
  ConvertSummary summary;
};

inline JobGraph job_graph(const Relation& graph) {
  return {graph, {{}, graph.properties(), graph.num_edges()}};
}
inline JobGraph job_graph(const GraphStream& stream) {
  return {stream, {{}, stream.head.properties(), stream.num_edges}};
}

inline GraphStream stream_of(const std::variant<Relation, GraphStream>& graph) {
  return graph.index() == 0 ? stream_of(std::get<Relation>(graph)) : std::get<GraphStream>(graph);
}

/// Returns the size of a built graph, with the vertices of both sides as its rows.
Load load_of(const Relation& head, std::int64_t entries);

BuildCounts build_within(const Workspace& workspace, const Plan& plan, RawEdges edges,
                         const ProgressCallback& progress, JobGraph& result);

JobGraph read_within(Workspace& workspace, const detail::Tables& tables, const Paths& inputs,
                     const ReadOptions& read, const BuildOptions& build,
                     const ProgressCallback& progress);

/// Returns the whole graph on the host, in the memory of `host` unless it is there already.
Relation gather(const Workspace& workspace, std::variant<Relation, GraphStream> graph,
                const Executor& host);

}  // namespace csrforge
