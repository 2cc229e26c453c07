#pragma once

#include <string>
#include <vector>

#include "csrforge/stats.hpp"

namespace csrforge::cli {

/// The lines of the report for a terminal. `base` is the input's id of vertex 0.
std::vector<std::string> describe_statistics(const GraphStatistics& statistics, std::int64_t base);

}  // namespace csrforge::cli
