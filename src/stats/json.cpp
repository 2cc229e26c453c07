// A graph's figures, as JSON.
#include <nlohmann/json.hpp>

#include "csrforge/stats.hpp"

namespace csrforge {
namespace {

using Json = nlohmann::ordered_json;

template <class... Types>
Json json_of(const std::variant<Types...>& variant) {
  return std::visit(
      []<class T>(const T& value) -> Json {
        if constexpr (std::is_same_v<T, std::monostate>) {
          return nullptr;
        } else {
          return value;
        }
      },
      variant);
}

template <class T>
Json json_of(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

Json json_of(const DegreeStatistics& degrees) {
  Json json{{"min", degrees.min},       {"max", degrees.max},       {"mean", degrees.mean},
            {"stddev", degrees.stddev}, {"median", degrees.median}, {"p90", degrees.p90},
            {"p99", degrees.p99}};
  if (degrees.histogram.empty()) {
    for (Json& figure : json) figure = nullptr;
  }
  json["zeros"] = degrees.zeros;
  json["histogram"] = Json::array();
  for (const auto& [degree, vertices] : degrees.histogram)
    json["histogram"].push_back({degree, vertices});
  json["top"] = Json::array();
  for (const auto& [vertex, label, degree] : degrees.top)
    json["top"].push_back({{"vertex", vertex}, {"label", json_of(label)}, {"degree", degree}});
  return json;
}

Json json_of(const std::optional<WeightStatistics>& weights) {
  if (!weights) return nullptr;
  return {{"min", json_of(weights->min)},
          {"max", json_of(weights->max)},
          {"sum", json_of(weights->sum)},
          {"mean", weights->mean}};
}

Json json_of(const StructureStatistics& structure) {
  return {{"undirected_edges", structure.undirected_edges},
          {"components", structure.components},
          {"largest_component",
           {{"vertices", structure.largest_component_vertices},
            {"edges", structure.largest_component_edges}}},
          {"max_core", structure.max_core},
          {"triangles", structure.triangles},
          {"transitivity", structure.transitivity},
          {"average_clustering", structure.average_clustering}};
}

}  // namespace

std::string to_json(const GraphStatistics& statistics) {
  Json json{{"num_sources", statistics.num_sources},
            {"num_destinations", statistics.num_destinations},
            {"num_edges", statistics.num_edges},
            {"self_loops", statistics.self_loops},
            {"duplicate_edges", statistics.duplicate_edges},
            {"isolated_vertices", json_of(statistics.isolated_vertices)},
            {"reciprocity", json_of(statistics.reciprocity)},
            {"assortativity", json_of(statistics.assortativity)},
            {"in_degree", json_of(statistics.in_degree)},
            {"out_degree", json_of(statistics.out_degree)},
            {"weights", json_of(statistics.weights)}};
  if (statistics.structure) json["structure"] = json_of(*statistics.structure);
  return json.dump(-1, ' ', true, Json::error_handler_t::replace);
}

}  // namespace csrforge
