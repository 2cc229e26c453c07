// Expanding offsets into rows, on the merge path of the segmented reduction.
#include "graph/coo.hpp"

#include <utility>

#include "graph/steps.hpp"

namespace csrforge {

Array expand_rows(const Executor& executor, const Relation& graph) {
  Array rows(executor, graph.num_edges(), integer_type_for(executor, graph.num_rows() - 1));
  visit_segments(executor, rows_of(graph), ExpandRows{rows});
  return rows;
}

EdgeTable edges_of(const Executor& executor, const Relation& graph) {
  EdgeTable edges{expand_rows(executor, graph), graph.indices, graph.columns};
  if (graph.rows == Rows::destination) std::swap(edges.sources, edges.destinations);
  return edges;
}

}  // namespace csrforge
