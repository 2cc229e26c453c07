// The tasks that a schema adds to those of its relations.
#include "options/schema.hpp"

#include <algorithm>

#include "bytes/patterns.hpp"
#include "core/words.hpp"
#include "formats/csr/file.hpp"
#include "formats/shards/folder.hpp"
#include "ids/label_sets.hpp"
#include "jobs/distributed/tasks.hpp"
#include "primitives/ids.hpp"
#include "read/vertex_table.hpp"

namespace csrforge::tasks {

std::tuple<std::vector<std::string>, std::vector<PlannedRelation>> plan_schema(
    const std::filesystem::path& schema) {
  const SchemaText text = read_schema_text(schema);
  const GraphSchema parsed = schema_of(text);
  std::vector<std::string> sets(parsed.vertices.size());
  std::ranges::transform(parsed.vertices, sets.begin(), &VertexSchema::name);
  std::vector<PlannedRelation> relations;
  for (std::size_t at = 0; const auto& [type, table, read, build, reverse, line] : parsed.edges) {
    if (build.unknown == Unknown::append || build.random_weights ||
        vertex_key_in(build.order_by.value_or("")))
      throw DataError(schema,
                      "Dask cannot append unknown vertices, draw weights, or order by the "
                      "vertices' attributes; convert this schema on one machine",
                      line);
    OptionRecord options;
    for (const SchemaKey& key : text.edges.at(at++).keys) {
      if (key.name != "type" && key.name != "table" && key.name != "reverse")
        options[key.name] = key.texts;
    }
    relations.emplace_back(std::array{type.source, type.name, type.destination},
                           expand_patterns(table.files), reverse, options);
  }
  return {sets, relations};
}

bool save_set(const std::filesystem::path& schema, const std::string& name,
              const std::optional<Labels>& ids, const std::filesystem::path& file) {
  const Executor host;
  Workspace workspace(host);
  const GraphSchema parsed = read_schema(schema);
  const auto set = std::ranges::find(parsed.vertices, name, &VertexSchema::name);
  if (set == parsed.vertices.end())
    throw DataError(schema, "the schema changed while it was being used");
  VertexSet vertices{set->count.value_or(0)};
  if (!set->table.files.empty()) {
    vertices = read_vertex_table(workspace, *set, std::nullopt, {});
  } else if (ids) {
    vertices = {ids->size(), 0,
                set->has_names ? ascending_labels(host, as_names(host, *ids)) : *ids};
  } else if (!set->count) {
    return false;
  }
  save_csr(host, *as_numbering(host, vertices, "the set " + name), file);
  return true;
}

void finish_types(const std::filesystem::path& schema,
                  const std::map<std::string, std::filesystem::path>& sets,
                  const std::filesystem::path& folder) {
  const Executor host;
  TypedRelations graph;
  for (const auto& [name, file] : sets) graph.sets[name] = map_csr(host, file, {}, nullptr).ends[0];
  const GraphSchema parsed = read_schema(schema);
  for (const EdgeType& type : edge_types_in(parsed)) {
    graph.add(type, {});
    Relation& relation = graph.relations.at(type);
    relation.offsets = zeros(host, relation.num_rows() + 1, ElementType::int32);
  }
  for (const EdgeSchema& relation : parsed.edges) {
    if (!relation.reverse.empty())
      graph.relations.at(relation.type).options[kReverse] = {escaped_bytes(relation.reverse)};
  }
  save_csr(host, graph, folder / shards::kTypesFile, {});
}

}  // namespace csrforge::tasks
