// Telling typed inputs from others, and the public calls that give a typed graph.
#include <fmt/format.h>

#include <algorithm>

#include "bytes/patterns.hpp"
#include "core/messages.hpp"
#include "core/trace.hpp"
#include "core/transfer.hpp"
#include "formats/shards/folder.hpp"
#include "formats/typed_ogb.hpp"
#include "jobs/job.hpp"
#include "jobs/typed_route.hpp"
#include "options/schema.hpp"
#include "table/arrow.hpp"

namespace csrforge {
namespace {

std::vector<EdgeType> edge_types_in(const TypedJob& job) {
  std::vector<EdgeType> types = edge_types_in(job.schema);
  if (job.stored) {
    const CsrInfo info =
        read_csr_info(std::filesystem::is_directory(*job.stored) ? *job.stored / shards::kTypesFile
                                                                 : *job.stored);
    for (const CsrInfo& relation : info.relations)
      types.push_back(edge_type_called(relation.edge_type).value_or(EdgeType{}));
  }
  std::ranges::sort(types);
  types.erase(std::ranges::unique(types).begin(), types.end());
  return types;
}

}  // namespace

std::optional<TypedJob> typed_job_of(const Paths& inputs) {
  // Thousands of inputs are not opened for this.
  if (inputs.size() > 2 && std::ranges::none_of(inputs, is_schema)) return std::nullopt;
  TypedJob job;
  std::size_t taken = 0;
  for (const std::filesystem::path& path : inputs) {
    if (is_schema(path) && job.schema.edges.empty()) {
      job.schema = read_schema(path);
    } else if (!job.stored && is_stored_typed(path)) {
      job.stored = path;
    } else if (const std::optional<TypedOgb> set =
                   inputs.size() == 1 ? open_typed_ogb(path) : std::nullopt) {
      std::tie(job.schema, job.announced_edges) = std::tie(set->schema, set->edges);
      require_valid(job.schema);
    } else {
      continue;
    }
    ++taken;
  }
  if (taken > 0 && taken < inputs.size())
    throw UsageError(
        "a typed graph grows only by one schema; list the further tables in that, or pick one "
        "relation with `.edge_type`");
  return taken > 0 ? std::optional(job) : std::nullopt;
}

std::optional<TypedJob> whole_typed_job(const Paths& inputs, const ReadOptions& read,
                                        const BuildOptions& build) {
  std::optional<TypedJob> job = read.edge_type || read.member ? std::nullopt : typed_job_of(inputs);
  if (!job) return job;
  job->layout = {.rows = build.rows,
                 .order = build.order,
                 .index_width = build.index_width,
                 .edge_ids = build.edge_ids};
  if (read != ReadOptions{} || build != job->layout)
    throw UsageError(
        "a whole typed graph takes only the options for its layout; put the others in its schema, "
        "or pick one relation with `.edge_type`");
  return job;
}

// NOLINTNEXTLINE(misc-no-recursion): a relation's tables are never typed graphs.
Relation one_relation(Workspace& workspace, TypedJob job, const std::filesystem::path& path,
                      const std::optional<std::string>& edge_type) {
  const std::vector<EdgeType> types = edge_types_in(job);
  job.wanted = edge_type_called(edge_type.value_or(""));
  if (!job.wanted || std::ranges::count(types, *job.wanted) == 0)
    throw DataError(path,
                    fmt::format("{}; pass {}",
                                edge_type ? "it has no relation " + excerpt(*edge_type)
                                          : "it is a typed graph, and one relation is needed here",
                                mention_edge_types(types)));
  Relation graph =
      copy_into(workspace.executor(),
                run_typed_route(workspace, job).graph.relations.at(*job.wanted), workspace.paged());
  graph.options.erase(kReverse);
  return graph;
}

ConvertSummary run_typed_job(const TypedJob& job, const Resources& resources,
                             const std::function<ConvertSummary(Workspace&)>& work) {
  Paths files = tables_in(job.schema);
  if (job.stored) files.push_back(*job.stored);
  Resources chosen = resources;
  // A stream could not be read again if the GPU failed.
  if (!chosen.device && (!job.tables.vertices.empty() || !job.tables.edges.empty()))
    chosen.device = Device::cpu();
  return run_job(files, {.resources = chosen}, job.progress,
                 [&](Workspace& workspace, const Job& /*plain*/) { return work(workspace); });
}

TypedResult build_typed_to_host(const TypedJob& job, const Resources& resources) {
  TypedGraph graph;
  const auto keep = [&](Workspace& workspace) {
    const TypedJobResult result = run_typed_route(workspace, job);
    graph = to_typed_graph(result.graph);
    return result.summary;
  };
  const ConvertSummary summary = run_typed_job(job, resources, keep);
  return {graph, summary};
}

TypedResult build_typed_on(const Executor& executor, const TypedJob& job) {
  Workspace workspace(executor);
  TypedJobResult result = run_typed_route(workspace, job);
  result.summary.device = executor.device();
  return {to_typed_graph(copy_into(executor, result.graph, executor)), result.summary};
}

TypedResult build_typed(const GraphSchema& schema, const Resources& resources,
                        const ProgressCallback& progress) {
  const TraceRange trace;
  TypedJob job{.schema = schema, .progress = progress};
  const auto take = [](const TableInput& input, auto& tables, const auto& key) {
    if (input.stream != nullptr)
      tables.emplace(key, table_of_stream(*input.stream, text::kSampleRows))
          .first->second.pandas.clear();
  };
  for (const VertexSchema& set : schema.vertices) take(set.table, job.tables.vertices, set.name);
  for (const EdgeSchema& relation : schema.edges)
    take(relation.table, job.tables.edges, relation.type);
  for (const EdgeSchema& relation : schema.edges) {
    if (relation.table.files.empty() == (relation.table.stream == nullptr))
      throw UsageError(fmt::format("the relation {} needs either files or a stream",
                                   excerpt(relation.type.text())));
  }
  require_valid(schema);
  return build_typed_to_host(job, resources);
}

TypedResult read_typed(const Paths& inputs, const BuildOptions& build, const Resources& resources,
                       const ProgressCallback& progress) {
  const TraceRange trace;
  std::optional<TypedJob> job = whole_typed_job(expand_patterns(inputs), {}, build);
  if (!job) throw DataError("the input is no schema and no typed graph");
  job->progress = progress;
  return build_typed_to_host(*job, resources);
}

std::vector<EdgeType> edge_types_of(const Paths& inputs) {
  const std::optional<TypedJob> job = typed_job_of(expand_patterns(inputs));
  return job ? edge_types_in(*job) : std::vector<EdgeType>{};
}

}  // namespace csrforge
