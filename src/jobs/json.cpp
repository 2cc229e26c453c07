// The summary of reading, as JSON.
#include <nlohmann/json.hpp>

#include "jobs/job.hpp"

namespace csrforge {

std::string to_json(const ReadSummary& summary) {
  const LineCounts& lines = summary.lines;
  const auto or_null = [](const auto& value) {
    return value ? nlohmann::ordered_json(*value) : nlohmann::ordered_json();
  };
  return nlohmann::ordered_json{
      {"edges_read", summary.edges_read},
      {"self_loops_dropped", summary.self_loops_dropped},
      {"duplicates_merged", summary.duplicates_merged},
      {"ids", name_of(summary.ids)},
      {"lines",
       {{"edge", lines.edge},
        {"header", lines.header},
        {"comment", lines.comment},
        {"blank", lines.blank}}},
      {"unused_columns", summary.unused_columns},
      {"warnings", summary.warnings},
      {"source_column", or_null(summary.source_column)},
      {"target_column", or_null(summary.target_column)},
      {"first_edge", or_null(summary.first_edge)},
      {"reading", summary.reading},
      {"edges_filtered", summary.edges_filtered},
      {"edges_skipped", summary.edges_skipped},
      {"vertices_removed", summary.vertices_removed},
      {"edges_removed", summary.edges_removed},
      {"member", or_null(summary.member)},
  }
      .dump();
}

namespace {

nlohmann::ordered_json relation_json(const ConvertSummary& summary) {
  const GraphProperties& graph = summary.graph;
  nlohmann::ordered_json json{{"num_sources", graph.num_sources},
                              {"num_destinations", graph.num_destinations},
                              {"num_edges", summary.num_edges}};
  json.update(nlohmann::ordered_json::parse(to_json(summary)));
  json.update({{"rows", name_of(graph.rows)},
               {"order", name_of(graph.order)},
               {"names_guarded", summary.names_guarded}});
  if (!summary.fingerprint.empty()) json["fingerprint"] = summary.fingerprint;
  if (!graph.order_by.empty()) json["order_by"] = graph.order_by;
  return json;
}

}  // namespace

std::string summary_json(const ConvertSummary& summary) {
  if (summary.relations.empty()) return relation_json(summary).dump();
  nlohmann::ordered_json json{{"num_vertices", summary.graph.num_sources},
                              {"num_edges", summary.num_edges},
                              {"edges_read", summary.edges_read},
                              {"warnings", summary.warnings}};
  for (const ConvertSummary& relation : summary.relations)
    json["relations"][relation.edge_type] = relation_json(relation);
  return json.dump();
}

}  // namespace csrforge
