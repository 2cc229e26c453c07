// The evidence on an input's first rows: whether each is a title, counts, the header or an edge.
#include <fmt/format.h>

#include <algorithm>

#include "core/messages.hpp"
#include "core/words.hpp"
#include "layout/column_names.hpp"
#include "layout/reading.hpp"

namespace csrforge::text {
namespace {

constexpr std::size_t kMostTitles = 32;
/// Names are not looked for in a longer row, since it would be split many times.
constexpr std::size_t kLongestHeader = std::size_t{1} << 20;
/// Passing over a row that scores this low may lose an edge.
constexpr double kDoubtful = -2.5;

/// A header may have another separator than its rows have.
Fields split_header(std::string_view text, char separator, Width width) {
  if (text.size() > kLongestHeader) return {};
  Fields own = split_fields(text, separator);
  const bool has_other_sign = own[0].ends_with(',') || text.find('\t') != std::string_view::npos;
  if (own.size() > 1 && (separator != kBlanks || !has_other_sign)) return own;
  for (const char other : kSeparators) {
    if (Fields names = split_fields(text, other); width_of(names).filled == width.filled)
      return names;
  }
  return own;
}

/// Whether the options name columns, and the names have them all.
bool has_named_columns(const Fields& names, const ReadOptions& options) {
  std::vector<std::optional<Column>> columns{options.source, options.target, options.weight};
  for (const AttributeColumn& attribute : options.attributes) {
    if (attribute.column != Column("all")) columns.emplace_back(attribute.column);
  }
  std::erase_if(columns, [](const auto& column) { return !column || column->index() == 0; });
  return !columns.empty() && std::ranges::all_of(columns, [&](const auto& column) {
    return !columns_called(names, std::get<std::string>(*column)).empty();
  });
}

class TopLister {
 public:
  TopLister(const std::shared_ptr<const SplitSample>& sample, const Request& request)
      : sample_(sample), request_(request), rows_(sample->rows), width_(usual_width(rows_)) {
    const Profile later(
        rows_.subspan(rows_.size() / 2).first(std::min<std::size_t>(100, (rows_.size() + 1) / 2)));
    while (odd_rows_ < kMostTitles && odd_rows_ + 1 < rows_.size() &&
           is_odd(rows_[odd_rows_], later))
      ++odd_rows_;
  }

  std::vector<Reading> list() {
    const std::optional<bool> has_header = request_.read.header;
    if (rows_.empty()) return {{sample_}};
    if (sample_->is_table)
      return {{sample_, 1, rows_[0], Fields(rows_[0].cells.begin(), rows_[0].cells.end())}};
    if (request_.is_vertex_table) return {top_of_vertices()};
    if (has_header == false) return {{sample_}};
    for (std::size_t row = 0; row <= odd_rows_; ++row) {
      add_without_header(row);
      add_with_header(row);
    }
    if (request_.read.skip_rows == 0 && !request_.is_bare() && width_.filled > 1)
      add_counts(odd_rows_, tops_);
    // Told that there is a header, take the first row for it unless a later one has better names.
    for (Reading& top : tops_) {
      const bool is_first = top.header && top.header->begin == rows_[0].begin;
      if (has_header == true && top.header && (is_first || best_pair_of(top.names) > 0))
        top.score += 100;
      if (has_header == true && is_first && top.first_row == 1) top.flaw.clear();
    }
    std::ranges::stable_sort(tops_, std::greater{}, &Reading::score);
    return std::move(tops_);
  }

 private:
  /// Row k is vertex k, so a title that is taken for the header would shift them all.
  [[nodiscard]] Reading top_of_vertices() const {
    const auto names_in = [&](std::size_t row) {
      return split_fields(rows_[row].text, sample_->separator);
    };
    const auto names_key = [&](std::size_t row) {
      return has_named_columns(names_in(row), {.source = request_.read.source.value_or("id")});
    };
    const auto is_title = [&](std::size_t row) {
      return rows_[row].width.filled < 2 && !rows_[row][0].empty() && width_.filled > 1;
    };
    std::size_t header = 0;
    for (std::size_t row = 1;
         row < rows_.size() && !names_key(header) && (row < odd_rows_ || is_title(row - 1));
         ++row) {
      if (names_key(row) || (row < odd_rows_ && is_title(row - 1) && !is_title(row))) header = row;
    }
    const Fields names = names_in(header);
    if (is_number(names.at(0)) ||
        (is_title(header) && !names_key(header) && !has_named_columns(names, request_.read)))
      throw Refusal(fmt::format("{} is no header, and a table of vertices needs one; start the "
                                "file with a line of names",
                                excerpt(rows_[header].text)),
                    rows_[header].line);
    return {sample_, header + 1, rows_[header], names};
  }

