// Transposing is building again, with the other end of each entry as its row.
#include <utility>

#include "core/trace.hpp"
#include "graph/assemble.hpp"
#include "graph/coo.hpp"
#include "graph/ordered_rows.hpp"
#include "graph/validate.hpp"

namespace csrforge {

CsrTable as_regrouped(CsrTable table, const Graph& graph) {
  Graph& regrouped = table.structure;
  const GraphProperties layout = regrouped;
  static_cast<GraphProperties&>(regrouped) = graph;
  regrouped.rows = layout.rows;
  regrouped.order = layout.order == Order::attribute ? Order::attribute : Order::sorted;
  regrouped.order_by = layout.order_by;
  regrouped.attributes = to_table(graph).structure.attributes;
  regrouped.source_labels = graph.source_labels;
  regrouped.destination_labels = graph.destination_labels;
  return table;
}

CsrTable regroup(const Executor& executor, const CsrTable& table, Rows rows,
                 IndexWidth index_width) {
  const Graph& graph = table.structure;
  // The old rows ascend, so keeping the entries' order leaves the new rows sorted. A GPU, though,
  // sorts bare keys faster than it keeps their order.
  const bool sorts = rows == graph.rows || (executor.device().is_cuda() && table.columns.empty());
  CsrTable result =
      assemble(executor, {edges_of(executor, table)}, {graph.num_sources, graph.num_destinations},
               {rows, sorts ? Order::sorted : Order::input, index_width});
  fit_edge_ids(executor, result.columns, index_width);
  return as_regrouped(std::move(result), graph);
}

Graph transpose(const Executor& executor, const Graph& graph, IndexWidth index_width) {
  const TraceRange trace;
  const CsrTable table = to_table(checked_on_device(executor, graph));
  const Rows rows = opposite(graph.rows);
  if (graph.order != Order::attribute) return to_graph(regroup(executor, table, rows, index_width));
  CsrTable ordered = assemble_ordered(executor, edges_of(executor, table),
                                      {graph.num_sources, graph.num_destinations},
                                      {.rows = rows, .index_width = index_width}, graph.order_by);
  fit_edge_ids(executor, ordered.columns, index_width);
  return to_graph(as_regrouped(std::move(ordered), table.structure));
}

}  // namespace csrforge
