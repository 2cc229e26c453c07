// Components, cores and triangles, summed up.
#include "prepare/structure.hpp"

#include <algorithm>

#include "prepare/components.hpp"
#include "prepare/cores.hpp"
#include "prepare/subgraph.hpp"
#include "prepare/triangles.hpp"
#include "primitives/ids.hpp"
#include "primitives/reduce.hpp"

namespace csrforge {
namespace {

double ratio(int128 part, int128 whole) {
  return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

}  // namespace

Structure find_structure(const Executor& executor, const Relation& graph) {
  const Adjacency adjacency = adjacency_of(executor, graph);
  const Array components = find_components(executor, adjacency.rows);
  const Array cores = find_core_numbers(executor, adjacency);
  const Array triangles = count_triangles(executor, adjacency);
  const Array largest = largest_component(executor, components);
  const RowList entries(executor, graph, by_sides(executor, graph, largest).at(graph.row_side()));
  const auto sums =
      reduce_items(executor, cores.size(), SumStructure{adjacency.degrees, components, triangles});
  return {{.undirected_edges = static_cast<std::int64_t>(sums.ends / 2),
           .components = static_cast<std::int64_t>(sums.components),
           .largest_component_vertices = largest.size(),
           .largest_component_edges = entries.items,
           .max_core = std::max<std::int64_t>(id_range(executor, cores).max, 0),
           .triangles = static_cast<std::int64_t>(sums.corners / 3),
           .transitivity = ratio(sums.corners, sums.wedges),
           .average_clustering = ratio(sums.clustering, cores.size()) / SumStructure::kUnits},
          components,
          cores,
          triangles};
}

std::int64_t bytes_for_structure(const Relation& graph, const Load& load) {
  // Beside the graph, directing its edges upwards sorts half of the entries of its adjacency.
  const std::int64_t bytes =
      is_own_adjacency(graph) ? bytes_to_sort(load) : bytes_for_adjacency(load);
  return bytes + (kPreparingBytes * load.rows);
}

}  // namespace csrforge
