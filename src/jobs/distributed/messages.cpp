// The tasks' messages, as JSON and as tuples of arrays.
#include "jobs/distributed/messages.hpp"

#include <nlohmann/json.hpp>

#include "core/transfer.hpp"

namespace csrforge {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Shape, sources, destinations)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ColumnKey, role, name)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ColumnType, key, type, reversal, meaning)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(EdgeTest, column, low, high, is_negated, is_by_name, name)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(NumberingOptions, compacts, bipartite)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MirrorOptions, adds_reverses, drops_loops)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RowLayout, rows, order, index_width, adds_edge_ids)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Plan, numbering, lists_edge_ids, tests, mirroring, layout,
                                   duplicates, order_by, drops_edge_ids, symmetric, unique,
                                   expects_renumbering)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LineCounts, edge, header, comment, blank)

namespace text {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Doubt, message, line, refuses, row_counts)
}

namespace detail::tasks {
namespace {

using nlohmann::json;

struct Writer {
  json document;

  template <class T>
  void operator()(const char* key, const T& value) {
    document[key] = value;
  }
  template <class T>
  void operator()(const char* key, const std::optional<T>& value) {
    document[key] = value ? json(*value) : json();
  }
};

struct Reader {
  json document;

  template <class T>
  void operator()(const char* key, T& value) const {
    document.at(key).get_to(value);
  }
  template <class T>
  void operator()(const char* key, std::optional<T>& value) const {
    if (!document.at(key).is_null()) value = document.at(key).get<T>();
  }
};

// Each of these functions lists the fields once, for both directions.

void visit_declaration(auto& field, auto& declared) {
  field("ids", declared.ids);
  field("vertices", declared.vertices);
  field("base", declared.base);
  field("columns", declared.columns);
  field("symmetry", declared.symmetry);
  field("bipartite", declared.bipartite);
  field("unique", declared.unique);
  field("repeats_are_noise", declared.repeats_are_noise);
}

void visit_facts(auto& field, auto& facts) {
  auto& result = facts.result;
  visit_declaration(field, result.declared);
  field("is_empty", result.is_empty);
  field("edges", result.edges);
  field("lines", result.lines);
  field("unused_columns", result.unused_columns);
  field("marks", result.marks);
  field("warnings", result.warnings);
  field("claimed_edges", result.claims.edges);
  field("claims_bind", result.claims.are_binding);
  field("is_triangular", result.claims.is_triangular);
  field("claimed_vertices", result.claims.vertices);
  field("doubts", result.claims.doubts);
  field("source_column", result.source_column);
  field("target_column", result.target_column);
  field("first_edge", result.first_edge);
  field("member", result.member);
  field("last_line", result.last_line);
  field("largest_ids", facts.largest_ids);
}

void visit_plan(auto& field, auto& job) {
  field("plan", job.plan);
  visit_declaration(field, job.declared);
  field("marks", job.marks);
  field("ways", job.numbering.ways);
  field("counts", job.numbering.counts);
  field("sets", job.numbering.sets);
}

}  // namespace

std::string encode(const Declaration& declared) {
  Writer writer;
  visit_declaration(writer, declared);
  return writer.document.dump();
}

Declaration decode_declaration(const std::string& text) {
  const Reader reader{json::parse(text)};
  Declaration declared;
  visit_declaration(reader, declared);
  return declared;
}

std::string encode(const PartFacts& facts) {
  Writer writer;
  visit_facts(writer, facts);
  return writer.document.dump();
}

PartFacts decode_facts(const std::string& text) {
  const Reader reader{json::parse(text)};
  PartFacts facts;
  visit_facts(reader, facts);
  return facts;
}

std::string encode(const JobPlan& job, const ReadSummary& summary) {
  Writer writer;
  visit_plan(writer, job);
  writer("summary", json::parse(csrforge::to_json(summary)));
  return writer.document.dump();
}

JobPlan decode_plan(const std::string& text) {
  const Reader reader{json::parse(text)};
  JobPlan job;
  visit_plan(reader, job);
  return job;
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

}  // namespace detail::tasks
}  // namespace csrforge
