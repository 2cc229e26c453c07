// In a symmetric graph, two neighbours of each vertex mostly reveal one giant component, and its
// rows can then be skipped. That is Afforest, by Sutton, Ben-Nun and Barak.
#include "prepare/components.hpp"

#include <algorithm>
#include <map>
#include <vector>

#include "core/transfer.hpp"
#include "primitives/for_each.hpp"
#include "primitives/ids.hpp"

namespace csrforge {
namespace {

constexpr int kFirstNeighbours = 2;
constexpr std::int64_t kSamples = 1024;

/// The roots go to another array, since halving a path could overwrite one with a mere ancestor.
Array roots_in(const Executor& executor, const Array& parents) {
  Array roots(executor, parents.size(), parents.type());
  for_each(executor, roots.size(), FindRoots{{parents}, roots});
  return roots;
}

std::int64_t commonest_in_sample(const Executor& executor, const Array& roots) {
  std::vector<std::int64_t> places(kSamples);
  for (std::int64_t at = 0; at < kSamples; ++at)
    places[at] = scale_down(mix_bits(at), roots.size());
  const Array sample = on_host(executor, gather(executor, roots, on_device(executor, places)));
  std::map<std::int64_t, int> counts;
  for (std::int64_t at = 0; at < kSamples; ++at) ++counts[IntegerReader(sample)[at]];
  return std::ranges::max_element(counts, {}, [](const auto& count) { return count.second; })
      ->first;
}

/// Joins the first neighbours, and returns the rows that may still join other sets.
Array join_first_neighbours(const Executor& executor, const Relation& graph, Array& parents) {
  for (int nth = 0; nth < kFirstNeighbours; ++nth) {
    for_each(executor, parents.size(),
             JoinNthNeighbour{{parents}, graph.offsets, graph.indices, nth});
    parents = roots_in(executor, parents);
  }
  const Array flags(executor, parents.size(), ElementType::int32);
  for_each(executor, flags.size(),
           FlagOpenRows{graph.offsets, parents, commonest_in_sample(executor, parents),
                        kFirstNeighbours, flags});
  return places_of(executor, flags, 1);
}

}  // namespace

Array find_components(const Executor& executor, const Relation& graph) {
  Array parents = sequence(executor, vertex_count(graph));
  if (graph.num_edges() == 0) return parents;
  const Array rows = graph.symmetric ? join_first_neighbours(executor, graph, parents)
                                     : sequence(executor, graph.num_rows());
  const RowList list(executor, graph, rows);
  visit_segments(executor, list.segments(),
                 JoinListedRows{{parents},
                                rows,
                                list.shifts,
                                graph.indices,
                                first_vertex(graph, graph.row_side()),
                                first_vertex(graph, 1 - graph.row_side())});
  return roots_in(executor, parents);
}

Array largest_component(const Executor& executor, const Array& components) {
  if (components.size() == 0) return components;
  const Array sizes(executor, components.size(), integer_type_for(executor, components.size()));
  bincount(executor, components, sizes);
  const Array largest = places_of(executor, sizes, id_range(executor, sizes).max);
  return places_of(executor, components, id_at(executor, largest, 0));
}

}  // namespace csrforge
