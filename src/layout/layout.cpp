// Choosing the separator.
#include "layout/layout.hpp"

#include <utility>

namespace csrforge::text {
namespace {

Layout read_as(const Sample& sample, char separator, const ReadOptions& options) {
  Layout layout;
  layout.separator = separator;
  layout.sample = split_sample(sample, separator);
  layout.heading =
      find_heading(layout.sample.rows, separator, options, choose_columns(layout, options));
  if (layout.heading.header) {
    layout.names = layout.heading.header->fields;
  } else if (options.header != false && !layout.body().empty()) {
    layout.names = names_in_comment(layout.body().front(), separator);
  }
  layout.profile = profile_columns(layout.body());
  layout.columns = choose_columns(layout, options);
  return layout;
}

bool is_split_at_own_separator(const Layout& layout) {
  const std::optional<Header>& header = layout.heading.header;
  return header && layout.heading.rows > 0 &&
         layout.sample.rows[layout.heading.rows - 1].fields == header->fields;
}

/// Whether this separator splits the header, and most rows into as many fields.
bool fits_header(const Layout& layout) {
  const std::optional<Header>& header = layout.heading.header;
  if (!header || layout.body().empty()) return false;
  const bool in_comment = header->line < layout.body().front().line &&
                          classify_line(header->text.begin(), header->text.end()) != RowKind::edge;
  if (in_comment ? split_fields(header->text, layout.separator).size() != header->fields.size()
                 : !is_split_at_own_separator(layout))
    return false;
  // Without names that vouch for this separator, any other one in the header is as likely.
  const bool is_weak = layout.separator == kBlanks || layout.separator == kDoubleColon;
  const bool is_vouched_for = !is_weak && header->evidence != Header::Evidence::place;
  const auto is_rival = [&](char letter) {
    return letter != layout.separator && (letter == ',' || letter == ';' || letter == '|' ||
                                          (letter == '\t' && layout.separator != kBlanks) ||
                                          (letter == ' ' && layout.separator == kDoubleColon));
  };
  if (!is_vouched_for && std::ranges::any_of(header->text, is_rival)) return false;
  const Width width = width_of(header->fields);
  const auto fitting = std::ranges::count_if(layout.body(), [&](const SampleRow& row) {
    // Blanks also split `1, 2`, but leave the comma in the id.
    const bool cuts_badly = is_weak && !row.fields[0].empty() && is_rival(row.fields[0].back());
    return (row.width.fields == width.fields || row.width.filled == width.filled) &&
           row.width.filled >= 2 && !cuts_badly;
  });
  return 3 * fitting >= 2 * std::ssize(layout.body());
}

/// Whether every row ends in a field that holds commas by its nature: `{...}` or a decimal comma.
bool explains_commas(const Layout& layout) {
  const auto ends_so = [&](const SampleRow& row) {
    if (layout.separator == ',') return false;
    return layout.has_dictionary(row) ||
           (layout.separator == ';' && row.width.filled > 2 && row.fields.size() < kMostFields &&
            row.text.find(',') > row.text.rfind(';') &&
            type_of_field(row.fields.back()) == FieldType::fraction);
  };
  return !layout.body().empty() && std::ranges::all_of(layout.body(), ends_so);
}

/// Earlier members outweigh later ones.
struct Score {
  bool fits_header = false;
  /// The rows of two numbers, if they are too many to be an accident among names.
  int rows_of_ids = 0;
  int rows_split = 0;
  bool explains_commas = false;

