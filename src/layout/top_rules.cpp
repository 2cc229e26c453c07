// Rules that ask where the edges start: whether the first row is counts, a title, a header or an
// edge.
#include <fmt/core.h>

#include <algorithm>

#include "core/messages.hpp"
#include "core/words.hpp"
#include "layout/rules.hpp"

namespace csrforge::text {
namespace {

/// Returns the numbers in a row of at most four counts, and nothing for any other row.
std::vector<std::int64_t> counts_in(const SampleRow& row) {
  if (row.width.filled > 4) return {};
  const std::vector<std::string_view> fields(row.fields.begin(),
                                             row.fields.begin() + row.width.filled);
  return to_counts(fields);
}

/// Returns the largest integer in a column, or 0 if it has none.
std::int64_t largest_in(SampleRows rows, int column) {
  std::int64_t largest = 0;
  for (const SampleRow& row : rows)
    largest = std::max(largest, to_count(field_at(row.fields, column)).value_or(0));
  return largest;
}

bool is_text_at(const SampleRow& row, int column) {
  const std::string_view field = field_at(row.fields, column);
  return !field.empty() && !is_number(field);
}

bool has_two_names(const Layout& layout, const SampleRow& row) {
  return is_text_at(row, layout.columns.source) && is_text_at(row, layout.columns.target);
}

/// Returns the first row with numbers at both ends, if all the rows from there on have them, and
/// otherwise 0.
std::size_t start_of_numbers(SampleRows rows, const Ends& ends) {
  const auto has_ids = [&](const SampleRow& row) {
    return is_number(field_at(row.fields, ends.source)) &&
           is_number(field_at(row.fields, ends.target));
  };
  const auto first = std::ranges::find_if(rows, has_ids);
  return first != rows.end() && std::all_of(first, rows.end(), has_ids) ? first - rows.begin() : 0;
}

}  // namespace

std::vector<std::int64_t> possible_edge_counts(const SampleRow& row, SampleRows below) {
  std::vector<std::int64_t> numbers = counts_in(row);
  if (numbers.size() < 2) return numbers;
  const std::int64_t sources = largest_in(below, 0);
  const std::int64_t targets = largest_in(below, 1);
  const std::int64_t vertices = std::max({sources, targets, std::int64_t{1}});
  std::vector<std::int64_t> counts;
  // The forms are `rows columns edges`, `vertices edges` and `edges vertices`.
  if (numbers.size() == 3 && numbers[0] >= sources && numbers[1] >= targets)
    counts.push_back(numbers[2]);
  // A third number may be the vertex to start from, but a larger one is more likely a weight.
  if (numbers.size() == 3 && numbers[2] > std::max(numbers[0], numbers[1])) return counts;
  if (numbers[0] >= vertices) counts.push_back(numbers[1]);
  if (numbers[1] >= vertices) counts.push_back(numbers[0]);
  return counts;
}

std::optional<Doubt> numbered_header(const Reading& reading) {
  const Layout& layout = reading.layout;
  const SampleRow& top = layout.body()[0];
  const SampleRows below = layout.body().subspan(1);
  const int first = top.fields[0].empty() ? 1 : 0;
  if (below.empty() || top.width.filled < first + 2) return std::nullopt;
  for (int column = first; column < std::ssize(top.fields); ++column) {
    if (top.fields[column] != std::to_string(column - first)) return std::nullopt;
  }
  const auto is_text_below = [&](int column) {
    return std::ranges::all_of(below,
                               [&](const SampleRow& row) { return is_text_at(row, column); });
  };
  const int columns_of_text = int{is_text_below(0)} + int{is_text_below(1)};
  const bool has_index = first == 1 && layout.columns.are_first_two();
  if (!has_index && columns_of_text < (below.size() > 1 ? 1 : 2)) return std::nullopt;
  Doubt doubt = about_first_row(
      layout, fmt::format("{} looks like the numbers that pandas gives to columns; pass "
                          "`.header = true`{}",
                          excerpt(top.text), has_index ? ", " + mention_ends({1, 2}) : ""));
  doubt.refuses = has_index || !reading.has_names;
  return doubt;
}

std::optional<Doubt> counts_above_other_rows(const Reading& reading) {
  const Layout& layout = reading.layout;
  const SampleRows rows = layout.body();
  // Several lines may each hold one count.
  std::size_t lines = 1;
  while (lines < std::min<std::size_t>(rows.size(), 3) && rows[lines].width.filled == 1) ++lines;
  const SampleRows below = rows.subspan(lines);
  const auto is_counts = [](const SampleRow& row) { return !counts_in(row).empty(); };
  if (below.empty() || !std::ranges::all_of(rows.first(lines), is_counts)) return std::nullopt;
  const Width width = below[0].width;
  const auto is_as_wide = [&](const SampleRow& row) { return row.width.filled == width.filled; };
  if (width.filled < 2 || !std::ranges::all_of(below, is_as_wide)) return std::nullopt;

  // Where the first row can be read as an edge, `possible_counts` only warns of it.
  const ReadOptions& options = reading.request.read;
  const bool is_ragged = !is_as_wide(rows[0]) && rows[0].width.fields != width.fields &&
                         below[0].is_all_numbers && !(options.source && options.target) &&
                         !layout.columns.pair;
  const bool heads_names =
      !reading.has_names && !layout.has_ids(below[0]) && has_two_names(layout, below[0]);
  const bool lacks_column = rows[0].width.filled <= layout.columns.last();
  if (!is_ragged && !heads_names && !lacks_column) return std::nullopt;
  const std::vector<std::int64_t> counts = possible_edge_counts(rows[0], below);
  const auto is_plausible = [&](std::int64_t count) {
    if (rows[0].width.filled == 1 && count >= std::max(largest_in(below, 0), std::int64_t{1}))
      return true;
    return layout.sample.is_whole ? count == std::ssize(below) : count >= std::ssize(below);
  };
  if (std::ranges::none_of(counts, is_plausible)) return std::nullopt;
  return about_first_row(
      layout, fmt::format("{} looks like counts of the vertices or edges below it, not like an "
                          "edge; pass `.skip_rows = {}`",
                          excerpt(rows[0].text), rows[lines - 1].line));
}

std::optional<Doubt> possible_counts(const Reading& reading) {
  // Among fewer rows, some id equals their number by chance too often.
  constexpr std::int64_t kFewestRows = 3;
  const Layout& layout = reading.layout;
  const SampleRow& top = layout.body()[0];
  const SampleRows below = layout.body().subspan(1);
  Doubt doubt = about_first_row(
      layout, fmt::format("{} was read as an edge, but holds the number of rows below it; pass "
                          "`.skip_rows = {}` if it is a line of counts, or `.header = false` to "
                          "confirm",
                          excerpt(top.text), top.line));
  for (const std::int64_t count : possible_edge_counts(top, below)) {
    if (count >= kFewestRows && count < kMaxVertices)
      doubt.row_counts.push_back({count + 1, count + 1});
  }
  return doubt.row_counts.empty() ? std::nullopt : std::optional(doubt);
}

std::optional<Doubt> titles_above_numbers(const Reading& reading) {
  const Layout& layout = reading.layout;
  const SampleRows rows = layout.body();
  // Rows that each open with a tab have their ends one column further on.
  const bool is_indented = rows.back().fields[0].empty() && layout.columns.are_first_two();
  const std::size_t start = start_of_numbers(rows, is_indented ? Ends{1, 2} : Ends(layout.columns));
  if (start < 2 || is_number(field_at(rows[0].fields, layout.columns.source)) ||
      is_number(field_at(rows[0].fields, layout.columns.target)))
    return std::nullopt;
  // The last row of text is left in place if it may be the header.
  const SampleRow& last = rows[start - 1];
  const bool may_be_header =
      !has_number(last.fields) && last.width.filled == rows[start].width.filled;
  const std::string remedy = is_indented
                                 ? ", " + mention_ends({1, 2}) + " if they are titles"
                                 : " if they are titles, or `.ids = Ids::names` if they are edges";
  return about_first_row(
      layout,
      fmt::format("several rows of text, from {} on, stand above the numbers; pass "
                  "`.skip_rows = {}`{}",
                  excerpt(rows[0].text), rows[start - (may_be_header ? 2 : 1)].line, remedy));
}

std::optional<Doubt> second_header(const Reading& reading) {
  const Layout& layout = reading.layout;
  const SampleRows rows = layout.body();
  const std::size_t start = start_of_numbers(rows, layout.columns);
  const auto is_words = [&](const SampleRow& row) {
    return has_two_names(layout, row) && !has_number(row.fields) && row.fields != layout.names;
  };
  if (!layout.heading.header || !reading.has_names || start == 0 || 2 * start >= rows.size() ||
      !std::ranges::all_of(rows.first(start), is_words))
    return std::nullopt;
  const int weight = layout.columns.weight;
  return about_first_row(layout,
                         fmt::format("{} is text between the header and rows of numbers; pass "
                                     "`.skip_rows = {}`, {}{} if it is a second header, or "
                                     "`.ids = Ids::names` if it is an edge",
                                     excerpt(rows[0].text), rows[start - 1].line,
                                     weight < 0 ? "" : fmt::format("`.weight = {}`, ", weight + 1),
                                     mention_ends(layout.columns)));
}

std::optional<Doubt> possible_header(const Reading& reading) {
  const Layout& layout = reading.layout;
  const SampleRow& first = layout.body()[0];
  // A header has no weight, no dictionary, and no comment above it that names the ends.
  const bool is_clearly_edge = layout.columns.pair || layout.has_dictionary(first) ||
                               (has_two_names(layout, first) && has_number(first.fields));
  if (!reading.has_names || layout.has_ids(first) || is_clearly_edge) return std::nullopt;
  return about_first_row(layout,
                         fmt::format("{} was read as an edge; pass `.header = true` if it is a "
                                     "header, or `.header = false` to confirm",
                                     excerpt(first.text)));
}

std::optional<Doubt> possible_edge(const Reading& reading) {
  const std::optional<Header>& header = reading.layout.heading.header;
  if (!header) return std::nullopt;
  const bool is_by_place = header->evidence == Header::Evidence::place &&
                           reading.request.build.ids == Ids::names && !reading.layout.columns.pair;
  if (!is_by_place && header->evidence != Header::Evidence::guess) return std::nullopt;
  return about_top(reading.layout,
                   fmt::format("{} was read as a header; pass `.header = false` if it is an edge, "
                               "or `.header = true` to confirm",
                               excerpt(header->text)));
}

std::optional<Doubt> stray_name(const Reading& reading) {
  const Layout& layout = reading.layout;
  const auto integers = std::ranges::count_if(
      layout.body(), [&](const SampleRow& row) { return layout.has_ids(row); });
  if (!reading.has_names || 2 * integers < std::ssize(layout.body())) return std::nullopt;
  return about_first_row(layout,
                         fmt::format("{} makes all ids names, though most are numbers; correct it, "
                                     "or pass `.ids = Ids::names` to confirm",
                                     excerpt(layout.body()[0].text)));
}

}  // namespace csrforge::text
