// Rules that ask whether the rows are edges at all, or a matrix, tuples or badly split text.
#include <fmt/core.h>

#include <algorithm>

#include "core/messages.hpp"
#include "layout/rules.hpp"

namespace csrforge::text {
namespace {

/// With fewer columns than this, an edge list may be square by chance.
constexpr int kManyColumns = 6;

constexpr std::string_view kListEntries = "list its entries with one edge a row";

/// Rows of one width that hold only numbers, perhaps after a column of row names.
struct Block {
  int first_column = 0;
  int columns = 0;
};

std::optional<Block> block_of_numbers(const Layout& layout) {
  if (layout.columns.pair && !layout.columns.pair->starts_series) return std::nullopt;
  const SampleRows rows = layout.body();
  const bool has_row_names =
      layout.column(0).type == FieldType::text ||
      (layout.heading.header && layout.names[0].empty() && layout.numbers_rows());
  const Block block{has_row_names ? 1 : 0, rows[0].width.filled - (has_row_names ? 1 : 0)};
  const auto fits = [&](const SampleRow& row) {
    return row.width.filled == rows[0].width.filled &&
           std::all_of(row.fields.begin() + block.first_column, row.fields.end(),
                       [](const std::string& field) {
                         const FieldType type = type_of_field(field);
                         return type != FieldType::text && type != FieldType::time;
                       });
  };
  return std::ranges::all_of(rows, fits) ? std::optional(block) : std::nullopt;
}

bool holds(std::string_view field, std::uint64_t largest) {
  const Number number = parse_number(field.begin(), field.end());
  return field.empty() ||
         (number.kind == NumberKind::integer && !number.negative && number.magnitude <= largest);
}

bool is_binary(SampleRows rows, const Block& block) {
  return std::ranges::all_of(rows, [&](const SampleRow& row) {
    return std::all_of(row.fields.begin() + block.first_column, row.fields.end(),
                       [](const std::string& field) { return holds(field, 1); });
  });
}

bool has_empty_diagonal(SampleRows rows, const Block& block) {
  for (int row = 0; row < std::ssize(rows); ++row) {
    if (!holds(field_at(rows[row].fields, block.first_column + row), 0)) return false;
  }
  return true;
}

Doubt square_doubt(const Layout& layout, const Block& block, std::string_view verdict) {
  Doubt doubt = about_top(
      layout, fmt::format("it has as many rows as columns of numbers, {}, so it {} an adjacency "
                          "matrix; {}, or pass {} if each row is an edge",
                          block.columns, verdict, kListEntries, mention_ends(layout.columns)));
  doubt.row_counts = {{block.columns, block.columns}};
  return doubt;
}

/// Whether a square block has more signs of a matrix than its shape, or needs none.
bool is_sure_matrix(const Layout& layout, const Block& block) {
  if (block.columns > 2 && is_binary(layout.body(), block)) return true;
  return block.columns >= kManyColumns && ((!layout.heading.header && block.first_column == 0) ||
                                           has_empty_diagonal(layout.body(), block));
}

/// Whether the names in a column are those in the top row, and cells follow them. A few names may
/// be spelled differently, and a few cells may be marks such as `-` or `NA`.
bool repeats_names(const Layout& layout, const Fields& top, SampleRows rows, int column) {
  const int names = width_of(top).filled - column - 1;
  if (layout.sample.is_whole && std::ssize(rows) < names) return false;
  const auto is_named_in_top = [&](const SampleRow& row) {
    const std::string_view name = field_at(row.fields, column);
    return !name.empty() && std::ranges::count(top, name) == 1;
  };
  const auto has_cells = [&](const SampleRow& row) {
    const auto is_cell = [&](const std::string& field) {
      return type_of_field(field) != FieldType::text ||
             (field.size() <= 3 && std::ranges::count(top, field) == 0);
    };
    return row.width.fields > column + 2 &&
           std::ranges::all_of(std::span(row.fields).subspan(column + 1), is_cell);
  };
  return 5 * std::ranges::count_if(rows, is_named_in_top) >= 4 * std::ssize(rows) &&
         std::ranges::all_of(rows, has_cells);
}

bool is_closing_bracket(char letter) {
  return letter == ')' || letter == ']' || letter == '}' || letter == '>';
}

/// Whether a field opens with a bracket and does not close it.
bool leaves_bracket_open(std::string_view field) {
  const auto is_opening = [](char letter) {
    return letter == '(' || letter == '[' || letter == '{' || letter == '<';
  };
  return !field.empty() && is_opening(field.front()) &&
         std::ranges::count_if(field, is_opening) >
             std::ranges::count_if(field, is_closing_bracket);
}

std::string mention_delimiter(char separator) {
  return separator == '\t' ? "`.delimiter = '\\t'`" : fmt::format("`.delimiter = '{}'`", separator);
}

/// Returns a character that would split every row, if there is one.
std::optional<char> other_separator(SampleRows rows) {
  for (const char letter : std::string_view("\t,;| :~^/=>&@!*")) {
    const auto splits = [&](const SampleRow& row) {
      const Fields fields = split_fields(row.text, letter);
      return !field_at(fields, 0).empty() && !field_at(fields, 1).empty() &&
             !leaves_bracket_open(fields[0]) && !fields[0].ends_with('-') &&
             !fields[1].starts_with('/');
    };
    if (std::ranges::all_of(rows, splits)) return letter;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Doubt> named_matrix(const Reading& reading) {
  const Layout& layout = reading.layout;
  const bool has_header = layout.heading.header.has_value();
  const Fields& top = has_header ? layout.names : layout.body()[0].fields;
  const SampleRows rows = layout.body().subspan(has_header ? 0 : 1);
  // Unless it opens with an empty corner, a first row that is no header is an edge, whose ids may
  // well come again below it. Only a word above numbered columns is not.
  const bool numbers_columns =
      top.size() > 3 && !is_number(top[0]) && std::all_of(top.begin() + 1, top.end(), is_number);
  if (rows.size() < 2 || rows.size() > top.size() ||
      !(has_header || top[0].empty() || numbers_columns) ||
      !(repeats_names(layout, top, rows, 0) || repeats_names(layout, top, rows, 1)))
    return std::nullopt;
  return about_top(layout, fmt::format("its rows have the names of its columns, so it is an "
                                       "adjacency matrix; {}",
                                       kListEntries));
}

std::optional<Doubt> square_matrix(const Reading& reading) {
  const Layout& layout = reading.layout;
  const std::optional<Block> block = block_of_numbers(layout);
  if (!block || !is_sure_matrix(layout, *block)) return std::nullopt;
  Doubt doubt = square_doubt(layout, *block, "is taken for");
  // Where the rows could not be read as edges, there is no need to wait for their number.
  const bool is_unreadable =
      layout.column(0).type == FieldType::fraction || layout.column(1).type == FieldType::fraction;
  if (!layout.sample.is_whole && is_unreadable && !reading.has_names &&
      block->columns >= std::ssize(layout.body())) {
    return about_top(layout, fmt::format("its rows of {} numbers look like an adjacency matrix; {}",
                                         block->columns, kListEntries));
  }
  return doubt;
}

std::optional<Doubt> possible_matrix(const Reading& reading) {
  const Layout& layout = reading.layout;
  const std::optional<Block> block = block_of_numbers(layout);
  if (!block || block->columns < kManyColumns) return std::nullopt;
  if (!is_binary(layout.body(), *block)) {
    if (is_sure_matrix(layout, *block)) return std::nullopt;
    return square_doubt(layout, *block, "may be");
  }
  Doubt doubt = about_top(
      layout, fmt::format("its {} columns hold only 0 and 1, as an incidence matrix does; {}, or "
                          "pass {} to confirm",
                          block->columns, kListEntries, mention_ends(layout.columns)));
  // With a corner above the names of its rows, it is laid out as a matrix too.
  doubt.refuses = layout.heading.header && layout.names[0].empty();
  return doubt;
}

std::optional<Doubt> few_wide_rows(const Reading& reading) {
  const Layout& layout = reading.layout;
  const std::optional<Block> block = block_of_numbers(layout);
  if (!block || block->columns < kManyColumns - 1 || block->first_column > 0) return std::nullopt;
  if (block->columns >= kManyColumns && is_binary(layout.body(), *block)) return std::nullopt;
  Doubt doubt = about_first_row(
      layout, fmt::format("it has few rows and {} columns of numbers, as if each column were an "
                          "edge; write one edge a row, or pass {} to confirm",
                          block->columns, mention_ends(layout.columns)));
  doubt.row_counts = {{1, block->columns < kManyColumns ? 2 : block->columns - 1}};
  return doubt;
}

std::optional<Doubt> bracketed_tuples(const Reading& reading) {
  const Layout& layout = reading.layout;
  const auto is_tuple = [](const SampleRow& row) {
    const std::size_t last = row.text.find_last_not_of(" \t,;");
    return leaves_bracket_open(row.fields[0]) && is_closing_bracket(row.text[last]);
  };
  // A list of them may open with `edges = [`, with or without the first tuple on that line.
  const SampleRow& first = layout.body()[0];
  const bool opens_list =
      first.text.find("= [(") != std::string_view::npos ||
      (first.text.ends_with('[') && layout.body().size() > 1 && is_tuple(layout.body()[1]));
  if (!opens_list && !std::ranges::all_of(layout.body(), is_tuple)) return std::nullopt;
  // In `(0,0) (0,1)` each tuple is the name of a vertex.
  if (const std::optional<char> separator = other_separator(layout.body());
      separator && !opens_list) {
    return about_first_row(layout,
                           fmt::format("{} has names in brackets that hold a separator; pass {}",
                                       excerpt(first.text), mention_delimiter(*separator)));
  }
  return about_first_row(
      layout, fmt::format("{} is written as tuples in brackets; remove the brackets, and "
                          "write one edge a line",
                          excerpt(first.text)));
}

std::optional<Doubt> single_column(const Reading& reading) {
  const Layout& layout = reading.layout;
  const auto splits = [](const SampleRow& row) { return row.width.fields > 1; };
  if (layout.sample.unfinished || std::ranges::any_of(layout.body(), splits)) return std::nullopt;
  const std::optional<char> separator = other_separator(layout.body());
  return about_first_row(
      layout,
      fmt::format("{} has no column 2, and nor have the rows below it; {}",
                  excerpt(layout.body()[0].text),
                  separator ? "pass " + mention_delimiter(*separator)
                            : "put a blank, a tab or a comma between the ends of each edge"));
}

std::optional<Doubt> mixed_separators(const Reading& reading) {
  const SampleRows rows = reading.layout.sample.rows;
  const auto separators = std::span(kSeparators).first(4);
  for (const char outer : separators) {
    for (const char inner : separators) {
      const auto first_field_split = [&](const SampleRow& row) {
        const Fields fields = split_fields(row.text.substr(0, 1024), outer);
        return width_of(fields).filled > 1 ? split_fields(fields[0], inner) : Fields{};
      };
      const Fields names = first_field_split(rows[0]);
      if (rows.size() < 2 || names.size() != 2 || first_field_split(rows[1]).size() != 2 ||
          standard_pairs(names).empty())
        continue;
      return Doubt{fmt::format("{} names both ends in one column, and no one `.delimiter` splits "
                               "such rows; write all columns with the same separator",
                               excerpt(rows[0].text)),
                   rows[0].line};
    }
  }
  return std::nullopt;
}

std::optional<Doubt> rows_wider_than_header(const Reading& reading) {
  const Layout& layout = reading.layout;
  if (!layout.heading.header || layout.names.size() == kMostFields) return std::nullopt;
  const Width named = width_of(layout.names);
  const SampleRows rows = layout.body();
  const auto is_wider = [&](const SampleRow& row) {
    return row.width.filled > named.filled && row.width.fields > named.fields &&
           !layout.has_dictionary(row);
  };
  // In a single row, or in some rows only, a separator inside a value is the likelier cause.
  if (rows.size() < 2 || !std::ranges::all_of(rows, is_wider)) return std::nullopt;
  const ColumnProfile& first = layout.column(0);
  const bool counts_up = first.type == FieldType::integer && layout.numbers_rows() &&
                         first.smallest == 1 && first.largest == first.distinct();
  const bool has_row_names =
      std::ssize(layout.profile) == named.fields + 1 && first.distinct() == std::ssize(rows) &&
      ((rows[0].text.starts_with('"') && layout.numbers_rows()) || (counts_up && rows.size() > 2));
  const int shift = has_row_names ? 1 : 0;
  const Columns& columns = layout.columns;
  const std::string options = fmt::format(
      "`.skip_rows = {}`, `.header = false`, {}{}", layout.heading.header->line,
      columns.weight < 0 ? "" : fmt::format("`.weight = {}`, ", columns.weight + shift + 1),
      mention_ends({columns.source + shift, columns.target + shift}));
  return about_first_row(
      layout,
      fmt::format("{} has {} fields and the header has {}, {}; pass {}", excerpt(rows[0].text),
                  rows[0].width.filled, named.filled,
                  has_row_names ? "as when R writes row names" : "and the rows below are wider too",
                  has_row_names ? options
                                : options + " if the further fields come last, or else quote "
                                            "fields that hold the separator"));
}

std::optional<Doubt> names_with_blanks(const Reading& reading) {
  const Layout& layout = reading.layout;
  const SampleRows rows = layout.body();
  if (layout.separator != kBlanks || !reading.has_names || layout.has_dictionary(rows[0]) ||
      type_of_field(field_at(rows[0].fields, 2)) != FieldType::text)
    return std::nullopt;
  const auto differs = [&](const SampleRow& row) {
    return row.width.filled != rows[0].width.filled;
  };
  if (std::ranges::none_of(rows, differs) && !rows[0].text.ends_with('}')) return std::nullopt;
  return about_first_row(
      layout, fmt::format("{} has more than two words, as in an adjacency list or where names hold "
                          "blanks; pass `.input_format = InputFormat::adjlist`, write one edge a "
                          "line with a tab between its ends, or name "
                          "their columns with `.source` and `.target` if each is one word",
                          excerpt(rows[0].text)));
}

}  // namespace csrforge::text
