// A look at a sample of the rows, to choose among the sorts. Each sort is right for any input, or
// says that it is not, so a misleading sample costs only time.
#pragma once

#include "primitives/sort_edges.hpp"

namespace csrforge::cuda {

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
