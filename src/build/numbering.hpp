#pragma once

#include "build/edges.hpp"

namespace csrforge {

/// Makes every id a vertex number, and sets the vertex counts and the labels. Integers are
/// renumbered if they must be, or are sparse or negative. Returns the way taken.
Ids number_vertices(const Executor& executor, RawEdges& edges, bool must_compact);

}  // namespace csrforge
