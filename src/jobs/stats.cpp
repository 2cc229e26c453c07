// The job that reads files and measures their graph.
#include <fmt/format.h>

#include <deque>

#include "bytes/patterns.hpp"
#include "core/stage_clock.hpp"
#include "core/trace.hpp"
#include "core/transfer.hpp"
#include "jobs/job.hpp"
#include "options/options.hpp"
#include "partition/ranged_build.hpp"
#include "prepare/structure.hpp"
#include "read/read_edges.hpp"
#include "stats/figures.hpp"
#include "write/reports.hpp"

namespace csrforge {
namespace {

namespace fs = std::filesystem;

void require_valid_outputs(const Paths& inputs, const StatsOptions& options) {
  for (const std::optional<fs::path>& output : {options.per_vertex, options.plot}) {
    if (output == "-" || output == "")
      throw UsageError("`.per_vertex` and `.plot` take the name of a file");
    if (output) require_valid_output(inputs, options.read, *output);
  }
  if (options.per_vertex) vertex_table_format(*options.per_vertex);
  if (options.plot && extension_of(*options.plot) != ".svg")
    throw UsageError("`.plot` writes SVG, so its file must end in .svg");
  if (options.plot && options.per_vertex &&
      fs::weakly_canonical(fs::absolute(*options.plot)) ==
          fs::weakly_canonical(fs::absolute(*options.per_vertex))) {
    throw UsageError("`.per_vertex` and `.plot` name the same file");
  }
}

/// The results end in the memory of `host`.
VertexSide measure_side(const Executor& executor, const Relation& graph, Direction direction,
                        const Executor& host) {
  VertexStatistics statistics = vertex_statistics(executor, graph, direction);
  const auto to_host = [&](Array& array) { array = copy_into(executor, array, host); };
  to_host(statistics.degree);
  to_host(statistics.unique_neighbors);
  if (statistics.strength) to_host(*statistics.strength);
  if (std::optional<NeighborDegrees>& neighbors = statistics.neighbor_degree) {
    for (Array* array : {&neighbors->mean, &neighbors->min, &neighbors->max}) to_host(*array);
  }
  const VertexSet set =
      map_arrays(*graph.ends.at(direction == Direction::in ? 1 : 0),
                 [&](const Array& array) { return copy_into(executor, array, host); });
  return {statistics, set.labels, set.base, set.columns};
}

struct Figures {
  GraphStatistics statistics;
  VertexTable table;
};

void require_room_for_structure(const Budget& budget, const GraphStream& graph) {
  budget.require_on_host(bytes_for_structure(graph.head, load_of(graph)),
                         "to find the graph's structure");
}

Figures measure(const Workspace& workspace, BuiltGraph source, const StatsOptions& options) {
  const auto measure_on = [&](const Executor& executor, const Relation& graph) {
    const bool is_paged = !graph.device().is_cuda();
    const auto within_limit = [&](EdgeTable edges, Shape vertices) {
      return assemble_within(workspace, std::move(edges), vertices, Rows::destination);
    };
    Figures figures{is_paged ? graph_statistics(executor, graph, within_limit)
                             : graph_statistics(executor, graph)};
    if (options.structure) {
      // Finding the structure reads at random, so its arrays must be in memory.
      const Structure structure = find_structure(is_paged ? workspace.host() : executor, graph);
      figures.statistics.structure = structure.figures;
      for (const Array& array : {structure.components, structure.cores, structure.triangles}) {
        if (options.per_vertex)
          figures.table.structure.push_back(copy_into(executor, array, workspace.paged()));
      }
    }
    if (!options.per_vertex) return figures;
    const auto side = [&](Direction direction) {
      const bool turns = is_paged && graph.rows != rows_for(direction);
      return measure_side(executor, turns ? transpose_within(workspace, graph) : graph, direction,
                          workspace.paged());
    };
    figures.table = {side(Direction::in), side(Direction::out), graph.has_one_vertex_set(),
                     options.exact_labels, figures.table.structure};
    return figures;
  };
  const auto on_host = [&] {
    if (options.structure) require_room_for_structure(workspace.budget(), stream_of(source));
    const Relation graph = gather(workspace, std::exchange(source, {}), workspace.paged());
    return measure_on(workspace.paged(), graph);
  };
  const Relation* const whole = std::get_if<Relation>(&source);
  if (whole == nullptr || !whole->device().is_cuda()) return on_host();
  try {
    return measure_on(workspace.strict(), *whole);
  } catch (const ResourceError&) {
    // Measuring takes more memory than building did.
    return on_host();
  }
}

std::string name_of_inputs(const Paths& inputs) {
  const std::string first =
      inputs.front() == "-" ? "standard input" : inputs.front().filename().string();
  return inputs.size() == 1 ? first : fmt::format("{} and {} more", first, inputs.size() - 1);
}

}  // namespace

StatsSummary stats(const Paths& inputs, const StatsOptions& options,
                   const ProgressCallback& progress) {
  const TraceRange trace;
  const Paths files = expand_patterns(inputs);
  require_valid(files, options.read, options.build);
  require_valid_outputs(with_order_file(files, options.build), options);
  // No figure depends on the layout, so the cheapest is built.
  BuildOptions build = options.build;
  build.order = Order::sorted;
  build.order_by.reset();
  build.edge_ids = false;
  GraphStatistics statistics;
  const auto work = [&](Workspace& workspace, Job job) {
    const Executor& executor = workspace.executor();
    job.counts_only_used_ids = true;
    JobResult result = run_route(workspace, job);
    ConvertSummary& summary = result.summary;
    if (progress) progress({Stage::measure});
    Figures figures;
    time_stage(executor, "measure", summary.timings,
               [&] { figures = measure(workspace, std::move(result.graph), options); });
    statistics = figures.statistics;
    time_stage(executor, "write", summary.timings, [&] {
      std::deque<Output> outputs;
      const auto open = [&](const fs::path& path) -> Output& {
        return outputs.emplace_back(
            path, Output::Options{executor.threads(), compression_of(path), progress});
      };
      if (options.per_vertex)
        write_vertex_table(workspace.paged(), open(*options.per_vertex), figures.table,
                           vertex_table_format(*options.per_vertex));
      if (options.plot) open(*options.plot).write(degree_plot(statistics, name_of_inputs(files)));
      commit_together(outputs);
    });
    return summary;
  };
  const ConvertSummary summary =
      run_job(files, {options.read, build, {}, options.resources}, progress, work);
  return {summary, statistics};
}

}  // namespace csrforge
