// Reading and building within a job's limits.
#include "jobs/route.hpp"

#include <utility>

#include "core/stage_clock.hpp"
#include "ids/vertex_count.hpp"
#include "jobs/inheritance.hpp"
#include "options/options.hpp"
#include "partition/ranged_build.hpp"
#include "read/record.hpp"

namespace csrforge {
namespace {

/// Rows that are too many for the device can only be built in ranges, which is known before
/// anything is read.
void require_room_for_rows(const Budget& budget, const BuildOptions& options) {
  const Shape declared = options.vertices.value_or(Shape{});
  const std::int64_t rows = options.rows == Rows::source ? declared.sources : declared.destinations;
  if (static_cast<std::size_t>(rows) <= budget.device()->limit() / sizeof(std::int32_t)) return;
  require_row_count(rows);
  budget.require({.kept_rows = rows});
}

/// Preparing cannot go in ranges. If the GPU cannot hold the graph that they gave, the CPU takes
/// it.
Build prepare_streamed(const Workspace& workspace, const Plan& plan, StreamedBuild built) {
  const std::int64_t bytes = bytes_needed(plan, load_of(built.stream), Reach::graph, Reach::graph);
  const bool fits_device = workspace.budget().device_holds(bytes);
  if (!fits_device) workspace.budget().require_on_host(bytes, "to prepare the graph");
  const Executor& executor = fits_device ? workspace.executor() : workspace.host();
  Build build{.counts = built.counts};
  build.rows =
      on_device(executor, gather(workspace, std::exchange(built.stream, {}), workspace.host()));
  run_plan(executor, plan, build, Reach::graph);
  return build;
}

Build build_at_once(const Executor& executor, const Plan& plan, RawEdges edges) {
  // Unchecked edges are a program's own, so holding them here costs no memory.
  const EdgeTable unchecked = edges.is_unchecked ? edges.batches.front() : EdgeTable{};
  const auto [vertices, base] = std::pair(edges.declared.vertices, edges.declared.base);
  try {
    return build_on_device(executor, plan, std::move(edges));
  } catch (const IdOutOfRange&) {
    check_ids(executor, unchecked, vertices, 0, base);
    throw;
  }
}

std::pair<BuiltGraph, BuildCounts> build_within(const Workspace& workspace, const Plan& plan,
                                                RawEdges edges, const ProgressCallback& progress) {
  if (fits_at_once(workspace, plan, edges)) {
    Build built = build_at_once(workspace.executor(), plan, std::move(edges));
    return {std::move(built.rows), built.counts};
  }
  StreamedBuild built = build_in_ranges(workspace, plan, std::move(edges), progress);
  if (!plan.preparation.has_steps()) return {built.stream, built.counts};
  const Build prepared = prepare_streamed(workspace, plan, std::move(built));
  return {prepared.rows, prepared.counts};
}

/// An export that joins other inputs is first built by itself, with its edges in their order.
// NOLINTNEXTLINE(misc-no-recursion): that job has one input, and so opens none in this way.
Relation open_export(Workspace& workspace, const std::filesystem::path& path) {
  const Job own{
      .build = {.rows = Rows::source, .order = Order::input, .duplicates = Duplicates::keep},
      .times_stages = false,
      .inputs = {path}};
  Relation graph = gather(workspace, run_route(workspace, own).graph, workspace.paged());
  graph.options.clear();
  return graph;
}

/// Says whether an input declares its vertices in a way that the others do not.
bool is_odd_one_out(const std::filesystem::path& input, const Paths& inputs) {
  const auto extension = [](const std::filesystem::path& path) {
    return extension_of(without_compression(path));
  };
  return extension(input) == kMatrixMarket.extensions[0] &&
         std::ranges::any_of(inputs, [&](const std::filesystem::path& other) {
           return extension(other) != extension(input);
         });
}

/// Turns the job's inputs into sources, and returns the place of the first stored graph among them.
std::optional<std::size_t> open_inputs(Workspace& workspace, Job& job) {
  const bool joins = job.inputs.size() > 1 || job.read.has_labels();
  std::optional<std::size_t> first_stored;
  FolderListings listings;
  for (const std::filesystem::path& path : job.inputs) {
    const bool may_be_stored = job.inputs.size() > 1 ||
                               job.read.input_format == InputFormat::automatic ||
                               job.read.input_format == InputFormat::csr;
    if (may_be_stored && !job.read.member && is_stored_graph(path)) {
      if (!first_stored) first_stored = job.sources.size();
      job.sources.push_back(graph_source(load_stored(workspace, path), path));
      continue;
    }
    const std::optional<Export> found = find_export(path, listings, joins);
    const bool is_plain_table =
        found && found->is_table && (reinterprets_table(job.read) || (!found->manifest && joins));
    if (joins && (found ? !is_plain_table : !job.read.base && is_odd_one_out(path, job.inputs))) {
      job.sources.push_back(graph_source(open_export(workspace, path), path));
      continue;
    }
    if (found) verify_export(*found, workspace.executor().threads());
    if (found && job.inputs.size() > 1 && found->manifest && found->manifest->is_guarded)
      throw DataError(path,
                      "its names are guarded, and with these options for its columns it must be "
                      "read by itself");
    if (job.inputs.size() == 1) job.exported = found;
    job.sources.push_back({path});
  }
  return first_stored;
}

/// Returns the record of the graph that the job will build.
OptionRecord start_job(Workspace& workspace, Job& job) {
  const std::optional<std::size_t> stored =
      job.inputs.empty() ? std::optional<std::size_t>(0) : open_inputs(workspace, job);
  const Source* const heir =
      stored && job.sources.at(*stored).graph ? &job.sources[*stored] : nullptr;
  if (heir == nullptr && job.build.where == kNoTests) job.build.where.clear();
  OptionRecord record =
      heir != nullptr && heir->graph
          ? inherit(workspace.executor(), *heir->graph, heir->path, job.sources.size() > 1, job)
          : record_of(job.read, job.build);
  if (!job.inputs.empty())
    job.sources = with_tables(job.sources, request_of(workspace.paged(), job));
  return record;
}

}  // namespace

// NOLINTNEXTLINE(misc-no-recursion)
JobResult run_route(Workspace& workspace, Job job) {
  const Executor& executor = workspace.executor();
  require_room_for_rows(workspace.budget(), job.build);
  ConvertSummary summary;
  const auto stage = [&](const char* name, const auto& work) {
    job.times_stages ? time_stage(executor, name, summary.timings, work) : work();
  };
  RawEdges edges;
  OptionRecord record;
  stage("read", [&] {
    record = start_job(workspace, job);
    edges = read_edges(workspace, job, summary);
    // Counting the ids reads the spilled edges where they lie.
    if (edges.spilled > 0) workspace.mappings().start_watching();
    settle_vertices(executor, edges, job.build, job.counts_only_used_ids);
  });
  if (job.progress) job.progress({Stage::build});
  const Plan plan = make_plan(job.build, edges);
  complete_record(record, job.build, edges.declared, summary.edges_read);
  if (edges.next_edge_id > 0) record[kNextEdgeId] = {std::to_string(edges.next_edge_id)};
  job.sources.clear();
  std::pair<BuiltGraph, BuildCounts> built;
  stage("build", [&] { built = build_within(workspace, plan, std::move(edges), job.progress); });
  auto* const stream = std::get_if<GraphStream>(&built.first);
  Relation& head = stream != nullptr ? stream->head : std::get<Relation>(built.first);
  head.options = std::move(record);
  summary.graph = head.properties();
  add_counts(summary, built.second, summary.graph);
  summary.num_edges = stream != nullptr ? stream->num_edges : head.num_edges();
  if (summary.vertices_removed > 0 && vertex_count(head) == 0)
    summary.warnings.emplace_back("no vertex is left; lower `.min_degree`");
  return {std::move(built.first), std::move(summary)};
}

ReadResult build_on(const Executor& executor, const Job& job) {
  require_valid(job.read, job.build);
  Workspace workspace(executor);
  JobResult result = run_route(workspace, job);
  return {to_graph(std::get<Relation>(result.graph)), std::move(result.summary)};
}

Load load_of(const GraphStream& graph) {
  const Relation& head = graph.head;
  return {graph.num_edges, bytes_per_edge({head.indices, head.indices, head.columns}),
          vertex_count(head)};
}

Relation gather(const Workspace& workspace, BuiltGraph graph, const Executor& host) {
  if (const auto* stream = std::get_if<GraphStream>(&graph))
    return collect(workspace.executor(), *stream, host);
  return copy_into(workspace.executor(), std::get<Relation>(graph), host);
}

}  // namespace csrforge