  friend auto operator<=>(const Score&, const Score&) = default;
};

Score score_of(const Layout& layout) {
  Score score{.fits_header = fits_header(layout), .explains_commas = explains_commas(layout)};
  int rows = 0;
  const auto count = [&](const Fields& fields) {
    ++rows;
    score.rows_of_ids += is_number(field_at(fields, layout.columns.source)) &&
                         is_number(field_at(fields, layout.columns.target));
    score.rows_split += fields.size() > 1 ? 1 : 0;
  };
  for (const SampleRow& row : layout.body()) count(row.fields);
  // The parser will name the open quote, but the line still shows the separator.
  if (layout.sample.unfinished) count(*layout.sample.unfinished);
  // With no row to go by, the header's separator is the likely one.
  if (rows == 0 && is_split_at_own_separator(layout)) score.rows_split = 1;
  if (3 * score.rows_of_ids < rows) score.rows_of_ids = 0;
  return score;
}

/// Whether a space stands before the end of the last column in use, so that tabs are not alone.
bool uses_spaces(const SampleRow& row, const Ends& ends) {
  FieldReader<> reader(row.text.begin(), row.text.end(), kBlanks);
  Field last;
  for (int column = 0; column <= std::max(ends.source, ends.target); ++column) last = reader.next();
  const std::string_view after(last.end, row.text.end());
  return std::find(row.text.begin(), last.end, ' ') != last.end ||
         (row.is_all_numbers && after.starts_with(' ') &&
          after.find_first_not_of(' ') < std::min(after.size(), after.find('\t')));
}

/// Returns the lines on which both ends are numbers.
std::vector<std::int64_t> lines_of_ids(const Layout& layout) {
  std::vector<std::int64_t> lines;
  for (const SampleRow& row : layout.sample.rows) {
    if (layout.has_ids(row)) lines.push_back(row.line);
  }
  return lines;
}

/// Blanks compete with tabs only on a row that needs its spaces. Otherwise they would close up
/// empty fields.
bool needs_blanks(const Layout& blanks, const std::vector<std::int64_t>& read_by_tabs) {
  return std::ranges::any_of(blanks.body(), [&](const SampleRow& row) {
    return blanks.has_ids(row) && !std::ranges::binary_search(read_by_tabs, row.line) &&
           uses_spaces(row, blanks.columns);
  });
}

}  // namespace

const ColumnProfile& Layout::column(int index) const {
  static const ColumnProfile none;
  return index >= 0 && index < std::ssize(profile) ? profile[index] : none;
}

bool Layout::has_ids(const SampleRow& row) const {
  return is_number(field_at(row.fields, columns.source)) &&
         is_number(field_at(row.fields, columns.target));
}

bool Layout::has_dictionary(const SampleRow& row) const {
  if (columns.last() > 1) return false;
  FieldReader<> reader(row.text.begin(), row.text.end(), separator);
  for (int column = 0; column < 2 && !reader.done(); ++column) reader.next();
  if (reader.done()) return false;
  reader.skip_dictionary();
  return reader.done() && row.text[row.text.find_last_not_of(" \t")] == '}';
}

bool Layout::numbers_rows() const {
  const int rows = static_cast<int>(body().size());
  if (column(0).distinct() < rows) return false;
  if (column(0).type == FieldType::integer) return column(0).rises == rows - 1;
  return column(0).type == FieldType::text && shared_values(column(0), column(1)) == 0 &&
         shared_values(column(0), column(2)) == 0;
}

Layout find_layout(const Sample& sample, const ReadOptions& options) {
  if (options.delimiter) return read_as(sample, *options.delimiter, options);
  static_assert(kSeparators.front() == '\t');
  Layout best = read_as(sample, '\t', options);
  Score best_score = score_of(best);
  const bool tabs_split = best_score.rows_split > 0;
  const std::vector<std::int64_t> read_by_tabs = lines_of_ids(best);
  for (const char separator : std::span(kSeparators).subspan(1)) {
    const std::string_view mark =
        separator == kDoubleColon ? "::" : std::string_view(&separator, 1);
    if (sample.text.find(mark) == std::string_view::npos) continue;
    Layout layout = read_as(sample, separator, options);
    if (separator == kBlanks && tabs_split && !needs_blanks(layout, read_by_tabs)) continue;
    if (const Score score = score_of(layout); score > best_score) {
      best = std::move(layout);
      best_score = score;
    }
  }
  return best;
}

}  // namespace csrforge::text
