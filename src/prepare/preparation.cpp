// Choosing vertices, putting them in order, and drawing weights.
#include "prepare/preparation.hpp"

#include "prepare/components.hpp"
#include "prepare/cores.hpp"
#include "primitives/for_each.hpp"
#include "primitives/ids.hpp"

namespace csrforge {
namespace {

/// Each use of the seed gets numbers that are independent of the others'.
std::uint64_t salt_for(std::uint64_t seed, int use) { return mix_bits(mix_bits(~seed) + use); }

}  // namespace

Selection select_core(const Executor& executor, const Relation& graph, Shape least_degrees) {
  return by_sides(
      executor, graph,
      find_core(executor, adjacency_of(executor, graph), {least_degrees, graph.num_sources()}));
}

Selection select_largest_component(const Executor& executor, const Relation& graph) {
  return by_sides(executor, graph, largest_component(executor, find_components(executor, graph)));
}

Selection reordered(const Executor& executor, const Relation& graph, Selection selection,
                    Reorder order, std::uint64_t seed) {
  const auto reorder_side = [&](int side) {
    const Array& vertices = selection.at(side);
    const Array keys = zeros(executor, vertices.size(), ElementType::int64);
    const auto subtract = [&](Rows end) {
      const Array degrees =
          count_degrees(executor, graph, end == Rows::source ? Direction::out : Direction::in);
      for_each(executor, keys.size(),
               SubtractDegrees{degrees, vertices, keys.as<std::int64_t>().data()});
    };
    if (order == Reorder::random) {
      for_each(executor, keys.size(), DrawKeys{salt_for(seed, 1 + side), keys});
    } else if (!graph.has_one_vertex_set()) {
      subtract(side == 0 ? Rows::source : Rows::destination);
    } else {
      subtract(graph.rows);
      if (!graph.symmetric) subtract(opposite(graph.rows));
    }
    return gather(executor, vertices, ascending_order(executor, keys));
  };
  selection[0] = reorder_side(0);
  selection[1] = graph.has_one_vertex_set() ? selection[0] : reorder_side(1);
  return selection;
}

Array draw_weights(const Executor& executor, const Relation& graph, const Selection& first_numbers,
                   WeightRange range, std::uint64_t seed) {
  Array weights(executor, graph.num_edges(), ElementType::int32);
  visit_segments(executor, rows_of(graph),
                 DrawWeights{graph.indices, first_numbers.at(graph.row_side()),
                             first_numbers.at(1 - graph.row_side()), salt_for(seed, 0), range,
                             weights.as<std::int32_t>().data(), weights.size()});
  return weights;
}

}  // namespace csrforge
