// The calls that read edges and build their graph.
#include <algorithm>
#include <utility>

#include "core/stage_clock.hpp"
#include "core/trace.hpp"
#include "formats/format.hpp"
#include "graph/relation.hpp"
#include "ids/unused_ids.hpp"
#include "jobs/building.hpp"
#include "partition/ranged_build.hpp"
#include "read/read_batches.hpp"
#include "read/read_edges.hpp"
#include "read/read_options.hpp"

namespace csrforge {
namespace {

/// `read(summary)` returns the edges, and `build(plan, edges)` returns its BuildCounts.
template <class Read, class BuildEdges>
ReadSummary read_and_build(const Executor& executor, const BuildOptions& options,
                           const ProgressCallback& progress, Read read, BuildEdges build) {
  ReadSummary summary;
  RawEdges edges;
  time_stage(executor, "read", summary.timings, [&] {
    edges = read(summary);
    warn_of_unused_ids(executor, edges, options, summary.warnings);
  });
  if (progress) progress({Stage::build});
  const Plan plan = make_plan(options, edges);
  time_stage(executor, "build", summary.timings,
             [&] { add_counts(summary, plan, build(plan, std::move(edges))); });
  return summary;
}

/// This spares every other input the start of whatever reads tables.
bool may_be_table(const std::filesystem::path& input) {
  std::error_code absent;
  if (std::filesystem::is_directory(input, absent))
    return !is_stored_graph(input) && !enter_folder(input);
  if (input.extension() == ".parquet") return true;
  std::string top(4, '\0');
  if (can_be_read_again(input) && stored_bytes(input) > std::ssize(top))
    File::open_to_read(input).read_at(0, top);
  return top == "PAR1";
}

RawEdges read_tables(Workspace& workspace, const detail::TableReader& reader,
                     const ReadOptions& read, const BuildOptions& build, ReadSummary& summary) try {
  RawEdges edges =
      collect_batches(workspace.executor(), reader.next, read, build, summary, nullptr, &workspace);
  reader.complete(summary);
  return edges;
} catch (const DataError& error) {
  const std::string place = reader.place();
  if (place.empty() || std::string_view(error.what()).starts_with(place)) throw;
  throw DataError(place, error.what());
}

void warn_if_emptied(const GraphProperties& graph, ReadSummary& summary) {
  if (summary.vertices_removed > 0 && graph.num_sources + graph.num_destinations == 0)
    summary.warnings.emplace_back("no vertex is left; lower `.min_degree`");
}

template <class Read>
ReadResult read_at_once(const Executor& executor, const BuildOptions& options,
                        const ProgressCallback& progress, Read read) {
  Build built;
  ReadSummary summary =
      read_and_build(executor, options, progress, read, [&](const Plan& plan, RawEdges edges) {
        built = build_on_device(executor, plan, std::move(edges));
        return built.counts;
      });
  warn_if_emptied(built.rows.properties(), summary);
  return {to_graph(built.rows), summary};
}

}  // namespace

ReadResult read_graph(const Executor& executor, const Paths& inputs, const ReadOptions& read,
                      const BuildOptions& build, const ProgressCallback& progress) {
  const TraceRange trace;
  require_valid(inputs, read, build);
  return read_at_once(executor, build, progress, [&](ReadSummary& summary) {
    return read_edges(executor, {inputs, read, build, progress}, summary);
  });
}

ReadResult read_batches(const Executor& executor, const BatchReader& next, const ReadOptions& read,
                        const BuildOptions& build, const ProgressCallback& progress) {
  const TraceRange trace;
  require_valid(read, build);
  return read_at_once(executor, build, progress, [&](ReadSummary& summary) {
    return collect_batches(executor, next, read, build, summary);
  });
}

JobGraph read_within(Workspace& workspace, const detail::Tables& tables, const Paths& inputs,
                     const ReadOptions& read, const BuildOptions& build,
                     const ProgressCallback& progress) {
  const Executor& executor = workspace.executor();
  const Shape declared = build.vertices.value_or(Shape{});
  const std::int64_t rows = build.rows == Rows::source ? declared.sources : declared.destinations;
  // Too many for the device can only be built in ranges, which is known before anything is read.
  if (static_cast<std::size_t>(rows) >
      workspace.budget().device()->limit() / sizeof(std::int32_t)) {
    require_row_count(rows);
    workspace.budget().require({.kept_rows = rows});
  }
  JobGraph result;
  const auto read_all = [&](ReadSummary& summary) {
    const bool may_be_tables = tables.open && std::ranges::any_of(inputs, may_be_table);
    const std::optional<detail::TableReader> reader = may_be_tables ? tables.open() : std::nullopt;
    RawEdges edges = reader ? read_tables(workspace, *reader, read, build, summary)
                            : read_edges(executor,
                                         {.inputs = inputs,
                                          .options = read,
                                          .build = build,
                                          .progress = progress,
                                          .workspace = &workspace},
                                         summary);
    // The search for unused ids reads the spilled edges where they lie.
    if (edges.spilled > 0) workspace.mappings().start_watching();
    return edges;
  };
  const auto build_all = [&](const Plan& plan, RawEdges edges) {
    return build_within(workspace, plan, std::move(edges), progress, result);
  };
  const ReadSummary summary = read_and_build(executor, build, progress, read_all, build_all);
  static_cast<ReadSummary&>(result.summary) = summary;
  warn_if_emptied(result.summary.graph, result.summary);
  return result;
}

ReadResult read_to_host(const Paths& inputs, const ReadOptions& read, const BuildOptions& build,
                        const Resources& resources, const ProgressCallback& progress) {
  const TraceRange trace;
  require_valid(inputs, read, build);
  Graph graph;
  const auto job = [&](Workspace& workspace, const ProgressCallback& report) {
    JobGraph result = read_within(workspace, {}, inputs, read, build, report);
    graph = to_graph(gather(workspace, std::move(result.graph), workspace.host()));
    return result.summary;
  };
  const ReadSummary summary = run_job(inputs, read, resources, progress, job);
  return {graph, summary};
}

}  // namespace csrforge
