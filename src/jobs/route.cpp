// Reading and building within a job's limits.
#include "jobs/route.hpp"

#include <utility>

#include "core/parallel.hpp"
#include "core/stage_clock.hpp"
#include "core/transfer.hpp"
#include "formats/parquet/folders.hpp"
#include "ids/numbering.hpp"
#include "ids/vertex_count.hpp"
#include "jobs/inheritance.hpp"
#include "jobs/typed_route.hpp"
#include "jobs/vertex_order.hpp"
#include "options/options.hpp"
#include "options/schema.hpp"
#include "partition/ranged_build.hpp"
#include "read/record.hpp"
#include "read/vertex_table.hpp"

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

/// Numbers the edges once for two builds, and returns the way taken. Edges that do not fit are
/// spilled once instead, and each build numbers them.
std::optional<Ids> share_edges(const Workspace& workspace, const Plan& plan, RawEdges& edges) {
  if (!fits_at_once(workspace, plan, edges)) {
    spill_all(workspace, edges);
    return std::nullopt;
  }
  const Ids way = number_vertices(workspace.executor(), edges, plan.numbering);
  edges.is_numbered = true;
  edges.names.reset();
  edges.known_ids = {};
  return way;
}

BuildOptions turned(BuildOptions build) {
  build.rows = opposite(build.rows.value_or(Rows::destination));
  if (!build.order_by) build.order = Order::sorted;
  return build;
}

