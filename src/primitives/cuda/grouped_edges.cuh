// Edges that come row by row need no partition: one pass writes the offsets, and orders any short
// row that is not sorted already.
#pragma once

#include "primitives/sort_edges.hpp"

namespace csrforge::cuda {

/// Does the job and returns true if the rows ascend, the long ones are in the order asked for, and
/// all ids are in range. Otherwise it stops early, and the outputs mean nothing. Waits for the
/// stream.
bool place_grouped_edges(Cuda backend, const EdgeBatch& edges, const SortJob& job);

}  // namespace csrforge::cuda
