// Choosing vertices, putting them in order, and drawing weights.
#include "prepare/preparation.hpp"

#include <fmt/format.h>

#include "core/messages.hpp"
#include "core/transfer.hpp"
#include "ids/label_sets.hpp"
#include "prepare/components.hpp"
#include "prepare/cores.hpp"
#include "prepare/cuthill_mckee.hpp"
#include "primitives/for_each.hpp"
#include "primitives/ids.hpp"

namespace csrforge {
namespace {

/// Each use of the seed gets numbers that are independent of the others'.
std::uint64_t salt_for(std::uint64_t seed, int use) { return mix_bits(mix_bits(~seed) + use); }

Selection in_cuthill_mckee_order(const Executor& executor, const Relation& graph,
                                 Selection selection) {
  const Array order =
      copy_into(executor, reverse_cuthill_mckee(executor, adjacency_of(executor, graph)), executor);
  const Array places = places_in(executor, order, order.size());
  for (int side = 0; side < graph.num_sets(); ++side) {
    Array& selected = selection.at(side);
    const Array own = shared_slice(places, first_vertex(graph, side), graph.ends.at(side)->count);
    selected = selected.size() == order.size()
                   ? with_type(executor, order, selected.type())
                   : gather(executor, selected,
                            ascending_order(executor, gather(executor, own, selected)));
  }
  if (graph.has_one_vertex_set()) selection[1] = selection[0];
  return selection;
}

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
  if (order == Reorder::rcm) return in_cuthill_mckee_order(executor, graph, selection);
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

Array in_listed_order(const Executor& executor, const VertexSet& set, const Array& selected,
                      const Labels& listed, bool is_pruned) {
  const Executor host = host_executor(executor);
  if (const auto repeat = first_repeat(host, listed))
    throw DataError(fmt::format("`.reorder_by` lists the vertex {} twice; remove one",
                                shown_label(listed, repeat->first)));
  const Array vertices = copy_into(executor, selected, host);
  const Labels labels =
      gather(host, set.labels ? copy_into(executor, *set.labels, host) : labels_or_ids(host, set),
             vertices);
  for (const bool is_unlisted : {true, false}) {
    const Labels odd =
        is_unlisted ? labels_not_in(host, labels, listed) : labels_not_in(host, listed, labels);
    if (odd.size() > 0 && (is_unlisted || !is_pruned))
      throw DataError(
          fmt::format("`.reorder_by` must list each vertex once, and {} is {}; correct the list",
                      shown_label(odd, 0), is_unlisted ? "not listed" : "no vertex"));
    if (labels.size() == listed.size()) break;
  }
  return copy_into(
      executor, gather(host, vertices, ascending_order(host, places_among(host, labels, listed))),
      executor);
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