  /// A spreadsheet pads its titles with separators.
  [[nodiscard]] bool fills_width(const SampleRow& row) const {
    return row.is_as_wide_as(width_) && (row.width.filled > 1 || width_.filled < 2);
  }

  /// Whether a row is unlike the later ones, in its width or in having words above their numbers.
  [[nodiscard]] bool is_odd(const SampleRow& row, const Profile& later) const {
    int balance = 0;
    for (int column = 0; column < std::min(width_.fields, kColumnsCompared); ++column) {
      const CellKind kind = kind_of(row[column]);
      if (column == 0 && kind == CellKind::text && later[0].kind == CellKind::missing &&
          rows_.back()[0].empty())
        return true;
      if (kind == CellKind::missing || later[column].kind == CellKind::text ||
          later[column].kind == CellKind::missing)
        continue;
      balance += kind == CellKind::text ? 1 : -kColumnsCompared;
    }
    return balance > 0 || !fills_width(row);
  }

  /// The rows below one that may be a header, less the odd ones and any copies of it.
  [[nodiscard]] std::vector<SampleRow> rows_below(std::size_t row) const {
    std::vector<SampleRow> below;
    for (const SampleRow& other : rows_.subspan(std::max(row + 1, odd_rows_))) {
      if (other.cells != rows_[row].cells) below.push_back(other);
    }
    return below;
  }

  /// Scores a row as a title. It costs the more, the more it is like an edge or a header.
  [[nodiscard]] double score_title(const SampleRow& row, bool is_above_header) const {
    const bool has_letters = std::ranges::any_of(
        row.text, [](unsigned char sign) { return std::isalpha(sign) != 0 || sign >= 0x80; });
    if (!has_letters || (is_number(row[0]) && is_number(row[1])))
      return has_letters || std::ranges::any_of(row.text, is_digit) ? -9 : 0;
    if (is_above_header) return fills_width(row) && !row[0].ends_with(':') ? -1.2 : 0;
    const bool is_among_numbers = is_number(rows_.back()[0]) && is_number(rows_.back()[1]);
    return is_among_numbers && !fills_width(row) && !is_number(row[0]) && !is_number(row[1]) ? -1
                                                                                             : -7;
  }

  /// Adds a top, with the scores of its titles and of the odd rows that it takes for edges.
  void add(Reading top, std::size_t header_row) {
    const bool is_named =
        best_pair_of(top.names) > 0 || has_named_columns(top.names, request_.read);
    for (std::size_t at = 0; at < top.first_row; ++at) {
      const SampleRow& row = rows_[at];
      if (top.header && row.begin == top.header->begin) continue;
      double score = score_title(row, top.header && at < header_row);
      if (!is_named) score -= at < 2 ? 1.3 : 3;
      // A title may be the real header, above a row of units or types.
      if (row.is_as_wide_as(width_) &&
          best_pair_of(split_header(row.text, sample_->separator, width_)) >= kWordedPair + 2)
        score -= 10;
      top.score += score;
      if (score <= kDoubtful && top.flaw.empty())
        top.flaw =
            fmt::format("{} is unlike the rows below it, and may be an edge", excerpt(row.text));
    }
    for (std::size_t at = top.first_row; at < odd_rows_; ++at) {
      const SampleRow& row = rows_[at];
      const bool has_ends = row.width.filled >= 2 &&
                            is_number(row[0]) == is_number(rows_.back()[0]) &&
                            is_number(row[1]) == is_number(rows_.back()[1]);
      const bool has_names =
          !has_ends && fills_width(row) && !is_number(row[0]) && !is_number(row[1]);
      top.score -= has_ends ? 2 : (has_names ? 4 : 8);
      if (has_names && !request_.asks_for_names() && top.flaw.empty() &&
          (at == 0 || row.cells != rows_[0].cells))
        top.flaw =
            fmt::format("{} is unlike the rows below it, and may be no edge", excerpt(row.text));
    }
    if (has_named_columns(top.names, request_.read)) top.score += 40;
    if (request_.earlier && top.header && top.names == request_.earlier->names) top.score += 40;
    // An input that goes on from another is unlikely to have a header of its own making.
    if (request_.earlier && top.header && !is_named) top.score -= 2;
    tops_.push_back(std::move(top));
  }