/// An export that joins other inputs is first built by itself, with its edges in their order.
// NOLINTBEGIN(misc-no-recursion): such a job has one input, and so opens none in this way.
Relation open_export(Workspace& workspace, const std::filesystem::path& path,
                     const ReadOptions& read = {}) {
  const Job own{
      .read = read,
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

/// Says whether the input is GraphML or the like, whose vertices are its own.
bool is_document(const std::filesystem::path& path) {
  const std::string extension = extension_of(without_compression(path));
  return std::ranges::any_of(formats(), [&](const Format* format) {
    return format->is_document && !format->shares_extension && format->extensions[0] == extension;
  });
}

/// Returns the graph of an input that csrforge stored, or the relation that the job picks from a
/// typed one.
std::optional<Relation> open_built(Workspace& workspace, const Job& job,
                                   const std::filesystem::path& path, bool may_be_stored) {
  const bool is_alone = job.inputs.size() + job.sources.size() == 1;
  if (job.read.member || job.sets ||
      (is_alone && job.read.input_format != InputFormat::automatic &&
       job.read.input_format != InputFormat::csr))
    return std::nullopt;
  if (const std::optional<TypedJob> typed =
          job.inputs.size() == 1 || job.read.edge_type ? typed_job_of({path}) : std::nullopt)
    return one_relation(workspace, *typed, path, job.read.edge_type);
  if (is_schema(path))
    throw UsageError("a schema is read by itself, unless `.edge_type` picks one of its relations");
  return may_be_stored && is_stored_graph(path) ? std::optional(load_stored(workspace, path))
                                                : std::nullopt;
}

/// Marks, among many inputs, the files that are neither stored graphs nor Parquet. Opening them in
/// turn for that would take as long as reading them does.
std::vector<char> find_ordinary(const Executor& host, const Paths& inputs) {
  std::vector<char> marks(inputs.size());
  if (std::ssize(inputs) <= host.threads()) return marks;
  parallel_tasks_failing_in_order(host.threads(), std::ssize(inputs), [&](std::int64_t at) {
    const std::filesystem::path& path = inputs[at];
    marks[at] = can_be_read_again(path) && !is_stored_graph(path) && !is_parquet(path) ? 1 : 0;
  });
  return marks;
}

/// Turns the job's inputs into sources, and returns the place of the first stored graph among them.
std::optional<std::size_t> open_inputs(Workspace& workspace, Job& job) {
  const bool joins = job.inputs.size() > 1 || job.has_labels();
  std::optional<std::size_t> first_stored =
      job.sources.empty() ? std::nullopt : std::optional<std::size_t>(0);
  if (job.read.edge_type && std::ranges::none_of(job.inputs, [](const std::filesystem::path& path) {
        return typed_job_of({path}).has_value();
      }))
    throw UsageError("`.edge_type` picks a relation of a typed graph, and no input is one");
  FolderListings listings;
  const std::vector<char> is_ordinary = find_ordinary(workspace.host(), job.inputs);
  for (std::size_t at = 0; const std::filesystem::path& path : job.inputs) {
    const bool is_known = is_ordinary[at++] != 0;
    if (const std::optional<Relation> built = open_built(workspace, job, path, !is_known)) {
      if (!first_stored) first_stored = job.sources.size();
      job.sources.push_back(graph_source(*built, path));
      continue;
    }
    const std::optional<Export> found = find_export(path, listings, joins);
    if (joins && is_document(path)) {
      job.sources.push_back(graph_source(
          open_export(workspace, path, {.drop_weights = job.read.drop_weights}), path));
      continue;
    }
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
    if (job.inputs.size() == 1 && job.sources.empty()) job.exported = found;
    job.sources.push_back({.path = path, .may_be_table = !is_known});
  }
  return first_stored;
}

/// Has the vertices of a table, and of any stored graph that it is added to, lend their numbering.
void take_vertex_table(Workspace& workspace, Job& job, const Source* heir) {
  ReadOptions& read = job.read;
  const Executor& host = workspace.paged();
  if (read.vertex_table) {
    const VertexSchema schema = vertex_schema_of(read, job.build);
    read = with_numbering(
        read, as_numbering(host, read_vertex_table(workspace, schema, std::nullopt, job.progress),
                           schema.name));
  }
  if (!read.numbering || heir == nullptr || !heir->graph || !heir->graph->has_one_vertex_set())
    return;
  for (const std::string& name : recorded_texts(read.numbering->options, kVertexTable)) {
    const VertexSet stored = map_arrays(*heir->graph->ends[0], [&](const Array& array) {
      return copy_into(workspace.executor(), array, host);
    });
    const VertexSet table = *to_relation(*read.numbering).ends[0];
    VertexSet all = grown_by(host, stored, table);
    all.columns = columns_for(host, all, {stored, table});
    read.numbering = as_numbering(host, all, name);
  }
}

/// Returns the attribute of the vertices that the rows are to go by, and leaves them sorted until
/// then.
std::string defer_vertex_order(Job& job, Source* heir) {
  BuildOptions& build = job.build;
  const Relation stored = heir != nullptr && heir->graph ? *heir->graph : Relation();
  std::string order_by = build.order_by.value_or(build.order ? "" : stored.order_by);
  const bool is_given = job.read.numbering &&
                        vertex_column_for(to_relation(*job.read.numbering), order_by) != nullptr;
  if (heir != nullptr && vertex_column_for(stored, stored.order_by) != nullptr)
    *heir = graph_source(without_vertex_order(stored), heir->path);
  if (!is_given && vertex_column_for(stored, order_by) == nullptr) return "";
  std::tie(build.order, build.order_by) = std::pair(Order::sorted, std::nullopt);
  return order_by;
}

struct Start {
  /// That of the graph that the job will build.
  OptionRecord record;
  std::string vertex_order;
};

Start start_job(Workspace& workspace, Job& job) {
  for (const std::filesystem::path& file : with_order_file({}, job.build))
    job.build.reorder_by = std::make_shared<const Labels>(read_order_file(workspace.paged(), file));
  const std::optional<std::size_t> stored =
      job.inputs.empty() ? std::optional<std::size_t>(0) : open_inputs(workspace, job);
  Source* const heir = stored && job.sources.at(*stored).graph ? &job.sources[*stored] : nullptr;
  take_vertex_table(workspace, job, heir);
  const std::string vertex_order = defer_vertex_order(job, heir);
  if (heir == nullptr && job.build.where == kNoTests) job.build.where.clear();
  OptionRecord record =
      heir != nullptr && heir->graph
          ? inherit(workspace.executor(), *heir->graph, heir->path, job.sources.size() > 1, job)
          : record_of(job.read, job.build);
  if (!job.inputs.empty())
    job.sources = with_tables(job.sources, request_of(workspace.paged(), job));
  return {std::move(record), vertex_order};
}

}  // namespace

Paths with_order_file(Paths files, const BuildOptions& build) {
  if (build.reorder_by && build.reorder_by->index() == 0)
    files.push_back(std::get<0>(*build.reorder_by));
  return files;
}

JobResult run_route(Workspace& workspace, Job job) {
  const Executor& executor = workspace.executor();
  require_room_for_rows(workspace.budget(), job.build);
  ConvertSummary summary;
  const auto stage = [&](const char* name, const auto& work) {
    job.times_stages ? time_stage(executor, name, summary.timings, work) : work();
  };
  RawEdges edges;
  Start start;
  OptionRecord& record = start.record;
  stage("read", [&] {
    start = start_job(workspace, job);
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
  const VertexValues values = std::exchange(edges.vertex_values, {});
  if (!job.read.vertex_attributes.empty() && values[0].empty()) throw UsageError(kNoVertexTable);
  std::pair<BuiltGraph, BuildCounts> built;
  stage("build", [&] {
    std::optional<Ids> way;
    if (job.take_turned) {
      const Plan turning = make_plan(turned(job.build), edges);
      way = share_edges(workspace, plan, edges);
      job.take_turned(build_within(workspace, turning, edges, job.progress).first);
    }
    built = build_within(workspace, plan, std::move(edges), job.progress);
    built.second.ids = way.value_or(built.second.ids);
  });
  head_of(built.first).options = std::move(record);
  attach_values(executor, workspace.paged(), values, head_of(built.first));
  if (!start.vertex_order.empty()) {
    stage("order", [&] {
      const Relation graph =
          with_vertex_order(workspace, gather(workspace, std::move(built.first), workspace.paged()),
                            start.vertex_order);
      built.first = workspace.is_limited() ? graph : on_device(executor, graph);
    });
  }
  const auto* const stream = std::get_if<GraphStream>(&built.first);
  const Relation& head = head_of(built.first);
  summary.graph = head.properties();
  add_counts(summary, built.second, summary.graph);
  summary.num_edges = stream != nullptr ? stream->num_edges : head.num_edges();
  if (summary.vertices_removed > 0 && vertex_count(head) == 0)
    summary.warnings.emplace_back("no vertex is left; lower `.min_degree`");
  return {std::move(built.first), std::move(summary)};
}

// NOLINTEND(misc-no-recursion)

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
