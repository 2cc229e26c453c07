// The figures of each vertex, as reductions over its row.
#include "core/trace.hpp"
#include "graph/coo.hpp"
#include "graph/relation.hpp"
#include "graph/validate.hpp"
#include "primitives/ids.hpp"
#include "stats/figures.hpp"
#include "stats/steps.hpp"

namespace csrforge {
namespace {

Array strengths(const Executor& executor, const Relation& graph, const Array& weights) {
  if (weights.type() == ElementType::float32)
    return reduce_segments(executor, rows_of(graph), WidenedFloats{weights.as<float>().data()});
  try {
    return segmented_reduce(executor, weights, graph.offsets, Reduction::sum);
  } catch (const DataError&) {
    throw DataError(
        "the sum of a vertex's weights does not fit int64; use `.weight_type = "
        "ElementType::float64`");
  }
}

}  // namespace

VertexStatistics vertex_statistics(const Executor& executor, const Graph& graph,
                                   Direction direction) {
  const TraceRange trace;
  return vertex_statistics(executor, checked_on_device(executor, graph), direction);
}

VertexStatistics vertex_statistics(const Executor& executor, Relation local, Direction direction) {
  std::erase_if(local.columns, [](const TableColumn& column) { return column.key != kWeights; });
  // One layout for each direction, so that floats add in one order.
  if (local.rows != rows_for(direction) || local.order != Order::sorted)
    local = regroup(executor, local, rows_for(direction));
  const Array counts = count_degrees(executor, local, direction);
  VertexStatistics statistics{with_type(executor, counts, ElementType::int64),
                              reduce_segments(executor, rows_of(local), NewNeighbors{local})};
  if (const auto weights = local.weights())
    statistics.strength = strengths(executor, local, *weights);
  if (local.has_one_vertex_set()) {
    const auto extreme = [&](Reduction reduction) {
      return with_type(executor, reduce_neighbor_degrees(executor, local, counts, reduction),
                       ElementType::int64);
    };
    statistics.neighbor_degree = {reduce_neighbor_degrees(executor, local, counts, Reduction::mean),
                                  extreme(Reduction::min), extreme(Reduction::max)};
    executor.synchronize();
  }
  return statistics;
}

}  // namespace csrforge
