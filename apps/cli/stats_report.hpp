// A graph's figures, for people.
#pragma once

#include <string>
#include <vector>

#include "csrforge/convert.hpp"

namespace csrforge::cli {

std::vector<std::string> describe_statistics(const StatsSummary& summary);

/// Returns one line of a Markdown table, below the table's head if it `is_first`.
std::string table_row(const std::string& name, const StatsSummary& summary, bool is_first);

}  // namespace csrforge::cli
