// Building within a job's limits.
#include "jobs/building.hpp"

#include <utility>

#include "partition/ranged_build.hpp"
#include "prepare/preparation.hpp"

namespace csrforge {
namespace {

/// Preparing cannot go in ranges. If the GPU cannot hold the graph that they gave, the CPU takes
/// it.
Build prepare_streamed(const Workspace& workspace, const Plan& plan, StreamedBuild built) {
  const std::int64_t bytes = bytes_needed(plan, load_of(built.stream.head, built.stream.num_edges),
                                          Reach::graph, Reach::graph);
  const bool fits_device = workspace.budget().device_holds(bytes);
  if (!fits_device) workspace.budget().require_on_host(bytes, "to prepare the graph");
  const Executor& executor = fits_device ? workspace.executor() : workspace.host();
  Build build{.counts = built.counts};
  build.rows =
      on_device(executor, gather(workspace, std::exchange(built.stream, {}), workspace.host()));
  run_plan(executor, plan, build, Reach::graph);
  return build;
}

}  // namespace

Load load_of(const Relation& head, std::int64_t entries) {
  const Array& indices = head.indices;
  return {entries, bytes_per_edge({indices, indices, head.columns}), vertex_count(head)};
}

BuildCounts build_within(const Workspace& workspace, const Plan& plan, RawEdges edges,
                         const ProgressCallback& progress, JobGraph& result) {
  const auto hand_over = [&](const Build& built) {
    result = job_graph(built.rows);
    return built.counts;
  };
  if (fits_at_once(workspace, plan, edges))
    return hand_over(build_on_device(workspace.executor(), plan, std::move(edges)));
  StreamedBuild built = build_in_ranges(workspace, plan, std::move(edges), progress);
  if (plan.preparation.has_steps())
    return hand_over(prepare_streamed(workspace, plan, std::move(built)));
  result = job_graph(built.stream);
  return built.counts;
}

Relation gather(const Workspace& workspace, std::variant<Relation, GraphStream> graph,
                const Executor& host) {
  if (const auto* stream = std::get_if<GraphStream>(&graph))
    return collect(workspace.executor(), *stream, host);
  return copy_into(workspace.executor(), std::get<Relation>(graph), host);
}

}  // namespace csrforge
