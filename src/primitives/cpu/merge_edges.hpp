// Edges that are in order already, such as those of a stored graph that grows, need no sorting.
// Only the others are sorted, and the two lists are merged in one pass.
#pragma once

#include "primitives/sort_edges.hpp"

namespace csrforge::cpu {

/// Counts the edges at the start of the batch that are in range and in the job's order.
std::int64_t count_ordered(Cpu backend, const EdgeBatch& batch, const SortJob& job);

/// Does as `sort_edges`, given that the first batch starts with `ordered` such edges, at least one.
bool merge_edges(Cpu backend, std::vector<EdgeBatch> batches, std::int64_t ordered,
                 const SortJob& job);

}  // namespace csrforge::cpu
