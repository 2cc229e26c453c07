// A graph with its directions and repeats ignored, as cores and triangles need it.
#pragma once

#include "graph/load.hpp"
#include "prepare/vertices.hpp"
#include "stats/steps.hpp"

namespace csrforge {

struct Adjacency {
  /// Symmetric, sorted and free of repeats. They may have loops, which count for nothing.
  Relation rows;
  /// The number of each vertex's neighbours.
  Array degrees;
};

/// Says whether the adjacency can share the graph's arrays, and need not be built.
inline bool is_own_adjacency(const Relation& graph) {
  return graph.symmetric && graph.unique && graph.order == Order::sorted;
}

/// The graph is sound, and on the executor's device.
Adjacency adjacency_of(const Executor& executor, const Relation& graph);

/// Returns the most memory that building it holds, the graph included. The load's rows count the
/// vertices of both sides.
std::int64_t bytes_for_adjacency(const Load& load);

struct CountNeighbours {
  SortedRows rows;
  IntegerWriter degrees;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t vertex) const {
    const std::int64_t begin = rows.offsets[vertex];
    const std::int64_t end = rows.offsets[vertex + 1];
    const std::int64_t own = rows.find(begin, end, vertex);
    degrees.set(vertex, end - begin - (own < end && rows.indices[own] == vertex ? 1 : 0));
  }
};

}  // namespace csrforge
