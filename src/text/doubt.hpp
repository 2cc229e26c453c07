// What a rule has to say against the usual reading of an input.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace csrforge::text {

struct Doubt {
  /// The `cause; remedy`.
  std::string message;
  /// The line that shows the cause, or 0 if no single line does.
  std::int64_t line = 0;
  /// Otherwise it is a warning.
  bool refuses = false;
  /// If there are any, the doubt stands only where the whole input's number of edges lies in one of
  /// these ranges, which include their ends.
  std::vector<std::array<std::int64_t, 2>> row_counts{};

  [[nodiscard]] bool stands_with(std::int64_t rows) const {
    return row_counts.empty() || std::ranges::any_of(row_counts, [&](const auto& range) {
             return range[0] <= rows && rows <= range[1];
           });
  }
};

}  // namespace csrforge::text
