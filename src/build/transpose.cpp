#include <utility>

#include "build/assemble.hpp"
#include "build/structure.hpp"
#include "csrforge/build.hpp"

namespace csrforge {

Graph transpose(const Executor& executor, const Graph& graph, IndexWidth index_width) {
  const Graph local = on_device(executor, graph);
  if (const auto fault = range_fault(executor, local))
    throw DataError("the graph is unsound: " + *fault);
  std::vector<EdgeArrays> edges{{expand_rows(executor, local), local.indices}};
  if (graph.rows == Rows::destination) std::swap(edges[0].sources, edges[0].destinations);
  const BuildOptions options{
      .rows = graph.rows == Rows::source ? Rows::destination : Rows::source,
      // The old rows ascend, so keeping the entries' order leaves the new rows sorted.
      .order = Order::input,
      .vertices = Shape{graph.num_sources, graph.num_destinations},
      .index_width = index_width,
      .edge_ids = graph.edge_ids.has_value(),
  };
  std::optional<Graph> result = assemble(executor, std::move(edges), options, local.edge_ids);
  if (!result) throw UsageError("the graph changed while it was being transposed");
  static_cast<GraphProperties&>(*result) = graph;
  result->rows = options.rows;
  result->order = Order::sorted;
  return *std::move(result);
}

}  // namespace csrforge
