// The ordinary builder mirrors the entries and merges their repeats.
#include "prepare/adjacency.hpp"

#include <limits>
#include <utility>

#include "primitives/for_each.hpp"
#include "primitives/id_steps.hpp"

namespace csrforge {
namespace {

Graph symmetrized(const Executor& executor, const Graph& graph) {
  const std::int64_t vertices = vertex_count(graph);
  RawEdges edges{.declared = {.vertices = Shape{vertices, vertices},
                              .symmetry = graph.symmetric ? Symmetry::listed : Symmetry::none}};
  edges.batches.push_back(edges_of(executor, {graph}));
  if (const std::int64_t first = first_vertex(graph, 1); first > 0) {
    Array& destinations = edges.batches.front().destinations;
    const Array shifted(executor, destinations.size(), integer_type_for(executor, vertices - 1));
    for_each(executor, shifted.size(), CopyIds{destinations, shifted, first});
    destinations = shifted;
  }
  const Plan plan = make_plan({.symmetrize = true}, edges);
  return build_whole(executor, plan, std::move(edges)).rows.structure;
}

}  // namespace

Adjacency adjacency_of(const Executor& executor, const Graph& graph) {
  const Graph rows = is_own_adjacency(graph) ? graph : symmetrized(executor, graph);
  const Array degrees(executor, rows.num_rows(), integer_type_for(executor, rows.num_rows()));
  for_each(executor, degrees.size(), CountNeighbours{rows, degrees});
  return {rows, degrees};
}

std::int64_t bytes_for_adjacency(const Load& load) {
  const std::int64_t pair_bytes = load.rows > std::numeric_limits<std::int32_t>::max() ? 16 : 8;
  return (load.entries * load.entry_bytes) +
         bytes_needed({}, {2 * load.entries, pair_bytes, load.rows, 0, load.threads});
}

}  // namespace csrforge
