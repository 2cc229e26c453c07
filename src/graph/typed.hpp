// A typed graph as the library works on it: relations whose ends point to shared, named sets.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/export.hpp"
#include "csrforge/typed.hpp"
#include "graph/relation.hpp"

namespace csrforge {

/// In the record of a relation's options, the name of its reverse.
inline constexpr const char* kReverse = "reverse";

struct TypedRelations {
  std::map<std::string, std::shared_ptr<const VertexSet>> sets;
  std::map<EdgeType, Relation> relations;

  /// Points the relation's ends to its sets, which must be there.
  void add(const EdgeType& type, Relation relation);
  [[nodiscard]] std::vector<EdgeType> types() const;
};

/// Returns what is wrong with this as the name of a set or a relation, if anything is.
std::optional<std::string> fault_in_type_name(std::string_view name);

/// Reads `SOURCE:NAME:DESTINATION`.
std::optional<EdgeType> edge_type_called(std::string_view text);

/// Returns the options that would pick each of the relations, for a message.
std::string mention_edge_types(const std::vector<EdgeType>& types);

/// Throws UsageError if a relation's sets are missing, or have other sizes than it has.
TypedRelations to_relations(const TypedGraph& graph);
TypedGraph to_typed_graph(const TypedRelations& graph);

/// Copies each array once, unless it is on the device of `target` already. `executor` reaches both.
TypedRelations copy_into(const Executor& executor, const TypedRelations& graph,
                         const Executor& target);
CSRFORGE_EXPORT TypedGraph copy_into(const Executor& executor, const TypedGraph& graph,
                                     const Executor& target);

/// Returns the relation with sets that have only their counts, for work that does not concern the
/// vertices.
Relation with_bare_vertices(Relation relation);

}  // namespace csrforge
