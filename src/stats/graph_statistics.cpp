// The figures of a whole graph.

#include <utility>

#include "core/trace.hpp"
#include "graph/assemble.hpp"
#include "graph/coo.hpp"
#include "graph/relation.hpp"
#include "graph/validate.hpp"
#include "primitives/reduce.hpp"
#include "stats/figures.hpp"
#include "stats/moments.hpp"
#include "stats/steps.hpp"

namespace csrforge {
namespace {

/// The graph's rows are sorted, so repeats stand together.
std::int64_t count_repeats(const Executor& executor, const Relation& graph) {
  if (graph.num_edges() == 0) return 0;
  return static_cast<std::int64_t>(
      reduce_items(executor, graph.num_edges() - 1, CountEqualNeighbors{{}, graph.indices})
          .sums[0] -
      reduce_items(executor, graph.num_rows(), CountEqualAcrossRows{{}, graph}).sums[0]);
}

/// Returns the graph with every edge going from its higher end to its lower. Sorting costs less
/// than a search for each edge's reverse.
Relation fold(const Executor& executor, const Relation& graph, const Assembler& assembler) {
  const ElementType type = integer_type_for(executor, graph.num_rows() - 1);
  EdgeTable folded{{executor, graph.num_edges(), type}, {executor, graph.num_edges(), type}};
  visit_segments(executor, rows_of(graph),
                 FoldEntries{graph.indices, folded.sources, folded.destinations});
  if (assembler) return assembler(std::move(folded), graph.shape());
  // A list in braces would be a copy, and keep the edges until the end of the sort.
  std::vector<EdgeTable> batches;
  batches.push_back(std::move(folded));
  return assemble(executor, std::move(batches), graph.shape(), {});
}

/// The figures that tell one pair of vertices from another, and so need sorted rows.
void describe_pairs(const Executor& executor, const Relation& graph, const Assembler& assembler,
                    GraphStatistics& statistics) {
  statistics.duplicate_edges = count_repeats(executor, graph);
  if (!graph.has_one_vertex_set()) return;
  const auto [loops] = reduce_items(executor, graph.num_rows(), CountLoops{{}, graph});
  statistics.self_loops = static_cast<std::int64_t>(loops[0]);
  const int128 links = graph.num_edges() - statistics.duplicate_edges - loops[1];
  if (links == 0) return;
  const std::int64_t mutual =
      count_repeats(executor, fold(executor, graph, assembler)) - statistics.duplicate_edges;
  statistics.reciprocity = static_cast<double>(2 * mutual) / static_cast<double>(links);
}

/// Over the entries, the sum of the row's degree times the column's.
int128 degree_products(const Executor& executor, const Relation& graph, const Array& row_degrees,
                       const Array& column_degrees) {
  const Array sums = reduce_neighbor_degrees(executor, graph, column_degrees, Reduction::sum);
  return reduce_items(executor, sums.size(), DotProduct{{}, row_degrees, sums}).sums[0];
}

}  // namespace

std::int64_t duplicate_edges(const Executor& executor, const Graph& graph) {
  const TraceRange trace;
  const Relation local = checked_on_device(executor, graph);
  return count_repeats(executor,
                       local.order == Order::sorted ? local : regroup(executor, local, local.rows));
}

GraphStatistics graph_statistics(const Executor& executor, const Graph& graph) {
  const TraceRange trace;
  return graph_statistics(executor, checked_on_device(executor, graph));
}

GraphStatistics graph_statistics(const Executor& executor, const Relation& graph,
                                 const Assembler& assembler) {
  Relation local = graph;
  GraphStatistics statistics{graph.num_sources(), graph.num_destinations(), graph.num_edges()};
  if (const auto weights = graph.weights())
    statistics.weights = describe_weights(executor, *weights);
  local.columns.clear();
  if (local.order != Order::sorted) local = regroup(executor, local, local.rows);
  describe_pairs(executor, local, assembler, statistics);

  const Array in = count_degrees(executor, local, Direction::in);
  const Array out = count_degrees(executor, local, Direction::out);
  statistics.in_degree = describe_degrees(executor, in, local.ends[1]->labels);
  statistics.out_degree = describe_degrees(executor, out, local.ends[0]->labels);
  for (DegreeStatistics* degrees : {&statistics.in_degree, &statistics.out_degree}) {
    for (RankedVertex& ranked : degrees->top) {
      if (graph.ends[0]->base != 0 && ranked.label == Label())
        ranked.label = ranked.vertex + graph.ends[0]->base;
    }
  }
  if (local.has_one_vertex_set()) {
    statistics.isolated_vertices = static_cast<std::int64_t>(
        reduce_items(executor, in.size(), CountIsolated{{}, in, out}).sums[0]);
  }
  const bool by_source = local.rows == Rows::source;
  statistics.assortativity = Moments::over_entries(statistics.out_degree.histogram)
                                 .correlation(Moments::over_entries(statistics.in_degree.histogram),
                                              degree_products(executor, local, by_source ? out : in,
                                                              by_source ? in : out));
  return statistics;
}

}  // namespace csrforge
