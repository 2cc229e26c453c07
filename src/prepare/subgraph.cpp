// The selected rows are copied with their neighbours renumbered, and then lose those that went.
#include "prepare/subgraph.hpp"

#include <algorithm>
#include <utility>

#include "graph/assemble.hpp"
#include "primitives/for_each.hpp"
#include "primitives/id_steps.hpp"
#include "primitives/ids.hpp"
#include "primitives/reduce.hpp"

namespace csrforge {
namespace {

constexpr std::int64_t kRemoved = -1;

Labels labels_of(const Executor& executor, const std::optional<Labels>& labels, std::int64_t base,
                 const Array& vertices) {
  if (labels) return gather(executor, *labels, vertices);
  const Array ids(executor, vertices.size(), ElementType::int64);
  for_each(executor, ids.size(), CopyIds{vertices, ids, base});
  return {ids, std::nullopt};
}

void describe_selection(const Executor& executor, Graph& graph, const Selection& selection) {
  // Two sides stay apart, even if they now have as many vertices as each other.
  graph.bipartite = !has_one_vertex_set(graph);
  graph.num_sources = selection[0].size();
  graph.num_destinations = selection[1].size();
  graph.source_labels = labels_of(executor, graph.source_labels, graph.base, selection[0]);
  graph.destination_labels =
      graph.bipartite ? labels_of(executor, graph.destination_labels, graph.base, selection[1])
                      : graph.source_labels;
  graph.base = 0;
}

void drop_removed_neighbours(const Executor& executor, Graph& graph, Array& entries) {
  const Array places(executor, graph.num_edges() + 1, graph.offsets.type());
  for_each(executor, graph.num_edges(), FlagValue{graph.indices, kRemoved, true, places});
  const std::int64_t kept = scan_in_place(executor, places);
  graph.offsets = gather(executor, places, graph.offsets);
  graph.indices = keep_flagged(executor, graph.indices, places, kept);
  if (entries.size() > 0) entries = keep_flagged(executor, entries, places, kept);
}

}  // namespace

Selection all_vertices(const Executor& executor, const Graph& graph) {
  return by_sides(executor, graph, sequence(executor, vertex_count(graph)));
}

Selection by_sides(const Executor& executor, const Graph& graph, const Array& vertices) {
  if (has_one_vertex_set(graph)) return {vertices, vertices};
  const std::int64_t sources =
      std::min(vertices.size(), reduce_items(executor, vertices.size(),
                                             FirstWhere<IsAtLeast>{{vertices, graph.num_sources}}));
  const Array destinations(executor, vertices.size() - sources, vertices.type());
  for_each(
      executor, destinations.size(),
      CopyIds{slice(vertices, sources, destinations.size()), destinations, -graph.num_sources});
  return {shared_slice(vertices, 0, sources), destinations};
}

CsrTable take_vertices(const Executor& executor, CsrTable table, const Selection& selection) {
  Graph& graph = table.structure;
  const RowList list(executor, graph, selection.at(row_side(graph)));
  const Array new_numbers =
      places_in(executor, selection.at(1 - row_side(graph)), graph.num_columns());
  const Array indices(executor, list.items, new_numbers.type());
  Array entries(executor, table.columns.empty() ? 0 : list.items, list.starts.type());
  visit_segments(executor, list.segments(),
                 TakeEntries{list.shifts, graph.indices, new_numbers, indices, entries.size() > 0,
                             entries, graph.num_edges()});
  graph.offsets = list.starts;
  graph.indices = indices;
  if (id_range(executor, indices).min == kRemoved)
    drop_removed_neighbours(executor, graph, entries);
  for (TableColumn& column : table.columns)
    column.values = gather(executor, column.values, entries);
  describe_selection(executor, graph, selection);
  return table;
}

void fit_widths(const Executor& executor, CsrTable& table, IndexWidth width) {
  Graph& graph = table.structure;
  graph.offsets = with_type(executor, graph.offsets,
                            choose_type(executor, width, graph.num_edges(), "offsets"));
  graph.indices = with_type(executor, graph.indices,
                            choose_type(executor, width, graph.num_columns() - 1, "indices"));
  fit_edge_ids(executor, table.columns, width);
}

}  // namespace csrforge
