#include <utility>

#include "build/pipeline.hpp"
#include "core/stage_clock.hpp"
#include "csrforge/read.hpp"
#include "io/read_edges.hpp"

namespace csrforge {

ReadResult read_graph(const Executor& executor, const std::vector<std::filesystem::path>& inputs,
                      const ReadOptions& read, const BuildOptions& build,
                      const ProgressCallback& progress) {
  require_valid(inputs, read, build);
  ReadSummary summary;
  RawEdges edges;
  time_stage(executor, "read", summary.timings,
             [&] { edges = read_edges(executor, {inputs, read, build, progress}, summary); });
  const bool renumbering_was_asked =
      build.ids == Ids::compact || edges.known_ids || edges.labels[0] || edges.labels[1];

  if (progress) progress({Stage::build});
  Built built;
  time_stage(executor, "build", summary.timings,
             [&] { built = make_checked_graph(executor, std::move(edges), build); });
  summary.ids = built.ids;
  summary.self_loops_dropped = built.self_loops_dropped;
  summary.duplicates_merged = built.duplicates_merged;
  if (built.ids == Ids::compact && !renumbering_was_asked) {
    summary.warnings.emplace_back(
        "the ids are sparse or negative, so the vertices were renumbered and the ids stored as "
        "labels; "
        "pass --ids compact to confirm, or --ids keep");
  }
  return {built.graph, summary};
}

}  // namespace csrforge
