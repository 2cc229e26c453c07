// The calls that take a program's own rows, and give its edges back.
#include "core/trace.hpp"
#include "core/transfer.hpp"
#include "csrforge/build.hpp"
#include "csrforge/stats.hpp"
#include "graph/coo.hpp"
#include "graph/validate.hpp"

namespace csrforge {

Graph from_csr(const Executor& executor, const GraphProperties& properties, ArrayView offsets,
               ArrayView indices, const std::optional<ArrayView>& weights) {
  const TraceRange trace;
  Graph graph;
  static_cast<GraphProperties&>(graph) = properties;
  graph.offsets = on_device(executor, offsets);
  graph.indices = on_device(executor, indices);
  if (weights) graph.weights = on_device(executor, *weights);
  validate(executor, graph);
  return graph;
}

void validate(const Executor& executor, const Graph& graph) {
  const TraceRange trace;
  const Relation local = on_device(executor, to_relation(graph));
  std::optional<std::string> fault = structure_fault(executor, local);
  if (!fault && local.symmetric && !recheck(executor, to_graph(local)).symmetric)
    fault = "it is marked as symmetric, and an entry lacks a reverse of the same weight";
  if (!fault && local.unique && local.order != Order::sorted &&
      duplicate_edges(executor, to_graph(local)) > 0)
    fault = "it is marked as unique, and an entry is repeated";
  if (fault) throw DataError("the graph is unsound: " + *fault);
}

EdgeList to_coo(const Executor& executor, const Graph& graph) {
  const TraceRange trace;
  const EdgeTable edges = edges_of(executor, checked_on_device(executor, graph));
  return {edges.sources, edges.destinations};
}

}  // namespace csrforge
