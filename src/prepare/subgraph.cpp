// The selected rows are copied with their neighbours renumbered, and then lose those that went.
#include "prepare/subgraph.hpp"

#include <algorithm>

#include "graph/assemble.hpp"
#include "primitives/for_each.hpp"
#include "primitives/id_steps.hpp"
#include "primitives/ids.hpp"
#include "primitives/reduce.hpp"

namespace csrforge {
namespace {

constexpr std::int64_t kRemoved = -1;

VertexSet select_from(const Executor& executor, const VertexSet& set, const Array& vertices) {
  const auto select = [&](const Array& values) { return gather(executor, values, vertices); };
  VertexSet selected{.count = vertices.size(), .columns = map_columns(set.columns, select)};
  if (set.labels) {
    selected.labels = gather(executor, *set.labels, vertices);
  } else {
    const Array ids(executor, vertices.size(), ElementType::int64);
    for_each(executor, ids.size(), CopyIds{vertices, ids, set.base});
    selected.labels = {ids, std::nullopt};
  }
  return selected;
}

void drop_removed_neighbours(const Executor& executor, Relation& graph, Array& entries) {
  const Array places(executor, graph.num_edges() + 1, graph.offsets.type());
  for_each(executor, graph.num_edges(), FlagValue{graph.indices, kRemoved, true, places});
  const std::int64_t kept = scan_in_place(executor, places);
  graph.offsets = gather(executor, places, graph.offsets);
  graph.indices = keep_flagged(executor, graph.indices, places, kept);
  if (entries.size() > 0) entries = keep_flagged(executor, entries, places, kept);
}

}  // namespace

Selection all_vertices(const Executor& executor, const Relation& graph) {
  return by_sides(executor, graph, sequence(executor, vertex_count(graph)));
}

Selection by_sides(const Executor& executor, const Relation& graph, const Array& vertices) {
  if (graph.has_one_vertex_set()) return {vertices, vertices};
  const std::int64_t sources = std::min(
      vertices.size(), reduce_items(executor, vertices.size(),
                                    FirstWhere<IsAtLeast>{{vertices, graph.num_sources()}}));
  const Array destinations(executor, vertices.size() - sources, vertices.type());
  for_each(
      executor, destinations.size(),
      CopyIds{slice(vertices, sources, destinations.size()), destinations, -graph.num_sources()});
  return {shared_slice(vertices, 0, sources), destinations};
}

Relation take_vertices(const Executor& executor, Relation graph, const Selection& selection) {
  const RowList list(executor, graph, selection.at(graph.row_side()));
  const Array new_numbers =
      places_in(executor, selection.at(1 - graph.row_side()), graph.num_columns());
  const Array indices(executor, list.items, new_numbers.type());
  Array entries(executor, graph.columns.empty() ? 0 : list.items, list.starts.type());
  visit_segments(executor, list.segments(),
                 TakeEntries{list.shifts, graph.indices, new_numbers, indices, entries.size() > 0,
                             entries, graph.num_edges()});
  graph.offsets = list.starts;
  graph.indices = indices;
  if (id_range(executor, indices).min == kRemoved)
    drop_removed_neighbours(executor, graph, entries);
  for (TableColumn& column : graph.columns)
    column.values = gather(executor, column.values, entries);
  // Two sides stay apart, even if they now have as many vertices as each other.
  graph.bipartite = !graph.has_one_vertex_set();
  const auto select = [&](int side) {
    return select_from(executor, *graph.ends.at(side), selection.at(side));
  };
  graph.ends = vertex_sets(select(0), graph.bipartite ? std::optional(select(1)) : std::nullopt);
  return graph;
}

void fit_widths(const Executor& executor, Relation& graph, IndexWidth width) {
  graph.offsets = with_type(executor, graph.offsets,
                            choose_type(executor, width, graph.num_edges(), "offsets"));
  graph.indices = with_type(executor, graph.indices,
                            choose_type(executor, width, graph.num_columns() - 1, "indices"));
  fit_edge_ids(executor, graph.columns, width);
}

}  // namespace csrforge
