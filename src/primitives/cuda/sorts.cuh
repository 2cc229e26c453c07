// The GPU's ways to sort edges beside its partition, and the choice among them.
#pragma once

#include "primitives/sort_edges.hpp"

namespace csrforge::cuda {

// The sort of few edges. Each level of the partition waits for its plan, and a hub takes several
// levels; below some millions of edges, that costs more than one radix sort of the whole keys.

/// As `sort_edges`, for fewer than 2^31 edges with keys of fewer than 64 bits.
bool sort_whole_keys(Cuda backend, EdgeBatch edges, const SortJob& job);

// Edges that come row by row need no partition: one pass writes the offsets, and orders any short
// row that is not sorted already.

/// Does the job and returns true if the rows ascend, the long ones are in the order asked for, and
/// all ids are in range. Otherwise it stops early, and the outputs mean nothing. Waits for the
/// stream.
bool place_grouped_edges(Cuda backend, const EdgeBatch& edges, const SortJob& job);

// A look at a sample of the rows, to choose among the sorts. Each sort is right for any input, or
// says that it is not, so a misleading sample costs only time.

/// With fewer edges, a survey costs more than it can save.
inline constexpr std::int64_t kSurveyFrom = 1 << 18;

struct Survey {
  bool rows_ascend = false;
  /// No stretch of rows holds much more than its share, so the partition needs no levels for hubs.
  bool rows_are_even = false;
};

/// Of at least kSurveyFrom edges. Waits for the stream.
Survey survey_rows(Cuda backend, const Array& rows, std::int64_t num_rows);

}  // namespace csrforge::cuda
