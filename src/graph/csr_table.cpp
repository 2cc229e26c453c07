// Between the public Graph and the table of columns, and between devices.
#include "graph/csr_table.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/transfer.hpp"

namespace csrforge {
namespace {

template <class Copy>
Graph copy_arrays(const Graph& graph, Copy copy_array) {
  CsrTable table = to_table(graph);
  // One set of vertices has one set of labels, which is copied once.
  if (!graph.bipartite) table.structure.destination_labels.reset();
  for (Array* array : arrays_of(table)) *array = copy_array(*array);
  if (!graph.bipartite) table.structure.destination_labels = table.structure.source_labels;
  return to_graph(std::move(table));
}

}  // namespace

CsrTable to_table(Graph graph) {
  ColumnList columns;
  if (const std::optional<Array> weights = std::exchange(graph.weights, {}))
    columns.push_back({kWeights, *weights});
  std::ranges::sort(graph.attributes, {}, &Attribute::name);
  for (Attribute& attribute : graph.attributes)
    columns.push_back({column_for(attribute.name), std::exchange(attribute.values, {})});
  if (const std::optional<Array> ids = std::exchange(graph.edge_ids, {}))
    columns.push_back({kEdgeIds, *ids});
  return {std::move(graph), std::move(columns)};
}

Graph to_graph(CsrTable table) {
  Graph& graph = table.structure;
  graph.weights = column_named(table.columns, kWeights);
  graph.edge_ids = column_named(table.columns, kEdgeIds);
  for (Attribute& attribute : graph.attributes)
    attribute.values = column_named(table.columns, column_for(attribute.name)).value_or(Array{});
  return std::move(graph);
}

std::vector<Array*> arrays_of(CsrTable& table) {
  Graph& graph = table.structure;
  std::vector<Array*> arrays{&graph.offsets, &graph.indices};
  for (TableColumn& column : table.columns) arrays.push_back(&column.values);
  const auto add = [&](std::optional<Labels>& labels) {
    if (labels) arrays.push_back(&labels->values);
    if (labels && labels->name_offsets) arrays.push_back(&*labels->name_offsets);
  };
  add(graph.source_labels);
  add(graph.destination_labels);
  for (Attribute& attribute : graph.attributes) add(attribute.categories);
  return arrays;
}

std::string_view name_of(Rows rows) { return rows == Rows::source ? "source" : "destination"; }
std::string_view name_of(Order order) {
  constexpr std::array kNames{"sorted", "input", "attribute"};
  return kNames.at(static_cast<std::size_t>(order));
}

Graph copy_to_device(const Executor& executor, const Graph& graph) {
  return copy_arrays(graph, [&](ArrayView array) { return copy_to_device(executor, array); });
}

Graph copy_to_host(const Executor& executor, const Graph& graph) {
  return copy_arrays(graph, [&](ArrayView array) { return copy_to_host(executor, array); });
}

Graph copy_into(const Executor& executor, const Graph& graph, const Executor& target) {
  return copy_arrays(graph, [&](const Array& array) { return copy_into(executor, array, target); });
}

Graph on_device(const Executor& executor, const Graph& graph) {
  return graph.device() == executor.device() ? graph : copy_to_device(executor, graph);
}

Graph on_host(const Executor& executor, const Graph& graph) {
  return graph.device().is_cuda() ? copy_to_host(executor, graph) : graph;
}

}  // namespace csrforge
