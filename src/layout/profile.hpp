// The first rows of an input as one separator splits them, and what their columns hold. The limits
// here bound the time and memory that telling a layout takes.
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

/// The separators are tried in this order, which breaks ties.
inline constexpr std::array kSeparators{'\t', ',', ';', '|', kBlanks, kDoubleColon};

inline constexpr std::size_t kSampleRows = 200;
inline constexpr int kProfiledColumns = 64;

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
  Fields fields{};
  /// The width counts the fields past kMostFields too.
  Width width{};
  /// The last comment since the row before.
  std::optional<SampleLine> comment_above{};
  bool is_all_numbers = false;
};

using SampleRows = std::span<const SampleRow>;

struct SplitSample {
  std::vector<SampleRow> rows;
  /// The first line of a further row, whose end is unknown because a quote in it is open.
  std::optional<Fields> unfinished{};
  /// The input has no other rows.
  bool is_whole = false;
};

/// Splits up to kSampleRows rows, which refer to the sample's text.
SplitSample split_sample(const Sample& sample, char separator);

/// `fraction` is numbers that are not all integers, and `time` is dates or times of day.
enum class FieldType : std::uint8_t { empty, integer, fraction, time, text };

FieldType type_of_field(std::string_view field);

struct ColumnProfile {
  FieldType type = FieldType::empty;
  /// The distinct values in byte order. They refer to the rows' fields.
  std::vector<std::string_view> values{};
  // The rest describes integers only.
  double smallest = 0;
  double largest = 0;
  /// The numbers of rows whose value is above, and below, that of the row before.
  int rises = 0;
  int falls = 0;

  [[nodiscard]] int distinct() const { return static_cast<int>(values.size()); }
  [[nodiscard]] bool may_hold_ids() const {
    return type == FieldType::integer || type == FieldType::text;
  }
};

/// Describes the first kProfiledColumns columns.
std::vector<ColumnProfile> profile_columns(SampleRows rows);

/// Whether all are seconds or milliseconds from 1970 to a day between 1985 and 2036.
bool holds_unix_times(const ColumnProfile& column);

/// Counts the distinct values that both columns hold.
int shared_values(const ColumnProfile& one, const ColumnProfile& other);

}  // namespace csrforge::text
