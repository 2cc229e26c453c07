// Splitting a sample, and scoring each separator by the rows that it gives.
#include "layout/sample.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "core/words.hpp"
#include "layout/column_names.hpp"
#include "layout/profile.hpp"

namespace csrforge::text {
namespace {

/// Returns the reader at the row's end.
FieldReader<> split_row(const char* at, const char* end, char separator, SampleRow& row) {
  FieldReader<> reader(at, end, separator);
  row.cells.clear();
  row.width = {};
  while (!reader.done()) {
    const Field field = reader.next();
    if (row.cells.size() < kMostFields) row.cells.push_back(field.as_name().text());
    row.width.add(!field.empty());
    const bool may_have_dictionary =
        row.width.fields == 2 && !row.cells[0].starts_with('{') && !row.cells[1].starts_with('{');
    if (FieldReader<> rest = reader; may_have_dictionary && !reader.done()) {
      const std::string_view dictionary = trimmed(rest.take_dictionary().text());
      if (dictionary == "{}" ||
          (dictionary.ends_with('}') && dictionary.find(':') != std::string::npos)) {
        row.cells.push_back(dictionary);
        return rest;
      }
    }
  }
  return reader;
}

SplitSample split_rows(const Sample& sample, char separator, std::size_t most_rows, bool has_tags) {
  SplitSample split{.separator = separator};
  const Dialect dialect{.source = {0, has_tags ? IdKind::name : IdKind::integer}};
  const char* const begin = sample.text.begin();
  const char* const end = sample.text.end();
  std::int64_t lines = sample.lines_before;
  std::optional<SampleLine> comment;
  for (const char* at = begin; at < end;) {
    const RowKind kind = classify_line(at, end, dialect);
    if (kind == RowKind::edge && (split.rows.size() == most_rows || split.has_open_quote))
      return split;
    SampleRow row;
    const char* row_end = find_line_end(at, end);
    if (kind == RowKind::edge) {
      row.cells.reserve(split.rows.empty() ? 0 : split.rows.back().cells.size());
      FieldReader<> reader = split_row(at, end, separator, row);
      // The parser will name the damage, and the first line of the row still shows its separator.
      const bool is_open = reader.damage() != Damage::none && reader.damage() != Damage::zero_byte;
      if (is_open) reader = split_row(at, row_end, separator, row);
      if (separator == '\t' && row.width.filled == 1 && is_digit(*at) &&
          holds_only_numbers(at, row_end, kBlanks))
        split_row(at, row_end, kBlanks, row);
      split.has_open_quote = is_open;
      row_end = reader.position();
      lines += reader.quoted_line_breaks();
    }
    const char* const next = pass_line_end(row_end, end);
    static_cast<SampleLine&>(row) = {{at, row_end},
                                     ++lines,
                                     static_cast<std::size_t>(at - begin),
                                     static_cast<std::size_t>(next - begin)};
    if (kind == RowKind::comment) comment = row;
    if (row.width.filled > 0) {
      row.comment_above = std::exchange(comment, {});
      split.rows.push_back(std::move(row));
    }
    at = next;
  }
  split.is_whole = sample.ends_input;
  return split;
}

bool is_tag(std::string_view cell) { return cell.size() > 1 && (cell[0] == '#' || cell[0] == '%'); }

/// Whether a line that opens like a comment names vertices: two tags, or a name of another row.
bool has_tag_rows(SampleRows rows) {
  std::map<std::string_view, int> counts;
  for (const SampleRow& row : rows) {
    for (const int column : {0, 1}) counts[row[column]] += kind_of(row[column]) == CellKind::text;
  }
  const Width width = usual_width(rows);
  return std::ranges::any_of(rows, [&](const SampleRow& row) {
    return is_tag(row[0]) && row[0][1] != row[0][0] && row.is_as_wide_as(width) &&
           width.filled >= 2 && (is_tag(row[1]) || counts[row[1]] > 1);
  });
}

int open_brackets(std::string_view cell) {
  const auto count = [&](std::string_view signs) {
    return std::ranges::count_if(cell,
                                 [&](char sign) { return signs.find(sign) != std::string::npos; });
  };
  return static_cast<int>(count("([{") - count(")]}"));
}

/// Says how strongly a cell suggests that its row was cut in the wrong places.
double misfit_of(std::string_view cell, const SampleRow& row) {
  const bool is_quoted = cell.data() > row.text.data() && cell.data()[-1] == '"';
  if (is_quoted || kind_of(cell) != CellKind::text) return 0;
  if (cell.find('\t') != std::string_view::npos) return 3;
  if (open_brackets(cell) != 0) return 4.5;
  if (cell.ends_with(',') || cell.ends_with(';') || std::ranges::count(cell, '"') % 2 != 0 ||
      cell.find("\",") != std::string_view::npos)
    return 2;
  const std::size_t sign = cell.find_first_of(",;|");
  if (sign == std::string_view::npos || cell[0] == '(') return 0;
  return cell[sign] == ',' && cell[sign + 1] == ' ' ? 0 : 1;
}

double score_separator(const SplitSample& split) {
  const SampleRows rows = split.rows;
  const Width width = usual_width(rows);
  double sum = 0;
  for (const SampleRow& row : rows) {
    const int first = row[0].empty() ? 1 : 0;
    const int second = first + (row[first + 1].empty() ? 2 : 1);
    double misfit = 0;
    for (int column = 0; column < std::min(row.width.fields, 8); ++column)
      misfit = std::max(misfit, misfit_of(row[column], row) / (column > second ? 2 : 1));
    const bool has_ids = is_number(row[first]) && is_number(row[second]);
    const bool ends_with_weight =
        row.width.fields == 3 && is_number(row[2]) && std::ranges::count(row.text, '\t') == 1;
    // Among names, tabs are there because blanks are part of some.
    if (split.separator == kBlanks && !has_ids && !ends_with_weight &&
        row.text.find('\t') != std::string_view::npos)
      misfit += 3;
    if (row.width.fields > 1)
      sum += 4 + (row.is_as_wide_as(width) ? 2 : 0) + (has_ids ? 3 : 0) - misfit;
  }
  const bool has_header = std::ranges::any_of(
      rows.first(std::min<std::size_t>(rows.size(), 12)), [&](const SampleRow& row) {
        return row.is_as_wide_as(width) &&
               best_pair_of(Fields(row.cells.begin(), row.cells.end())) >= kWordedPair;
      });
  return (sum / static_cast<double>(std::max<std::size_t>(rows.size(), 1))) +
         (has_header ? 1.5 : 0);
}

}  // namespace

SplitSample split_sample(const Sample& sample, char separator, std::size_t most_rows) {
  constexpr std::size_t kRowsSearched = 200;
  const bool has_tags = sample.text.find_first_of("#%") < 4096 &&
                        has_tag_rows(split_rows(sample, separator, kRowsSearched, true).rows);
  return split_rows(sample, separator, most_rows, has_tags);
}

Width usual_width(SampleRows rows) {
  std::map<int, int> counts;
  Width usual;
  for (const SampleRow& row : rows.subspan(rows.size() / 2)) {
    if (++counts[row.width.fields] > counts[usual.fields]) usual = row.width;
    if (row.width.fields == usual.fields) usual.filled = std::max(usual.filled, row.width.filled);
  }
  return usual;
}

std::vector<ScoredSeparator> likely_separators(const Sample& sample) {
  constexpr std::size_t kRowsTried = 100;
  constexpr double kLargestGap = 2.5;
  std::vector<ScoredSeparator> scored;
  for (const char separator : kSeparators) {
    const std::string_view sign =
        separator == kDoubleColon ? "::" : std::string_view(&separator, 1);
    if (sample.text.find(sign) == std::string_view::npos) continue;
    // Names often hold blanks, and seldom the signs that come before them in the list.
    const double prior = separator == kBlanks || separator == kDoubleColon ? -1.6 : 0;
    scored.push_back(
        {separator, prior + score_separator(split_sample(sample, separator, kRowsTried))});
  }
  if (scored.empty()) return {{}};
  std::ranges::stable_sort(scored, std::greater{}, &ScoredSeparator::score);
  const double least = scored[0].score - kLargestGap;
  std::erase_if(scored, [&](const ScoredSeparator& other) { return other.score < least; });
  return scored;
}

}  // namespace csrforge::text
