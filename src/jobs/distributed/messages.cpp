// The tasks' messages, as JSON and as tuples of arrays.
#include "jobs/distributed/messages.hpp"

#include <nlohmann/json.hpp>

#include "core/transfer.hpp"

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& into, const std::optional<T>& value) {
    into = value ? json(*value) : json();
  }
  static void from_json(const json& from, std::optional<T>& value) {
    value = from.is_null() ? std::nullopt : std::optional(from.get<T>());
  }
};

namespace csrforge {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Shape, sources, destinations)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ColumnKey, role, name)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ColumnType, key, type, reversal, meaning, zone)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LineCounts, edge, header, comment, blank)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Declaration, ids, vertices, base, columns, symmetry, bipartite,
                                   unique, repeats_are_noise, has_gaps)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(NumberingPlan, ways, counts, limits, limited_by, sets)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PlannedColumn, name, number, attribute, type, is_tested,
                                   is_type_given, zone, range, key_type, key)

namespace text {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(UsedColumns, names, width, source, target, weight, attributes,
                                   has_two_sets)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Precedent, declared, used)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RowClaims, edges, vertices, line, is_row, may_count_edges,
                                   suspect_count)
}  // namespace text

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TablePlan, columns, has_weights, weight_type, as_names,
                                   takes_incomplete, first_id, group_rows, unused_columns, form,
                                   used, direction, is_undirected, reading, first_edge)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InputResult, declared, is_empty, edges, lines, unused_columns,
                                   marks, warnings, claims, source_column, target_column,
                                   first_edge, member, reading, last_line, edges_skipped)

namespace tasks {

using nlohmann::json;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PartFacts, result, largest_ids)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(JobPlan, declared, marks, numbering, base, needs_ids, edges_read)

// A header or a folder's key may be any bytes, which CBOR takes and JSON does not.
std::string encode(const text::Precedent& first) { return json(json::to_cbor(first)).dump(); }
text::Precedent decode_precedent(const std::string& text) {
  return json::from_cbor(json::parse(text).get<std::vector<std::uint8_t>>());
}
std::string encode(const PartFacts& facts) { return json(facts).dump(); }
PartFacts decode_facts(const std::string& text) { return json::parse(text); }

std::string encode(const JobPlan& job, const ReadSummary& summary) {
  json document = job;
  document["summary"] = json::parse(csrforge::to_json(summary));
  return document.dump();
}

JobPlan decode_plan(const std::string& text, const ConvertOptions& options) {
  JobPlan job = json::parse(text);
  job.plan = make_plan(options.build, {.declared = job.declared});
  return job;
}

std::string encode(const TablePlan& plan) { return json(json::to_cbor(plan)).dump(); }
TablePlan decode_table_plan(const std::string& text) {
  return json::from_cbor(json::parse(text).get<std::vector<std::uint8_t>>());
}

EdgeTable unpack(const Executor& executor, const Edges& edges) {
  const auto& [sources, destinations, columns] = edges;
  EdgeTable table{sources, destinations};
  for (const auto& [name, values] : columns) table.columns.push_back({json::parse(name), values});
  return copy_into(executor, std::move(table), executor);
}

Edges pack(const Executor& executor, EdgeTable edges) {
  for (Array* array : arrays_of(edges)) *array = on_host(executor, *array);
  Edges packed{edges.sources, edges.destinations, {}};
  for (const TableColumn& column : edges.columns)
    std::get<2>(packed).emplace_back(json(column.key).dump(), column.values);
  return packed;
}

}  // namespace tasks
}  // namespace csrforge
