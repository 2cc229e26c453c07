// Components by union-find. A root is only ever hooked to a lower one, so whatever the schedule,
// each component ends with its lowest vertex as its root.
#pragma once

#include "core/atomics.hpp"
#include "prepare/vertices.hpp"

namespace csrforge {

/// Does as `components`, for a sound graph on the executor's device.
Array find_components(const Executor& executor, const Relation& graph);

/// Returns the vertices of the component that has the most, or of equals the first.
Array largest_component(const Executor& executor, const Array& components);

struct DisjointSets {
  SharedIntegers parents;

  /// Halves the path as it goes. A stale parent is still an ancestor, so races do no harm.
  [[nodiscard]] CSRFORGE_HOST_DEVICE std::int64_t root_of(std::int64_t vertex) const {
    for (std::int64_t parent = parents[vertex]; parent != vertex; parent = parents[vertex]) {
      const std::int64_t grandparent = parents[parent];
      if (grandparent == parent) return parent;
      parents.set(vertex, grandparent);
      vertex = grandparent;
    }
    return vertex;
  }

  CSRFORGE_HOST_DEVICE void join(std::int64_t a, std::int64_t b) const {
    for (a = root_of(a), b = root_of(b); a != b;) {
      const std::int64_t lower = a < b ? a : b;
      const std::int64_t higher = a < b ? b : a;
      const std::int64_t parent = parents.replace(higher, higher, lower);
      if (parent == higher) return;
      a = root_of(parent);
      b = root_of(lower);
    }
  }
};

/// Joins each vertex of a symmetric graph to one of its neighbours.
struct JoinNthNeighbour {
  DisjointSets sets;
  IntegerReader offsets;
  IntegerReader indices;
  int nth;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t vertex) const {
    if (const std::int64_t entry = offsets[vertex] + nth; entry < offsets[vertex + 1])
      sets.join(vertex, indices[entry]);
  }
};

struct JoinListedRows {
  DisjointSets sets;
  IntegerReader rows;
  IntegerReader shifts;
  IntegerReader indices;
  std::int64_t first_row_vertex;
  std::int64_t first_column_vertex;

  CSRFORGE_HOST_DEVICE static std::int64_t fetch(std::int64_t item) { return item; }
  CSRFORGE_HOST_DEVICE void finish(std::int64_t item, std::int64_t listed) const {
    sets.join(first_row_vertex + rows[listed],
              first_column_vertex + indices[item + shifts[listed]]);
  }
};

struct FindRoots {
  DisjointSets sets;
  IntegerWriter roots;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t vertex) const {
    roots.set(vertex, sets.root_of(vertex));
  }
};

/// Flags the rows whose entries have still to be joined.
struct FlagOpenRows {
  IntegerReader offsets;
  IntegerReader roots;
  std::int64_t giant;
  int joined;
  IntegerWriter flags;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t row) const {
    flags.set(row, roots[row] != giant && offsets[row + 1] - offsets[row] > joined ? 1 : 0);
  }
};

}  // namespace csrforge
