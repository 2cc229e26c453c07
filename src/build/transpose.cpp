#include <utility>

#include "build/assemble.hpp"
#include "build/structure.hpp"
#include "csrforge/build.hpp"

namespace csrforge {

Graph transpose(const Executor& executor, const Graph& graph, IndexWidth index_width) {
  const Graph local = on_device(executor, graph);
  if (const auto fault = range_fault(executor, local))
    throw DataError("the graph is unsound: " + *fault);
  const Rows rows = graph.rows == Rows::source ? Rows::destination : Rows::source;
  // The old rows ascend, so keeping the entries' order leaves the new rows sorted.
  std::optional<Graph> result =
      assemble(executor, {edges_of(executor, local)},
               {{graph.num_sources, graph.num_destinations}, rows, Order::input, index_width});
  if (!result) throw UsageError("the graph changed while it was being transposed");
  static_cast<GraphProperties&>(*result) = graph;
  result->rows = rows;
  result->order = Order::sorted;
  result->source_labels = local.source_labels;
  result->destination_labels = local.destination_labels;
  return *std::move(result);
}

}  // namespace csrforge
