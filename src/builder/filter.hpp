// Keeping the edges that pass some tests: flag them, scan the flags, and move every column.
#pragma once

#include <cstdint>
#include <vector>

#include "builder/conditions.hpp"
#include "graph/order_keys.hpp"
#include "ids/raw_edges.hpp"

namespace csrforge {

/// The edges are numbered and in one batch. They lose the columns that were only there to be
/// tested.
void filter_edges(const Executor& executor, RawEdges& edges, const std::vector<EdgeTest>& tests);

struct FlagPassingEdges {
  OrderKeys keys;
  std::int64_t low;
  std::int64_t high;
  bool is_negated;
  /// The first test sets every flag, and later ones only clear some.
  bool is_first;
  IntegerWriter flags;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t edge) const {
    const std::int64_t key = keys[edge];
    const bool passes = (key >= low && key <= high) != is_negated;
    if (is_first || !passes) flags.set(edge, passes ? 1 : 0);
  }
};

}  // namespace csrforge