  /// A comment right above the first row may name the columns.
  void add_without_header(std::size_t row) {
    Reading top{sample_, row};
    if (const std::optional<SampleLine>& comment = rows_[row].comment_above) {
      std::string_view text = comment->text.substr(comment->text.find_first_of("#%"));
      text.remove_prefix(std::min(text.size(), text.find_first_not_of("#%")));
      const Fields names =
          split_header(rows_[row][0].empty() ? text : trimmed(text), sample_->separator, width_);
      const auto known = std::ranges::count_if(
          names, [](const std::string& name) { return ColumnName(name).is_known(); });
      const bool is_named = best_pair_of(names) > 0 || has_named_columns(names, request_.read) ||
                            (known >= 2 && 2 * known > std::ssize(names) - 20);
      if (is_named && rows_[row].is_as_wide_as(width_of(names)) && !has_number(names))
        top = {.sample = sample_,
               .first_row = row,
               .header = comment,
               .names = names,
               .score = std::max(2.0, best_pair_of(names) / 2)};
    }
    add(std::move(top), row);
  }

  void add_with_header(std::size_t row) {
    const Fields names = split_header(rows_[row].text, sample_->separator, width_);
    const Width width = width_of(names);
    const bool is_told = request_.read.header == true && row == 0;
    if (!is_told && (width.filled < 2 || rows_[row].has_dictionary() ||
                     (sample_->separator == kBlanks && width.filled > width_.filled)))
      return;
    if (sample_->has_open_quote && row + 1 == rows_.size()) return;
    // A row of numbers above numbers is the usual start of a large input, and needs no profile.
    if (!is_told && std::ranges::all_of(names, is_number) && is_number(rows_.back()[0]) &&
        is_number(rows_.back()[1]))
      return;
    const std::vector<SampleRow> below = rows_below(row);
    const Profile body(below);
    Reading top{sample_, row + 1, rows_[row], names};
    const double score = score_header(names, body);
    if (score < 0 && (row > 0 || row < odd_rows_) && !is_told &&
        !has_named_columns(names, request_.read))
      return;
    // An odd row has already paid for not being an edge.
    top.score = row < odd_rows_ ? std::min(score, best_pair_of(names) + 1) : score;
    const bool is_short =
        below.size() > 1 && std::ranges::all_of(below, [&](const SampleRow& other) {
          return other.width.filled > width.filled && other.width.fields > width.fields;
        });
    if (is_short && width.fields + 1 == width_.fields && body[0].size() == body[0].rows) {
      // R writes row names, and no name for their column.
      Reading shifted = top;
      shifted.names.insert(shifted.names.begin(), "");
      shifted.score += (below[0].text.starts_with('"') ? 3 : -3) + (body[0].counts_rows() ? 2 : 0) +
                       (body[0].smallest == 1 ? 1 : 0);
      add(shifted, row);
    }
    if (is_short) top.names.resize(std::min<std::size_t>(width_.fields, kMostFields));
    if (is_short && best_pair_of({names[0], std::string(field_at(names, 1))}) == 0 &&
        !is_number(below[0][1]))
      top.flaw = fmt::format("the header {} has fewer fields than the rows", show_names(names));
    add(top, row);
    top.first_row = odd_rows_;
    if (row + 1 < odd_rows_) add(top, row);
  }

  std::shared_ptr<const SplitSample> sample_;
  const Request& request_;
  SampleRows rows_;
  Width width_;
  /// The rows at the top that are unlike the later ones.
  std::size_t odd_rows_ = 0;
  std::vector<Reading> tops_;
};

}  // namespace

std::vector<Reading> list_tops(const std::shared_ptr<const SplitSample>& sample,
                               const Request& request) {
  return TopLister(sample, request).list();
}

}  // namespace csrforge::text
