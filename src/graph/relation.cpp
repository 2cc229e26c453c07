// Between the public Graph and a relation, and between devices.
#include "graph/relation.hpp"

#include <algorithm>
#include <utility>

#include "core/element_types.hpp"
#include "core/transfer.hpp"

namespace csrforge {

VertexSets vertex_sets(VertexSet sources, std::optional<VertexSet> destinations) {
  const auto first = std::make_shared<const VertexSet>(std::move(sources));
  return {first,
          destinations ? std::make_shared<const VertexSet>(*std::move(destinations)) : first};
}

Relation::Relation() {
  // A small build makes several empty relations, so they share a set that nothing owns.
  static const VertexSet none;
  ends.fill({std::shared_ptr<void>(), &none});
}

Relation::Relation(const GraphProperties& properties,
                   const std::array<std::optional<Labels>, 2>& labels)
    : rows(properties.rows),
      order(properties.order),
      order_by(properties.order_by),
      bipartite(properties.bipartite),
      symmetric(properties.symmetric),
      unique(properties.unique) {
  const VertexSet destinations{properties.num_destinations, properties.base, labels[1]};
  // Labels that differ stay apart, for `layout_fault` to find.
  const auto size_of_labels = [&](int side) {
    return labels.at(side) ? labels.at(side).value_or(Labels{}).size() : -1;
  };
  const bool has_two = bipartite || properties.num_sources != destinations.count ||
                       size_of_labels(0) != size_of_labels(1);
  ends = vertex_sets({properties.num_sources, properties.base, labels[0]},
                     has_two ? std::optional(destinations) : std::nullopt);
}

GraphProperties Relation::properties() const {
  return {num_sources(), num_destinations(), rows,   order,   ends[0]->base,
          bipartite,     symmetric,          unique, order_by};
}

TableColumn to_column(const Attribute& attribute, Role role) {
  TableColumn column{
      {role, attribute.name}, attribute.values, Meaning::number, attribute.categories};
  if (attribute.is_nullable && is_integer(attribute.values.type()))
    column.meaning = Meaning::nullable;
  if (attribute.categories) column.meaning = Meaning::category;
  if (attribute.is_time)
    std::tie(column.meaning, column.zone) = std::pair(Meaning::time, attribute.zone);
  return column;
}

void Relation::set_vertex_columns(const std::array<ColumnList, 2>& lists) {
  std::array sets{*ends[0], *ends[1]};
  for (const int side : {0, 1}) sets.at(side).columns = lists.at(side);
  ends = vertex_sets(sets[0], has_one_vertex_set() ? std::nullopt : std::optional(sets[1]));
}

ColumnList to_columns(const std::vector<Attribute>& attributes) {
  ColumnList columns;
  for (const Attribute& attribute : attributes) columns.push_back(to_column(attribute));
  std::ranges::sort(columns, {}, &TableColumn::key);
  return columns;
}

std::vector<Attribute> to_attributes(const ColumnList& columns) {
  std::vector<Attribute> attributes;
  for (const auto& [key, values, meaning, categories, zone] : columns) {
    if (key.role == Role::attribute)
      attributes.push_back({key.name, values, meaning == Meaning::time, categories, zone,
                            meaning == Meaning::nullable});
  }
  return attributes;
}

Relation to_relation(const Graph& graph) {
  Relation relation(graph, {graph.source_labels, graph.destination_labels});
  relation.offsets = graph.offsets;
  relation.indices = graph.indices;
  relation.options = graph.options;
  if (graph.weights) relation.columns.push_back({kWeights, *graph.weights});
  if (graph.edge_ids) relation.columns.push_back({kEdgeIds, *graph.edge_ids});
  for (const Attribute& attribute : graph.attributes)
    relation.columns.push_back(to_column(attribute));
  std::ranges::sort(relation.columns, {}, &TableColumn::key);
  if (!graph.vertex_attributes.empty() || !graph.destination_attributes.empty())
    relation.set_vertex_columns(
        {to_columns(graph.vertex_attributes), to_columns(graph.destination_attributes)});
  return relation;
}

Graph to_graph(const Relation& relation) {
  return {relation.properties(),
          relation.offsets,
          relation.indices,
          relation.weights(),
          column_values(relation.columns, kEdgeIds),
          relation.ends[0]->labels,
          relation.ends[1]->labels,
          to_attributes(relation.columns),
          relation.options,
          to_attributes(relation.ends[0]->columns),
          to_attributes(relation.ends[1]->columns)};
}

namespace {

using Change = std::function<Array(const Array&)>;

void change_labels(std::optional<Labels>& labels, const Change& change) {
  if (labels) labels->values = change(labels->values);
  if (labels && labels->name_offsets) labels->name_offsets = change(*labels->name_offsets);
}

void change_columns(ColumnList& columns, const Change& change) {
  for (TableColumn& column : columns) {
    column.values = change(column.values);
    change_labels(column.categories, change);
  }
}

}  // namespace

VertexSet map_arrays(VertexSet set, const Change& change) {
  change_labels(set.labels, change);
  change_columns(set.columns, change);
  return set;
}

Relation map_arrays(Relation relation, const Change& change) {
  relation.offsets = change(relation.offsets);
  relation.indices = change(relation.indices);
  change_columns(relation.columns, change);
  const auto changed_set = [&](int side) { return map_arrays(*relation.ends.at(side), change); };
  relation.ends = vertex_sets(
      changed_set(0), relation.has_one_vertex_set() ? std::nullopt : std::optional(changed_set(1)));
  return relation;
}

Relation copy_into(const Executor& executor, const Relation& relation, const Executor& target) {
  return map_arrays(relation,
                    [&](const Array& array) { return copy_into(executor, array, target); });
}

Graph copy_to_device(const Executor& executor, const Graph& graph) {
  return to_graph(map_arrays(to_relation(graph),
                             [&](ArrayView array) { return copy_to_device(executor, array); }));
}

Graph copy_to_host(const Executor& executor, const Graph& graph) {
  return to_graph(map_arrays(to_relation(graph),
                             [&](ArrayView array) { return copy_to_host(executor, array); }));
}

std::string_view name_of(Rows rows) { return rows == Rows::source ? "source" : "destination"; }
std::string_view name_of(Order order) {
  constexpr std::array kNames{"sorted", "input", "attribute"};
  return kNames.at(static_cast<std::size_t>(order));
}

}  // namespace csrforge
