// The evidence that a row is no edge, but a vertex with its neighbours or a row of a matrix.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/messages.hpp"
#include "core/words.hpp"
#include "layout/column_names.hpp"
#include "layout/reading.hpp"

namespace csrforge::text {
namespace {

constexpr double kRuledOut = -20;

double share(std::int64_t part, std::int64_t whole) {
  return static_cast<double>(part) / static_cast<double>(std::max<std::int64_t>(whole, 1));
}

/// In adjacency lists, each vertex opens one row, rows differ in length, and neighbours open rows
/// too.
double score_lists(const Reading& lists) {
  const SampleRows rows = lists.body();
  const ColumnProfile& heads = lists.column(0);
  const bool are_names = heads.kind == CellKind::text;
  std::set<int> widths;
  int neighbours = 0;
  int known = 0;
  int repeats = 0;
  for (const SampleRow& row : rows) {
    std::set<std::int64_t> keys;
    for (const std::string_view cell : std::span(row.cells).subspan(1)) {
      if (cell.empty()) continue;
      if ((!are_names && kind_of(cell) != CellKind::integer) || row.has_dictionary())
        return kRuledOut;
      repeats += keys.insert(key_of(cell)).second ? 0 : 1;
      known += heads.has(key_of(cell)) ? 1 : 0;
      ++neighbours;
    }
    widths.insert(row.width.filled);
  }
  const double closure = share(known, neighbours);
  double score = std::min(3.0, std::log(heads.rows)) -
                 (12 * (1 - share(heads.size(), heads.rows))) - (20 * share(repeats, neighbours)) +
                 (are_names ? (8 * closure) - 9 : (3 * closure) - 4);
  if (widths.size() > 2)
    return score + 4.5 +
           (are_names ? 0 : std::min(4.0, 0.3 * static_cast<double>(widths.size() - 3)));
  // Two widths may be an optional column, and one width an edge list.
  if (widths.size() == 2) return score + (widths == std::set{2, 3} && !are_names ? -1 : 1.5);
  for (int column = 1; column < std::min(*widths.begin(), 8); ++column) {
    if (affinity(heads, lists.column(column)) < 0.5 || heads.rows < 8) return kRuledOut;
  }
  return score + (*widths.begin() > 3 ? 0.5 : -1.5);
}

Reading as_lists(const Reading& edges) {
  Reading lists{.sample = edges.sample, .form = Form::list};
  const SampleRows rows = edges.sample->rows;
  const bool has_numbers = is_number(rows.back()[0]);
  if (has_numbers && kind_of(rows[0][0]) == CellKind::text) lists = {edges.sample, 1, rows[0]};
  // A first row that holds the number of the others may count the vertices.
  if (rows[0].width.filled <= 2 && to_count(rows[0][0]) == std::ssize(rows) - 1) {
    lists.first_row = 1;
    if (rows[0].width.filled == 2)
      lists.flaw = excerpt(rows[0].text) + " may be a line of counts above adjacency lists";
  }
  lists.form = Form::list;
  lists.profile = std::make_shared<Profile>(lists.body());
  lists.score = lists.body().empty() ? kRuledOut : score_lists(lists);
  const auto opens_with_count = [](const SampleRow& row) {
    return to_count(row[0]) == row.width.filled - 1;
  };
  if (lists.first_row == 1 && lists.body().size() > 2 &&
      std::ranges::all_of(lists.body(), opens_with_count)) {
    lists.score = 5;
    lists.flaw = "its rows open with the number of their neighbours, and not with their vertex";
    lists.remedy = "write one edge a row";
  }
  // A row that was taken for a header or for counts speaks for that reading.
  if (edges.first_row > lists.first_row) lists.score -= edges.header ? 2 : 4;
  return lists;
}

bool is_zero(std::string_view cell) { return is_no_entry(cell) || text_as<double>(cell) == 0; }

bool is_entry(std::string_view cell) {
  const CellKind kind = kind_of(cell);
  return is_no_entry(cell) || kind == CellKind::integer || kind == CellKind::fraction;
}

/// Returns the share of the rows whose name in this column is also the name of a column.
double share_named_above(const Reading& matrix, SampleRows rows, int column) {
  const std::set<std::string_view> above(matrix.names.begin(), matrix.names.end());
  return share(std::ranges::count_if(rows,
                                     [&](const SampleRow& row) {
                                       return !row[column].empty() && above.contains(row[column]);
                                     }),
               std::ssize(rows));
}

/// A table's index names the rows of its matrix.
std::shared_ptr<const SplitSample> with_index_first(
    const std::shared_ptr<const SplitSample>& sample) {
  if (sample->orders.empty()) return sample;
  const auto moved = std::make_shared<SplitSample>(*sample);
  for (std::size_t row = 0; row < sample->rows.size(); ++row) {
    for (int column = 0; const int place : sample->orders.back())
      moved->rows[row].cells[place] = sample->rows[row][column++];
  }
  return moved;
}

/// Finds the names of a matrix's columns and rows, if it has any.
Reading frame_matrix(const Reading& edges, const Request& request) {
  const std::shared_ptr<const SplitSample> sample = with_index_first(edges.sample);
  const int width = sample->rows.back().width.fields;
  // A line of counts or a title may stand above it.
  const auto is_above = [&](const SampleRow& row) { return width > 3 && (row.width.fields <= 2); };
  std::size_t first = 0;
  while (first < 2 && first + 2 < sample->rows.size() && !sample->is_table &&
         is_above(sample->rows[first]))
    ++first;
  const SampleRows rows = SampleRows(sample->rows).subspan(first);
  const SampleRow& top = rows[0];
  Reading matrix{.sample = sample, .first_row = first, .form = Form::matrix, .ends = {-1, 0}};
  const Profile later(rows.subspan(rows.size() > 1 ? 1 : 0));
  while (matrix.ends.target < 2 && later[matrix.ends.target + 1].kind == CellKind::text)
    ++matrix.ends.target;
  if (matrix.ends.target > 0 || later[0].kind == CellKind::text)
    matrix.ends.source = matrix.ends.target++;

  Reading headed = matrix;
  ++headed.first_row;
  headed.header = top;
  const auto take_names = [&](std::size_t most) {
    headed.names = sample->is_table ? Fields(top.cells.begin(), top.cells.end())
                                    : split_fields(top.text, edges.sample->separator, most);
    if (top.width.fields + 1 == width) headed.names.insert(headed.names.begin(), "");
  };
  // A row may have millions of cells, so all are split only once it is known to be a header.
  take_names(top.cells.size());
  const bool has_corner =
      kind_of(headed.names[0]) == CellKind::missing ||
      (kind_of(top[0]) == CellKind::text && share_named_above(headed, headed.body(), 0) > 0.8);
  if (has_corner) headed.ends = {std::max(headed.ends.source, 0), std::max(headed.ends.target, 1)};
  const bool has_words =
      std::ssize(top.cells) > matrix.ends.target &&
      !std::ranges::all_of(std::span(top.cells).subspan(matrix.ends.target), is_entry);
  // An empty corner beside an empty diagonal is one more cell.
  const bool is_header = has_words || (has_corner && !later[0].keys.empty() &&
                                       later[0].missing == 0 && later[0].size() == later[0].rows);
  if (edges.sample->is_table || request.read.header.value_or(is_header)) {
    take_names(top.width.fields);
    matrix = headed;
  }
  matrix.profile = std::make_shared<Profile>(matrix.body());
  return matrix;
}

struct CellCounts {
  std::int64_t all = 0;
  std::int64_t zeros = 0;
  std::int64_t ones = 0;
  /// The zeros in the first two columns, which would be the ends.
  std::int64_t leading_zeros = 0;
  bool are_numbers = true;
};

CellCounts count_cells(SampleRows rows, int first, int end) {
  CellCounts counts;
  for (const SampleRow& row : rows) {
    counts.are_numbers &= row.is_as_wide_as(rows[0].width);
    for (int column = first; counts.are_numbers && column < end; ++column) {
      counts.are_numbers = is_entry(row[column]);
      ++counts.all;
      counts.ones += key_of(row[column]) == 1 ? 1 : 0;
      (column < first + 2 ? counts.leading_zeros : counts.zeros) += is_zero(row[column]) ? 1 : 0;
    }
  }
  counts.zeros += counts.leading_zeros;
  return counts;
}

/// Scores the top left square by its diagonal and its symmetry.
double score_square(SampleRows rows, int first, int side) {
  bool is_symmetric = true;
  bool has_plain_diagonal = true;
  std::set<std::string_view> values;
  for (int row = 0; row < side; ++row) {
    has_plain_diagonal &=
        is_zero(rows[row][first + row]) || (side > 4 && rows[row][first + row] == rows[0][first]);
    for (int column = 0; column < row; ++column) {
      is_symmetric &= rows[row][first + column] == rows[column][first + row];
      values.insert(rows[row][first + column]);
    }
  }
  if (side < 3) return 0;
  return (has_plain_diagonal ? std::min(side, 5) : 0) +
         (is_symmetric && values.size() > 1 ? std::min(side, 6) : 0);
}

double score_matrix(const Reading& matrix) {
  const SampleRows rows = matrix.body();
  const auto [names, first] = matrix.ends;
  const int height = static_cast<int>(rows.size());
  const int columns = matrix.width() - first;
  if (columns < 2) return kRuledOut;
  const CellCounts cells =
      count_cells(rows.first(std::min(height, std::max(columns, 200))), first, first + columns);
  if (!cells.are_numbers || (names >= 0 && matrix.column(names).size() < 0.9 * height))
    return kRuledOut;
  if (names >= 0 && height > 1 && share_named_above(matrix, rows, names) >= 0.8) return 15;
  if (columns < 3 || (height < 2 && matrix.header)) return kRuledOut;

  const double zeros = share(cells.zeros, cells.all);
  const double leading_zeros = share(cells.leading_zeros * columns, 2 * cells.all);
  const bool is_binary = cells.zeros + cells.ones == cells.all;
  const bool is_whole = matrix.sample->is_whole;
  double score = -6 + score_square(rows, first, std::min({height, columns, 64}));
  if (is_whole ? height == columns : height < columns) score += columns > 4 ? 5.5 : 2.5;
  if (is_whole && height < columns && columns > 4 && !matrix.header) score += 5;
  if (columns >= 8) score += 2.5;
  if (is_binary && height > 2) score += 6.5;
  if (zeros > 0.4) score += columns > 4 ? 4 : 2.5;
  // An edge's ends stand out from the features behind them.
  if (height > 4 && leading_zeros < zeros / 4 && zeros > 0.3) score -= 8;
  const bool has_fractions = matrix.column(first).kind == CellKind::fraction ||
                             matrix.column(first + 1).kind == CellKind::fraction;
  if (names < 0 && has_fractions && height >= columns - 1 && height <= columns) score += 3;
  // A name and a number are an unlikely edge.
  if (names >= 0 && (zeros > 0.2 || matrix.name(0).empty())) score += matrix.header ? 4 : 2;
  const auto describes = [](const std::string& name) { return ColumnName(name).describes(); };
  const auto shown = std::span(matrix.names).first(std::min<std::size_t>(matrix.names.size(), 8));
  score -= 3.0 * static_cast<double>(std::ranges::count_if(shown, describes));
  return height < 3 && is_whole && names < 0 ? std::min(score, 0.0) : score;
}

}  // namespace

std::vector<Reading> list_other_forms(const Reading& edges, const Request& request) {
  const SplitSample& sample = *edges.sample;
  const bool is_told = request.read.input_format == InputFormat::matrix;
  const bool is_narrow =
      std::ranges::none_of(sample.rows, [](const SampleRow& row) { return row.width.fields > 2; });
  if (sample.rows.empty() ||
      (!is_told && (is_narrow || request.is_surely_edges() ||
                    best_pair_of(edges.names) >= kWordedPair || !edges.matches.empty())))
    return {};
  Reading matrix = frame_matrix(edges, request);
  if (is_told) return {matrix};
  matrix.score = matrix.body().empty() ? kRuledOut : score_matrix(matrix);
  const SampleRows rows = matrix.body();
  for (int column = 0;
       matrix.header && matrix.score == kRuledOut && column < std::min(matrix.width(), 8);
       ++column) {
    if (rows.size() < 3 || matrix.width() < 4 || matrix.column(column).size() < 3 ||
        share_named_above(matrix, rows, column) < 0.7 ||
        matrix.column(column).kind != CellKind::text ||
        2 * std::ranges::count_if(rows[0].cells, is_number) < matrix.width() - 1)
      continue;
    matrix.score = 5;
    matrix.flaw =
        "its rows have the names of its columns, as in a matrix, but not all its cells are numbers";
    matrix.remedy = "leave only the names and the cells";
  }
  if (rows.size() > 1 && rows.size() <= 3 && !matrix.header && matrix.ends.source < 0 &&
      rows[0].width.filled > 4 &&
      std::ranges::any_of(rows[1].cells,
                          [](std::string_view cell) { return to_count(cell) > 1; }) &&
      matrix.score > kRuledOut) {
    matrix.score = std::max(matrix.score, 0.5);
    matrix.flaw = fmt::format("it has {} rows of {} numbers, as if its columns were the edges",
                              rows.size(), rows[0].width.filled);
    matrix.remedy =
        "write one edge a row, or pass `.source = 1` and `.target = 2` if each row is one";
  }
  const auto has_list = [](const SampleRow& row) {
    return std::ssize(row.cells) - std::ranges::count(row.cells, "") > 2;
  };
  if (std::ranges::none_of(sample.rows, has_list) || sample.is_table ||
      sample.separator == kDoubleColon || request.read.header || !request.build.where.empty())
    return {matrix};
  return {matrix, as_lists(edges)};
}

}  // namespace csrforge::text
