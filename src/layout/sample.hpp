// The top of an input as rows of cells. The limits here bound the time and memory of choosing.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "text/preamble.hpp"
#include "text/split_fields.hpp"

namespace csrforge::text {

/// Earlier separators win ties.
inline constexpr std::array kSeparators{'\t', ',', ';', '|', kBlanks, kDoubleColon};

struct SampleLine {
  std::string_view text;
  /// The number of the line in the input. A row with quoted line breaks has that of its last.
  std::int64_t line = 0;
  /// The bytes of the sample before and through this line.
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// A row that is neither a comment nor blank.
struct SampleRow : SampleLine {
  /// NetworkX's `{...}` is one cell, and the width leaves it out.
  std::vector<std::string_view> cells{};
  Width width{};
  /// The last comment since the row before.
  std::optional<SampleLine> comment_above{};

  /// Returns nothing where the row has no such column.
  [[nodiscard]] std::string_view operator[](int column) const {
    return column < std::ssize(cells) ? cells[column] : "";
  }
  [[nodiscard]] bool has_dictionary() const { return width.fields == 2 && cells.size() == 3; }
  [[nodiscard]] bool is_as_wide_as(Width other) const {
    return width.fields == other.fields || width.filled == other.filled;
  }
};

using SampleRows = std::span<const SampleRow>;

struct SplitSample {
  char separator = ',';
  std::vector<SampleRow> rows{};
  /// The input has no other rows.
  bool is_whole = false;
  /// The last row is cut short, since a quote in it is never closed.
  bool has_open_quote = false;
  /// The rows come from a typed table, and the first holds its names.
  bool is_table = false;
  /// A table's index or a folder's key has no one place. Each order that the columns may have had
  /// lists their places in it.
  std::vector<std::vector<int>> orders{};
  /// Such columns, and those of a type that no graph holds, are not kept unasked.
  std::vector<bool> is_loose{};
};

/// The rows refer to the sample's text.
SplitSample split_sample(const Sample& sample, char separator, std::size_t most_rows = kSampleRows);

/// Returns the commonest width among the later rows, which are no titles.
Width usual_width(SampleRows rows);

struct ScoredSeparator {
  char separator = kBlanks;
  double score = 0;
};

/// Returns at least one separator, with the best first.
std::vector<ScoredSeparator> likely_separators(const Sample& sample);

}  // namespace csrforge::text
