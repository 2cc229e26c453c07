// Splitting a sample into rows, and describing their columns.
#include "layout/profile.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace csrforge::text {
namespace {

using namespace std::string_view_literals;

/// In a pattern, `9` is a digit and `8` a digit that may be missing. A date may have a time after
/// it.
bool opens_with_pattern(std::string_view field, std::string_view pattern) {
  for (const char wanted : pattern) {
    const bool is_met =
        !field.empty() && (is_digit(wanted) ? is_digit(field.front()) : field.front() == wanted);
    if (!is_met && wanted != '8') return false;
    field.remove_prefix(is_met ? 1 : 0);
  }
  return field.empty() || field.front() == 'T' || field.front() == ' ';
}

bool is_time(std::string_view field) {
  constexpr std::array kPatterns{"9999-98-98"sv, "9999/98/98"sv, "98/98/9988"sv, "98-98-9999"sv,
                                 "98.98.9999"sv, "98:99:99"sv,   "99:99"sv};
  return std::ranges::any_of(
      kPatterns, [&](std::string_view pattern) { return opens_with_pattern(field, pattern); });
}

bool has_decimal_comma(std::string_view field) {
  const std::size_t comma = field.find(',');
  const auto is_digits = [](std::string_view text) {
    return !text.empty() && std::ranges::all_of(text, is_digit);
  };
  return comma != std::string_view::npos && is_digits(field.substr(comma + 1)) &&
         is_number(field.substr(0, comma));
}

ColumnProfile profile_column(SampleRows rows, int column) {
  ColumnProfile profile;
  std::array<int, 5> counts{};
  const auto count_of = [&](FieldType type) -> int& { return counts.at(static_cast<int>(type)); };
  double previous = 0;
  for (const SampleRow& row : rows) {
    const std::string_view field = field_at(row.fields, column);
    const FieldType type = type_of_field(field);
    ++count_of(type);
    if (type != FieldType::empty) profile.values.push_back(field);
    if (type != FieldType::integer) continue;
    const Number number = parse_number(field.begin(), field.end());
    const double value = (number.negative ? -1 : 1) * static_cast<double>(number.magnitude);
    if (count_of(type) == 1) previous = profile.smallest = profile.largest = value;
    profile.smallest = std::min(profile.smallest, value);
    profile.largest = std::max(profile.largest, value);
    profile.rises += value > previous ? 1 : 0;
    profile.falls += value < previous ? 1 : 0;
    previous = value;
  }
  if (2 * count_of(FieldType::time) > std::ssize(profile.values)) {
    profile.type = FieldType::time;
  } else if (count_of(FieldType::text) + count_of(FieldType::time) > 0) {
    profile.type = FieldType::text;
  } else if (!profile.values.empty()) {
    profile.type = count_of(FieldType::fraction) > 0 ? FieldType::fraction : FieldType::integer;
  }
  std::ranges::sort(profile.values);
  profile.values.erase(std::ranges::unique(profile.values).begin(), profile.values.end());
  return profile;
}

}  // namespace

SplitSample split_sample(const Sample& sample, char separator) {
  SplitSample split;
  const Dialect dialect{.separator = separator};
  const char* const begin = sample.text.begin();
  const char* const end = sample.text.end();
  std::int64_t lines = sample.lines_before;
  std::optional<SampleLine> comment;
  for (const char* at = begin; at < end;) {
    // Millions of blank lines may come here, so each is passed with as little work as possible.
    if (is_line_end(*at)) {
      at = pass_line_end(at, end);
      ++lines;
      continue;
    }
    const Row row = parse_row(at, end, dialect, at);
    const bool is_content = row.kind != RowKind::comment && row.kind != RowKind::blank;
    if (is_content && split.rows.size() == kSampleRows) return split;
    if (row.damage == Damage::open_quote || row.damage == Damage::text_after_quote) {
      split.unfinished = split_fields({at, find_line_end(at, end)}, separator);
      return split;
    }
    const char* const next = pass_line_end(row.end, end);
    lines += 1 + row.quoted_line_breaks;
    const SampleLine line{{at, row.end},
                          lines,
                          static_cast<std::size_t>(at - begin),
                          static_cast<std::size_t>(next - begin)};
    if (row.kind == RowKind::comment) comment = line;
    if (is_content) {
      split.rows.push_back({line, split_fields(line.text, separator), row.width,
                            std::exchange(comment, {}),
                            holds_only_numbers(at, row.end, separator)});
    }
    at = next;
  }
  split.is_whole = sample.ends_input;
  return split;
}

FieldType type_of_field(std::string_view field) {
  if (field.empty()) return FieldType::empty;
  const NumberKind kind = parse_number(field.begin(), field.end()).kind;
  if (kind == NumberKind::fraction || has_decimal_comma(field)) return FieldType::fraction;
  if (kind != NumberKind::text) return FieldType::integer;
  return is_time(field) ? FieldType::time : FieldType::text;
}

std::vector<ColumnProfile> profile_columns(SampleRows rows) {
  int width = 0;
  for (const SampleRow& row : rows) width = std::max(width, row.width.filled);
  std::vector<ColumnProfile> columns(std::min(width, kProfiledColumns));
  for (int column = 0; column < std::ssize(columns); ++column)
    columns[column] = profile_column(rows, column);
  return columns;
}

bool holds_unix_times(const ColumnProfile& column) {
  const auto lies_within = [&](double unit) {
    return column.smallest >= 5e8 * unit && column.largest <= 2.1e9 * unit;
  };
  return column.type == FieldType::integer && (lies_within(1) || lies_within(1000));
}

int shared_values(const ColumnProfile& one, const ColumnProfile& other) {
  std::vector<std::string_view> both;
  std::ranges::set_intersection(one.values, other.values, std::back_inserter(both));
  return static_cast<int>(both.size());
}

}  // namespace csrforge::text
