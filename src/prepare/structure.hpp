// The figures of a graph's structure, with the arrays that they come from.
#pragma once

#include "csrforge/stats.hpp"
#include "prepare/adjacency.hpp"

namespace csrforge {

struct Structure {
  StructureStatistics figures;
  Array components;
  Array cores;
  Array triangles;
};

/// The graph is sound, and on the executor's device.
Structure find_structure(const Executor& executor, const Relation& graph);

/// Returns the most memory that this holds at one time, the graph included.
std::int64_t bytes_for_structure(const Relation& graph, const Load& load);

/// All the sums are integers, so that no order of adding changes them.
struct SumStructure {
  /// A clustering coefficient of 1 is this many units.
  static constexpr double kUnits = 0x1p62;

  struct Value {
    int128 ends = 0;
    int128 components = 0;
    int128 corners = 0;
    int128 wedges = 0;
    int128 clustering = 0;
  };

  IntegerReader degrees;
  IntegerReader components;
  IntegerReader triangles;

  CSRFORGE_HOST_DEVICE static Value identity() { return {}; }
  [[nodiscard]] CSRFORGE_HOST_DEVICE Value load(std::int64_t vertex) const {
    const std::int64_t degree = degrees[vertex];
    const double wedges = static_cast<double>(degree) * static_cast<double>(degree - 1) / 2;
    const double share = degree < 2 ? 0 : static_cast<double>(triangles[vertex]) / wedges;
    return {degree, components[vertex] == vertex ? 1 : 0, triangles[vertex],
            (int128{degree} * (degree - 1)) >> 1, static_cast<std::int64_t>(share * kUnits)};
  }
  CSRFORGE_HOST_DEVICE static Value combine(Value a, Value b) {
    return {a.ends + b.ends, a.components + b.components, a.corners + b.corners,
            a.wedges + b.wedges, a.clustering + b.clustering};
  }
};

}  // namespace csrforge
