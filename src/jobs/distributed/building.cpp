// The tasks that number the parts' vertices, and those that run the partitioner's turns.
#include <algorithm>

#include "core/transfer.hpp"
#include "formats/csr/file.hpp"
#include "formats/shards/writing.hpp"
#include "ids/vertex_count.hpp"
#include "jobs/distributed/messages.hpp"
#include "jobs/inheritance.hpp"
#include "partition/partitioner.hpp"
#include "primitives/for_each.hpp"
#include "primitives/id_steps.hpp"
#include "primitives/ids.hpp"
#include "primitives/unique.hpp"
#include "read/given_vertices.hpp"

namespace csrforge::tasks {
namespace {

namespace fs = std::filesystem;

/// Returns the integers themselves, or the names' ids in `table`, on the executor's device.
Array ids_of(const Executor& executor, const Labels& ids, NameTable& table) {
  return ids.name_offsets ? table.intern(ids) : copy_into(executor, ids.values, executor);
}

void translate(const Executor& executor, EdgeTable& edges, const Names& names,
               const std::vector<int>& sides, const Labels& ids, const Array& numbers) {
  NameTable table(executor);
  const ValueMap vocabulary(executor, ids_of(executor, ids, table),
                            copy_into(executor, numbers, executor));
  for (const int side : sides) {
    const Array own_numbers = vocabulary.numbers_of(
        executor, ids.name_offsets ? table.intern(names.at(side).value_or(ids)) : edges.side(side));
    if (id_range(executor, own_numbers).min < 0)
      throw DataError("the input changed while it was being read");
    if (!ids.name_offsets) {
      edges.side(side) = own_numbers;
      continue;
    }
    const Array translated(executor, edges.size(), own_numbers.type());
    for_each(executor, edges.size(), GatherIds{own_numbers, edges.side(side), translated});
    edges.side(side) = translated;
  }
}

/// A task keeps its ranges on its own device. Between tasks, Dask holds them.
Partitioner partitioner_on(const Executor& executor, const JobPlan& job, const Names& labels = {}) {
  return {RangeStore(executor), job.plan, job.numbered(labels)};
}

// A shard holds whole rows, so only the rows of keys travel.

std::vector<std::int64_t> rows_of(const std::vector<EdgeKey>& keys) {
  std::vector<std::int64_t> rows(keys.size());
  std::ranges::transform(keys, rows.begin(), &EdgeKey::row);
  return rows;
}

std::vector<EdgeKey> first_keys_of(const std::vector<std::int64_t>& rows) {
  std::vector<EdgeKey> keys(rows.size());
  std::ranges::transform(rows, keys.begin(), [](std::int64_t row) { return EdgeKey{row, 0}; });
  return keys;
}

}  // namespace

Labels unite(const Executor& executor, const std::vector<Labels>& ids) {
  NameTable table(executor);
  std::vector<Array> inputs(ids.size());
  std::ranges::transform(ids, inputs.begin(),
                         [&](const Labels& some) { return ids_of(executor, some, table); });
  const bool are_names = !ids.empty() && ids.front().name_offsets;
  const Array distinct =
      find_distinct(executor, inputs,
                    {.inverses = false, .name_records = are_names ? table.records() : nullptr})
          .values;
  return copy_into(executor, are_names ? table.labels_of(distinct) : Labels{distinct},
                   host_executor(executor));
}

std::tuple<Array, Labels> number(const Executor& executor, const ConvertOptions& options,
                                 const std::string& facts, int side, const Labels& ids) {
  JobPlan plan = decode_plan(facts, options);
  RawEdges edges{.declared = plan.declared, .names = std::make_shared<NameTable>(executor)};
  Array numbers = ids_of(executor, ids, *edges.names);
  const Workspace workspace(executor);
  const GivenVertices given(workspace, options.read);
  if (side < kFirstColumn)
    edges.known_ids = given.known_ids({workspace, plan.declared, *edges.names, plan.marks},
                                      {options.read, options.build});
  edges.known_categories =
      given.categories(host_executor(executor), plan.declared.columns, *edges.names);
  edges.is_unsigned = (plan.marks & text::kUnsignedId) != 0;
  const Labels labels =
      renumber(executor, edges, side, ids.name_offsets ? Ids::names : Ids::compact, {&numbers});
  return {on_host(executor, numbers), copy_into(executor, labels, host_executor(executor))};
}

std::tuple<Edges, std::int64_t, std::int64_t, std::int64_t> make_entries(
    const Executor& executor, const ConvertOptions& options, const std::string& facts,
    const Edges& edges, const Names& names,
    const std::vector<std::tuple<Labels, Array>>& vocabularies, const Names& labels,
    std::int64_t first_edge) {
  const JobPlan job = decode_plan(facts, options);
  EdgeTable table = unpack(executor, edges);
  subtract_base(executor, table, job.base);
  for (std::size_t set = 0; set < vocabularies.size(); ++set) {
    const auto& [ids, numbers] = vocabularies[set];
    const std::vector<int>& sides = job.numbering.sets.at(set);
    translate(executor, table, names, sides, ids, numbers);
  }
  finish_codes(executor, table, job.numbering);
  const Build made =
      partitioner_on(executor, job, labels).make_entries(std::move(table), first_edge);
  return {pack(executor, made.edges.batches.front()), made.counts.self_loops_dropped,
          made.counts.edges_filtered, made.counts.edges_skipped};
}

std::vector<std::int64_t> sample_rows(const ConvertOptions& options, const std::string& facts,
                                      const Edges& entries, std::int64_t count) {
  const Executor host({.threads = 1});
  return rows_of(
      partitioner_on(host, decode_plan(facts, options)).sample({unpack(host, entries)}, count));
}

std::vector<std::int64_t> choose_rows(const std::vector<std::int64_t>& sample,
                                      std::int64_t shards) {
  std::vector<EdgeKey> keys = first_keys_of(sample);
  // The first shard starts at row 0, whether or not that row has entries.
  keys.emplace_back();
  return rows_of(choose_splitters(std::move(keys), shards));
}

std::vector<std::vector<Edges>> split(const Executor& executor, const ConvertOptions& options,
                                      const std::string& facts, const Edges& entries,
                                      const std::vector<std::int64_t>& rows) {
  std::vector<std::vector<Edges>> ranges;
  for (const Range& range :
       partitioner_on(executor, decode_plan(facts, options))
           .split({.batches = {unpack(executor, entries)}}, first_keys_of(rows))) {
    std::vector<Edges>& batches = ranges.emplace_back();
    // Each range gets copies, so that its memory goes as soon as its own shard is built.
    for (EdgeTable batch : range.batches) {
      for (Array* array : arrays_of(batch)) *array = copy_to_host(executor, *array);
      batches.push_back(pack(executor, batch));
    }
  }
  return ranges;
}

std::int64_t build_shard(const Executor& executor, const ConvertOptions& options,
                         const std::string& facts, const std::vector<Edges>& entries,
                         std::int64_t first_row, std::int64_t end_row, const Names& categories,
                         const fs::path& path) {
  const JobPlan job = decode_plan(facts, options);
  const Partitioner partitioner = partitioner_on(executor, job);
  // Building changes the rows in place. With this empty batch it works on a copy, never on Dask's
  // arrays.
  Range range{{first_row, 0}, {end_row, 0}, {partitioner.no_entries()}};
  for (const Edges& some : entries) range.batches.push_back(unpack(executor, some));
  Relation shard = partitioner.build(executor, std::move(range));
  describe_columns(shard.columns, describe_graph(job.plan, job.numbered(categories)).columns);
  save_csr(executor, stream_of(shard), path, {});
  return shard.num_edges();
}

void finish_folder(const Executor& host, const ConvertOptions& options, const std::string& facts,
                   const std::vector<ShardInfo>& shards, const Names& labels,
                   const fs::path& folder) {
  const JobPlan job = decode_plan(facts, options);
  const IndexWidth width = job.plan.layout.index_width;
  const RawEdges numbered = job.numbered(labels);
  Relation vertices = describe_graph(job.plan, numbered);
  ShardsInfo info{vertices.properties()};
  info.shards = shards;
  info.unique |= job.plan.merges_equal && std::ranges::all_of(shards, [&](const ShardInfo& shard) {
                   return read_csr_info(folder / shard.file).unique;
                 });
  info.options = record_of(options.read, options.build);
  complete_record(info.options, options.build, job.declared, job.edges_read);
  for (const ShardInfo& shard : shards) info.num_edges += shard.num_edges;
  choose_type(host, width, info.num_edges, "offsets");
  choose_type(host, width, info.num_columns() - 1, "indices");
  for (const ColumnType& column : numbered.declared.columns) {
    if (column.key.role == Role::attribute)
      info.attributes[column.key.name] = column.attribute_type();
  }
  const VertexValues values = GivenVertices(Workspace(host), options.read).values();
  attach_values(host, host, values, vertices);
  shards::complete_folder(host, vertices, info, width, folder);
}

}  // namespace csrforge::tasks
