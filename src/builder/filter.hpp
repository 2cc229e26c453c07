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

}  // namespace csrforge
