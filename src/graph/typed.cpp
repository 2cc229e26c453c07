// Naming the parts of a typed graph, and going between its public form and the library's.
#include "graph/typed.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/messages.hpp"
#include "core/transfer.hpp"
#include "core/words.hpp"

namespace csrforge {

void TypedRelations::add(const EdgeType& type, Relation relation) {
  relation.ends = {sets.at(type.source), sets.at(type.destination)};
  relation.bipartite = type.source != type.destination;
  relations[type] = std::move(relation);
}

std::vector<EdgeType> TypedRelations::types() const {
  std::vector<EdgeType> all;
  all.reserve(relations.size());
  for (const auto& [type, relation] : relations) all.push_back(type);
  return all;
}

std::optional<std::string> fault_in_type_name(std::string_view name) {
  constexpr std::size_t kLongest = 80;
  if (!name.empty() && name.size() <= kLongest && printable(name) == name &&
      name.find_first_of(":/") == std::string_view::npos)
    return std::nullopt;
  return fmt::format(
      "a type's name is 1 to {} bytes of printable UTF-8 with no : or /, and {} is not", kLongest,
      excerpt(name));
}

std::optional<EdgeType> edge_type_called(std::string_view text) {
  const std::vector<std::string_view> names = split_words(text, ":");
  if (names.size() != 3 || std::ranges::count(text, ':') != 2) return std::nullopt;
  return EdgeType{std::string(names[0]), std::string(names[1]), std::string(names[2])};
}

std::string mention_edge_types(const std::vector<EdgeType>& types) {
  constexpr std::size_t kMostShown = 12;
  std::vector<std::string> options;
  for (const EdgeType& type : std::span(types).first(std::min(types.size(), kMostShown)))
    options.push_back(mention_with_text("edge_type", type.text()));
  if (types.size() > kMostShown) options.emplace_back("another");
  return fmt::to_string(fmt::join(options, " or "));
}

const Graph& TypedGraph::operator[](const EdgeType& type) const {
  if (const auto found = relations.find(type); found != relations.end()) return found->second;
  std::vector<std::string> names;
  names.reserve(relations.size());
  for (const auto& [other, graph] : relations) names.push_back(other.text());
  throw UsageError(fmt::format("the graph has no relation {}; it has {}", excerpt(type.text()),
                               excerpts(names)));
}

TypedRelations to_relations(const TypedGraph& graph) {
  TypedRelations typed;
  for (const auto& [name, vertices] : graph.vertices) {
    if (const auto fault = fault_in_type_name(name)) throw UsageError(*fault);
    typed.sets[name] = std::make_shared<VertexSet>(
        VertexSet{vertices.count, 0, vertices.labels, to_columns(vertices.attributes)});
  }
  for (const auto& [type, relation] : graph.relations) {
    if (const auto fault = fault_in_type_name(type.name)) throw UsageError(*fault);
    const auto has_set = [&](const std::string& name, std::int64_t count) {
      return graph.vertices.contains(name) && graph.vertices.at(name).count == count;
    };
    if (!has_set(type.source, relation.num_sources) ||
        !has_set(type.destination, relation.num_destinations))
      throw UsageError(fmt::format("the graph lacks the sets of {}, or they have other sizes",
                                   excerpt(type.text())));
    typed.add(type, to_relation(relation));
  }
  return typed;
}

TypedGraph to_typed_graph(const TypedRelations& graph) {
  TypedGraph typed;
  for (const auto& [name, set] : graph.sets)
    typed.vertices[name] = {set->count, set->labels, to_attributes(set->columns)};
  for (const auto& [type, relation] : graph.relations) typed.relations[type] = to_graph(relation);
  return typed;
}

TypedRelations copy_into(const Executor& executor, const TypedRelations& graph,
                         const Executor& target) {
  const auto copied = [&](const Array& array) { return copy_into(executor, array, target); };
  TypedRelations copy;
  for (const auto& [name, set] : graph.sets)
    copy.sets[name] = std::make_shared<VertexSet>(map_arrays(*set, copied));
  for (const auto& [type, relation] : graph.relations)
    copy.add(type, map_arrays(with_bare_vertices(relation), copied));
  return copy;
}

TypedGraph copy_into(const Executor& executor, const TypedGraph& graph, const Executor& target) {
  return to_typed_graph(copy_into(executor, to_relations(graph), target));
}

Relation with_bare_vertices(Relation relation) {
  relation.ends = vertex_sets({relation.num_sources()},
                              relation.has_one_vertex_set()
                                  ? std::nullopt
                                  : std::optional(VertexSet{relation.num_destinations()}));
  return relation;
}

}  // namespace csrforge
