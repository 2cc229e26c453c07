// Expanding rows into edges, and building rows again from those, as transposing does.
#include "graph/coo.hpp"

#include <utility>

#include "core/trace.hpp"
#include "graph/assemble.hpp"
#include "graph/steps.hpp"
#include "graph/validate.hpp"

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

Relation as_regrouped(Relation regrouped, const Relation& graph) {
  regrouped.ends = graph.ends;
  regrouped.bipartite = graph.bipartite;
  regrouped.symmetric = graph.symmetric;
  regrouped.unique = graph.unique;
  regrouped.options = graph.options;
  if (regrouped.order != Order::attribute) regrouped.order = Order::sorted;
  describe_columns(regrouped.columns, graph.columns);
  return regrouped;
}

Relation regroup(const Executor& executor, const Relation& graph, Rows rows,
                 IndexWidth index_width) {
  // The old rows ascend, so keeping the entries' order leaves the new rows sorted. A GPU, though,
  // sorts bare keys faster than it keeps their order.
  const bool sorts = rows == graph.rows || (executor.device().is_cuda() && graph.columns.empty());
  Relation result = assemble(executor, {edges_of(executor, graph)}, graph.shape(),
                             {rows, sorts ? Order::sorted : Order::input, index_width});
  fit_edge_ids(executor, result.columns, index_width);
  return as_regrouped(std::move(result), graph);
}

Relation transpose(const Executor& executor, const Relation& graph, IndexWidth index_width) {
  const Rows rows = opposite(graph.rows);
  if (graph.order != Order::attribute) return regroup(executor, graph, rows, index_width);
  Relation ordered = assemble_ordered(executor, edges_of(executor, graph), graph.shape(),
                                      {.rows = rows, .index_width = index_width}, graph.order_by);
  fit_edge_ids(executor, ordered.columns, index_width);
  return as_regrouped(std::move(ordered), graph);
}

Graph transpose(const Executor& executor, const Graph& graph, IndexWidth index_width) {
  const TraceRange trace;
  return to_graph(transpose(executor, checked_on_device(executor, graph), index_width));
}

}  // namespace csrforge
