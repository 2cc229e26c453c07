// The entries are mirrored, sorted and merged, as a build does it.
#include "prepare/adjacency.hpp"

#include <limits>
#include <utility>

#include "graph/assemble.hpp"
#include "graph/merge.hpp"
#include "graph/mirror.hpp"
#include "primitives/for_each.hpp"
#include "primitives/id_steps.hpp"

namespace csrforge {
namespace {

Relation symmetrized(const Executor& executor, const Relation& graph) {
  const std::int64_t vertices = vertex_count(graph);
  std::vector<EdgeTable> batches(1);
  EdgeTable& edges = batches.front();
  edges = edges_of(executor, graph);
  edges.columns.clear();
  if (const std::int64_t first = first_vertex(graph, 1); first > 0) {
    const Array shifted(executor, edges.size(), integer_type_for(executor, vertices - 1));
    for_each(executor, shifted.size(), CopyIds{edges.destinations, shifted, first});
    edges.destinations = shifted;
  }
  if (!graph.symmetric) {
    edges = concatenate(executor, {edges});
    edges = mirror(executor, edges, {.adds_reverses = true}, {}).edges;
  }
  const Relation sorted = assemble(executor, std::move(batches), {vertices, vertices}, {});
  Relation rows = merge_duplicates(executor, sorted, Duplicates::first, IndexWidth::automatic, 0);
  rows.symmetric = rows.unique = true;
  return rows;
}

}  // namespace

Adjacency adjacency_of(const Executor& executor, const Relation& graph) {
  const Relation rows = is_own_adjacency(graph) ? graph : symmetrized(executor, graph);
  const Array degrees(executor, rows.num_rows(), integer_type_for(executor, rows.num_rows()));
  for_each(executor, degrees.size(), CountNeighbours{rows, degrees});
  return {rows, degrees};
}

std::int64_t bytes_for_adjacency(const Load& load) {
  const std::int64_t pair_bytes = load.rows > std::numeric_limits<std::int32_t>::max() ? 16 : 8;
  return (load.entries * load.entry_bytes) +
         bytes_to_sort({2 * load.entries, pair_bytes, load.rows, 0, load.threads});
}

}  // namespace csrforge
