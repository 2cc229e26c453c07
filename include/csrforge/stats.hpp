// Figures of a graph's stored entries: a repeated edge counts each time, and a loop adds 1 to both
// of its vertex's degrees. None depends on `Rows` or `Order`. The graph is on the host or on the
// executor's device, where the results are. Each call waits for the stream.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "csrforge/graph.hpp"
#include "csrforge/primitives.hpp"

#pragma GCC visibility push(default)
namespace csrforge {

enum class Direction : std::uint8_t {
  in,   ///< Of each destination's incoming edges.
  out,  ///< Of each source's outgoing edges.
};

/// As int64.
Array degrees(const Executor& executor, const Graph& graph, Direction direction);

/// Entries minus distinct pairs.
std::int64_t duplicate_edges(const Executor& executor, const Graph& graph);

/// Over a vertex's entries, the degree of the other end in the same direction. Where its own degree
/// is 0, the mean is NaN and the others mean nothing.
struct NeighborDegrees {
  Array mean;
  Array min;
  Array max;
};

/// One element a vertex. Counts are int64.
struct VertexStatistics {
  Array degree;
  Array unique_neighbors;
  /// The sum of the weights: int64, float64 or complex128.
  std::optional<Array> strength;
  /// Not for a bipartite or rectangular graph.
  std::optional<NeighborDegrees> neighbor_degree;
};

VertexStatistics vertex_statistics(const Executor& executor, const Graph& graph,
                                   Direction direction);

struct DegreeCount {
  std::int64_t degree = 0;
  std::int64_t vertices = 0;

  friend bool operator==(const DegreeCount&, const DegreeCount&) = default;
};

struct RankedVertex {
  std::int64_t vertex = 0;
  Label label;
  std::int64_t degree = 0;
};

/// With no vertices the histogram is empty, and the figures above `zeros` mean nothing.
struct DegreeStatistics {
  std::int64_t min = 0;
  std::int64_t max = 0;
  double mean = 0;
  /// Of the population.
  double stddev = 0;
  /// By nearest rank.
  std::int64_t median = 0;
  std::int64_t p90 = 0;
  std::int64_t p99 = 0;
  std::int64_t zeros = 0;
  /// The degrees that occur, ascending.
  std::vector<DegreeCount> histogram;
  /// The ten highest, ties by vertex.
  std::vector<RankedVertex> top;
};

/// Integers stay int64, but for a sum that does not fit.
struct WeightStatistics {
  Scalar min;
  Scalar max;
  Scalar sum;
  double mean = 0;
};

/// Figures of the graph with its directions, loops and repeats ignored.
struct StructureStatistics {
  std::int64_t undirected_edges = 0;
  std::int64_t components = 0;
  std::int64_t largest_component_vertices = 0;
  /// The number of stored entries in that component.
  std::int64_t largest_component_edges = 0;
  std::int64_t max_core = 0;
  std::int64_t triangles = 0;
  /// The share of the paths of two edges that a third closes, or 0 if there are none.
  double transitivity = 0;
  /// A vertex with under two neighbours counts as 0.
  double average_clustering = 0;
};

/// Finding the structure takes far longer than `graph_statistics`, which therefore leaves it out.
StructureStatistics structure_statistics(const Executor& executor, const Graph& graph);

/// A figure is unset where it has no meaning for the graph. Its bits are the same on every device.
struct GraphStatistics {
  std::int64_t num_sources = 0;
  std::int64_t num_destinations = 0;
  std::int64_t num_edges = 0;
  /// A bipartite or rectangular graph has none.
  std::int64_t self_loops = 0;
  /// Entries minus distinct pairs.
  std::int64_t duplicate_edges = 0;
  /// With neither an incoming nor an outgoing edge.
  std::optional<std::int64_t> isolated_vertices;
  /// Of the distinct pairs that are not loops, the share whose reverse exists.
  std::optional<double> reciprocity;
  /// Pearson's correlation, over entries, of the source's out-degree and the destination's
  /// in-degree.
  std::optional<double> assortativity;
  DegreeStatistics in_degree;
  DegreeStatistics out_degree;
  /// Not for complex weights.
  std::optional<WeightStatistics> weights;
  /// `stats` sets this if it is asked to.
  std::optional<StructureStatistics> structure{};
};

GraphStatistics graph_statistics(const Executor& executor, const Graph& graph);

/// An object with the fields' names as keys. What is unset or not finite is `null`.
std::string to_json(const GraphStatistics& statistics);

/// Returns 16 hex digits that are equal for graphs with the same vertices, edges and values,
/// whatever their rows, order, widths and edge ids. It is computed on the host.
std::string fingerprint(const Executor& executor, const Graph& graph);

}  // namespace csrforge
#pragma GCC visibility pop
