// The reverse Cuthill-McKee order, which puts neighbours near each other.
#pragma once

#include "core/atomics.hpp"
#include "prepare/adjacency.hpp"

namespace csrforge {

/// Returns all the vertices in their new order, in host memory.
Array reverse_cuthill_mckee(const Executor& executor, const Adjacency& adjacency);

/// Lowers each neighbour's parent to the place of the row in its level.
struct ClaimChildren {
  IntegerReader shifts;
  IntegerReader indices;
  SharedIntegers parents;

  CSRFORGE_HOST_DEVICE static std::int64_t fetch(std::int64_t item) { return item; }
  CSRFORGE_HOST_DEVICE void finish(std::int64_t item, std::int64_t place) const {
    const std::int64_t vertex = indices[item + shifts[place]];
    for (std::int64_t seen = parents[vertex]; place < seen;)
      seen = parents.replace(vertex, seen, place);
  }
};

}  // namespace csrforge
