// The plot of a graph's degrees.
#pragma once

#include <string>
#include <string_view>

#include "csrforge/stats.hpp"

namespace csrforge {

/// An SVG of the in- and out-degree distributions, side by side on the same log-log axes. `name`
/// may be any bytes.
std::string degree_plot(const GraphStatistics& statistics, std::string_view name);

}  // namespace csrforge
