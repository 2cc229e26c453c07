// Each row is read as a loop on its key, and no graph is built from those.
#include "read/vertex_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "bytes/patterns.hpp"
#include "core/messages.hpp"
#include "core/transfer.hpp"
#include "ids/label_sets.hpp"
#include "ids/numbering.hpp"
#include "primitives/ids.hpp"
#include "primitives/unique.hpp"
#include "read/record.hpp"

namespace csrforge {
namespace {

Job job_for_vertices(const Executor& host, const VertexSchema& schema,
                     const std::optional<Table>& table) {
  Job job{.read = {.source = schema.id, .drop_weights = true, .attributes = schema.attributes},
          .build = {.ids = schema.has_names ? Ids::names : Ids::automatic,
                    .bipartite = false,
                    .symmetrize = false},
          .is_vertex_table = true};
  const text::Request request = request_of(host, job);
  for (const std::filesystem::path& file : expand_patterns(schema.table.files))
    job.sources.push_back({file});
  job.sources = table ? std::vector{table_source(*table, plan_table(*table, request))}
                      : with_tables(job.sources, request);
  return job;
}

/// The readers word their advice for the options of edges.
DataError in_terms_of_vertices(const DataError& error, const std::string& name) {
  const std::string place = error.path().empty() ? "" : located(error.path(), error.line(), "");
  const std::string_view cause =
      std::string_view(error.what()).substr(std::min(place.size(), std::strlen(error.what())));
  const auto respell = [](std::string_view whole, const std::string& field,
                          const std::string& /*value*/) {
    return std::string(field == "attributes" ? "`.vertex_attributes`" : whole);
  };
  return {error.path().empty() ? name : error.path(), replace_mentions(cause, respell),
          error.line()};
}

void refuse_repeat(const Executor& host, const Labels& keys, const Job& job,
                   const LineCounts& lines) {
  const auto [row, first] = first_repeat(host, keys).value_or(std::pair(0, 0));
  const bool has_a_line_for_each_row =
      job.sources.size() == 1 && lines.header > 0 && lines.comment + lines.blank == 0;
  throw DataError(job.sources.size() == 1 ? job.sources[0].path : "",
                  fmt::format("the key {} of row {} repeats that of row {}; remove one of them",
                              shown_label(keys, row), row + 1, first + 1),
                  has_a_line_for_each_row ? lines.header + row + 1 : 0);
}

/// Numbers the categories, and returns the columns as a graph holds them.
ColumnList finished_columns(const Executor& executor, RawEdges& rows) {
  rows.declared.ids.fill(IdKind::vertex);
  rows.declared.vertices = Shape{};
  number_vertices(executor, rows, {});
  ColumnList columns = rows.batches[0].columns;
  for (TableColumn& column : columns) {
    const ColumnType& type = *find_key(rows.declared.columns, column.key);
    std::tie(column.meaning, column.zone) = std::tie(type.meaning, type.zone);
    if (type.meaning == Meaning::category) column.categories = rows.categories.at(column.key);
    if (column.key.name == text::kVertexWeightName) column.key.name = kWeights.name;
  }
  std::ranges::sort(columns, {}, &TableColumn::key);
  return columns;
}

Labels keys_in(const Executor& executor, const RawEdges& rows) {
  const Array ids = with_type(executor, rows.batches[0].sources, ElementType::int64);
  if (rows.declared.ids[0] == IdKind::name) return rows.names->labels_of(ids);
  const ElementType type = rows.is_unsigned ? ElementType::uint64 : ElementType::int64;
  return {{{ids.data(), ids.size(), type, ids.device()}, std::make_shared<Array>(ids)},
          std::nullopt};
}

}  // namespace

VertexSet read_vertex_table(Workspace& workspace, const VertexSchema& schema,
                            const std::optional<Table>& table,
                            const ProgressCallback& progress) try {
  const Executor& executor = workspace.executor();
  Job job = job_for_vertices(workspace.paged(), schema, table);
  job.progress = progress;
  ReadSummary summary;
  RawEdges rows = read_edges(workspace, job, summary);
  if (rows.size() > 0 && (!summary.source_column || summary.source_column != summary.target_column))
    throw DataError(
        "this is a graph, and a table of vertices is CSV or Parquet; `.labels` takes a stored "
        "graph's vertices");
  if (!workspace.budget().holds(rows.names->bound()))
    workspace.budget().require(rows.names->measure());
  if (rows.spilled > 0) workspace.mappings().start_watching();
  for (EdgeTable& batch : rows.batches) {
    if (batch.sources.device() != executor.device()) batch = copy_into(executor, batch, executor);
  }
  rows.batches = {concatenate(executor, std::exchange(rows.batches, {}))};
  rows.spilled = 0;

  const Labels keys = copy_into(executor, keys_in(executor, rows), workspace.paged());
  if (find_distinct(executor, {rows.batches[0].sources}, {.inverses = false}).values.size() <
      keys.size())
    refuse_repeat(workspace.paged(), keys, job, summary.lines);
  // A table in memory may have lent its own arrays, which its owner can change.
  const auto kept = [&](const Array& array) {
    return table && !array.device().is_cuda() ? copy_to_device(workspace.paged(), array)
                                              : copy_into(executor, array, workspace.paged());
  };
  return map_arrays(VertexSet{keys.size(), 0, keys, finished_columns(executor, rows)}, kept);
} catch (const DataError& error) {
  throw in_terms_of_vertices(error, schema.name);
}

VertexSchema vertex_schema_of(const ReadOptions& read, const BuildOptions& build) {
  return {.name = read.vertex_table.value_or("the table of vertices"),
          .table = {read.vertex_table ? Paths{*read.vertex_table} : Paths{}},
          .id = read.vertex_id,
          .attributes = read.vertex_attributes,
          .has_names = build.ids == Ids::names};
}

VertexSet grown_by(const Executor& host, const VertexSet& stored, const VertexSet& table) {
  const Labels old = labels_or_ids(host, stored);
  const Labels rows = labels_or_ids(host, table);
  const Labels fresh = labels_not_in(host, rows, old);
  if (rows.size() - fresh.size() == old.size()) return {table.count, table.base, table.labels};
  const Labels all = joined_labels(host, {old, fresh});
  return {all.size(), 0, all};
}

std::shared_ptr<const Graph> as_numbering(const Executor& host, const VertexSet& vertices,
                                          const std::string& name) {
  Relation graph;
  graph.ends = vertex_sets(vertices);
  graph.offsets = zeros(host, vertices.count + 1, ElementType::int32);
  graph.options[kVertexTable] = {escaped_bytes(name)};
  return std::make_shared<const Graph>(to_graph(graph));
}

ReadOptions with_numbering(ReadOptions read, std::shared_ptr<const Graph> numbering) {
  read.numbering = std::move(numbering);
  read.vertex_table.reset();
  read.vertex_id.reset();
  read.vertex_attributes.clear();
  return read;
}

Graph with_values_of(const Executor& executor, const Graph& graph, const Graph& numbering) {
  Relation relation = to_relation(graph);
  VertexValues values;
  add_values(values, relation);
  add_values(values, to_relation(numbering));
  attach_values(executor, host_executor(executor), values, relation);
  executor.synchronize();
  return to_graph(relation);
}

Graph numbering_from(const Executor& host, const std::optional<Table>& table,
                     const ConvertOptions& options) {
  Workspace workspace(host);
  const VertexSchema schema = vertex_schema_of(options.read, options.build);
  return *as_numbering(host, read_vertex_table(workspace, schema, table, {}), schema.name);
}

}  // namespace csrforge
