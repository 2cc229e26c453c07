// The public calls, which check their arguments and wait for their results.
#include <fmt/format.h>

#include "core/trace.hpp"
#include "core/transfer.hpp"
#include "csrforge/prepare.hpp"
#include "graph/validate.hpp"
#include "prepare/components.hpp"
#include "prepare/cores.hpp"
#include "prepare/structure.hpp"
#include "prepare/subgraph.hpp"
#include "prepare/triangles.hpp"
#include "primitives/for_each.hpp"
#include "primitives/ids.hpp"

namespace csrforge {
namespace {

template <class Result>
Result finished(const Executor& executor, Result result) {
  executor.synchronize();
  return result;
}

/// Returns the vertices that a mask or a list names, ascending and once each.
Array chosen_vertices(const Executor& executor, const Array& given, std::int64_t count) {
  const Array flags = zeros(executor, count, ElementType::int32);
  if (given.type() == ElementType::uint8) {
    if (given.size() != count)
      throw UsageError(fmt::format("the mask has {} values for {} vertices", given.size(), count));
    for_each(executor, count, WidenMask{given.as<std::uint8_t>().data(), flags});
  } else {
    require_integers(given, "vertices");
    if (const auto fault = first_out_of_range(executor, given, count))
      throw DataError(fmt::format("{} is not one of the graph's {} vertices", fault->id, count));
    for_each(executor, given.size(), FlagListed{given, flags});
  }
  return places_of(executor, flags, 0, true);
}

}  // namespace

Graph subgraph(const Executor& executor, const Graph& graph, ArrayView vertices) {
  const TraceRange trace;
  const Relation local = checked_on_device(executor, graph);
  const Array chosen =
      chosen_vertices(executor, on_device(executor, vertices), vertex_count(local));
  Relation table = take_vertices(executor, local, by_sides(executor, local, chosen));
  fit_widths(executor, table, IndexWidth::automatic);

  return finished(executor, to_graph(table));
}

Array components(const Executor& executor, const Graph& graph) {
  const TraceRange trace;
  return finished(executor, find_components(executor, checked_on_device(executor, graph)));
}

Array core_numbers(const Executor& executor, const Graph& graph) {
  const TraceRange trace;
  const Adjacency adjacency = adjacency_of(executor, checked_on_device(executor, graph));
  return finished(executor, find_core_numbers(executor, adjacency));
}

Array triangles(const Executor& executor, const Graph& graph) {
  const TraceRange trace;
  const Adjacency adjacency = adjacency_of(executor, checked_on_device(executor, graph));
  return finished(executor, count_triangles(executor, adjacency));
}

StructureStatistics structure_statistics(const Executor& executor, const Graph& graph) {
  const TraceRange trace;
  return find_structure(executor, checked_on_device(executor, graph)).figures;
}

}  // namespace csrforge
