// Telling the separator, the header and the columns from an input's first rows. The rows are read
// once with each separator, and the reading that finds the most edges wins.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "csrforge/read.hpp"
#include "io/text/header.hpp"

namespace csrforge::text {

struct SampleRow {
  /// `edge` for whatever is neither comment nor blank; `fault` for a last row whose end is unknown.
  RowKind kind;
  std::string_view text;
  /// Lines and bytes of the sample, up to and with this row.
  std::int64_t lines_through;
  std::size_t bytes_through;
  Fields fields;
};

struct Layout {
  char separator = kBlanks;
  std::vector<SampleRow> rows{};
  /// How many of the rows come before the edges. Text among them is title, but for `header_row`.
  std::size_t leading_rows = 0;
  std::optional<std::size_t> header_row{};
  Fields header{};
  Columns columns{};

  /// Whether both of the chosen columns hold numbers.
  [[nodiscard]] bool has_ids(const SampleRow& row) const;
};

/// `sample` is whole lines. The layout refers to it. `are_names` says that text may be ids.
Layout find_layout(std::string_view sample, const ReadOptions& options, bool are_names);

}  // namespace csrforge::text
