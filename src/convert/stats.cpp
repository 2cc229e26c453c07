#include <fmt/core.h>

#include <deque>

#include "convert/job.hpp"
#include "core/stage_clock.hpp"
#include "core/transfer.hpp"
#include "io/read_edges.hpp"
#include "io/write/degree_plot.hpp"
#include "io/write/target.hpp"
#include "io/write/vertex_table.hpp"
#include "stats/degrees.hpp"

namespace csrforge {
namespace {

namespace fs = std::filesystem;

void require_valid_outputs(const Paths& inputs, const StatsOptions& options) {
  for (const std::optional<fs::path>& output : {options.per_vertex, options.plot}) {
    if (output == "-" || output == "")
      throw UsageError("--per-vertex and --plot take the name of a file");
    if (output) require_valid_output(inputs, options.read, *output);
  }
  if (options.plot && extension_of(*options.plot) != ".svg")
    throw UsageError("--plot writes SVG, so its file must end in .svg");
  if (options.plot && options.per_vertex &&
      fs::weakly_canonical(fs::absolute(*options.plot)) ==
          fs::weakly_canonical(fs::absolute(*options.per_vertex))) {
    throw UsageError("--per-vertex and --plot name the same file");
  }
}

VertexSide measure_side(const Executor& executor, const Graph& graph, Direction direction) {
  VertexStatistics statistics = vertex_statistics(executor, graph, direction);
  const auto to_host = [&](Array& array) { array = on_host(executor, array); };
  to_host(statistics.degree);
  to_host(statistics.unique_neighbors);
  if (statistics.strength) to_host(*statistics.strength);
  if (std::optional<NeighborDegrees>& neighbors = statistics.neighbor_degree) {
    for (Array* array : {&neighbors->mean, &neighbors->min, &neighbors->max}) to_host(*array);
  }
  std::optional<Labels> labels =
      direction == Direction::in ? graph.destination_labels : graph.source_labels;
  if (labels) to_host(labels->values);
  if (labels && labels->name_offsets) to_host(*labels->name_offsets);
  return {statistics, labels};
}

std::string name_of_inputs(const Paths& inputs) {
  const std::string first =
      inputs.front() == "-" ? "standard input" : inputs.front().filename().string();
  return inputs.size() == 1 ? first : fmt::format("{} and {} more", first, inputs.size() - 1);
}

}  // namespace

StatsSummary stats(const Paths& inputs, const StatsOptions& options,
                   const ProgressCallback& progress) {
  require_valid(inputs, options.read, options.build);
  require_valid_outputs(inputs, options);
  // No figure depends on the layout, so the cheapest is built.
  BuildOptions build = options.build;
  build.order = Order::sorted;
  build.edge_ids = false;
  GraphStatistics statistics;
  const auto job = [&](const Executor& executor, const ProgressCallback& report) {
    const ReadResult result = read_graph(executor, inputs, options.read, build, report);
    const Graph& graph = result.graph;
    ConvertSummary summary{result.summary, graph, graph.num_edges()};
    if (report) report({Stage::measure});
    VertexTable table;
    time_stage(executor, "measure", summary.timings, [&] {
      statistics = graph_statistics(executor, graph);
      if (!options.per_vertex) return;
      table = {measure_side(executor, graph, Direction::in),
               measure_side(executor, graph, Direction::out), has_one_vertex_set(graph),
               options.exact_labels};
    });
    time_stage(executor, "write", summary.timings, [&] {
      std::deque<Output> outputs;
      const auto open = [&](const fs::path& path) -> Output& {
        return outputs.emplace_back(
            path, Output::Options{executor.threads(), compression_of(path), report});
      };
      if (options.per_vertex) write_vertex_table(open(*options.per_vertex), table);
      if (options.plot) open(*options.plot).write(degree_plot(statistics, name_of_inputs(inputs)));
      commit_together(outputs);
    });
    return summary;
  };
  const ConvertSummary summary = run_job(inputs, options.resources, progress, job);
  return {summary, statistics};
}

}  // namespace csrforge
