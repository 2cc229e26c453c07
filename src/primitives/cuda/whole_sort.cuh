// The sort of few edges. Each level of the partition waits for its plan, and a hub takes several
// levels; below some millions of edges, that costs more than one radix sort of the whole keys.
#pragma once

#include "primitives/sort_edges.hpp"

namespace csrforge::cuda {

/// As `sort_edges`, for fewer than 2^31 edges with keys of fewer than 64 bits.
bool sort_whole_keys(Cuda backend, EdgeBatch edges, const SortJob& job);

}  // namespace csrforge::cuda
