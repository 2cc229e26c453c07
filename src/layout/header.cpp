// A header is known by standard names, else by other names that form a pair, else by being text
// above numbers.
#include "layout/header.hpp"

#include <algorithm>
#include <utility>

namespace csrforge::text {
namespace {

/// Further down, `from to` is an edge between two words.
constexpr std::size_t kMostTitles = 10;
/// Names are not looked for in a longer row, since it would be split many times.
constexpr std::size_t kLongestHeader = std::size_t{1} << 20;

bool is_as_wide(const Width& one, const Width& other) {
  return one.fields == other.fields || one.filled == other.filled;
}

bool has_two_numbers(const SampleRow& row) {
  return std::ranges::count_if(row.fields, is_number) >= 2;
}

/// Splits at `preferred` if that gives several fields, else at the first separator that does.
Fields split_header(std::string_view row, char preferred) {
  Fields fields = split_fields(row, preferred);
  for (const char separator : kSeparators) {
    if (fields.size() < 2 && separator != kDoubleColon) fields = split_fields(row, separator);
  }
  return fields;
}

bool is_known(const Fields& fields, const ReadOptions& options) {
  bool names_any = false;
  for (const std::optional<Column>* column : {&options.source, &options.target, &options.weight}) {
    const std::string* const name = *column ? std::get_if<std::string>(&**column) : nullptr;
    if (name != nullptr && columns_called(fields, *name).empty()) return false;
    names_any |= name != nullptr;
  }
  for (const AttributeColumn& attribute : options.attributes) {
    const std::string* const name = std::get_if<std::string>(&attribute.column);
    names_any |= name != nullptr && !columns_called(fields, *name).empty();
  }
  return names_any || !standard_pairs(fields).empty();
}

/// Splits the row so that it holds the columns that the options name, or else a standard pair.
std::optional<Fields> split_known_header(std::string_view row, char preferred,
                                         const ReadOptions& options) {
  if (row.size() > kLongestHeader) return std::nullopt;
  Fields own = split_fields(row, preferred);
  if (is_known(own, options)) return own;
  if (options.delimiter && preferred != kBlanks && width_of(own).filled >= 2) return std::nullopt;
  for (const char separator : kSeparators) {
    // Blanks would find words inside names such as `bytes from,bytes to`, or in a title.
    if (separator == kBlanks && split_header(row, preferred) != split_fields(row, kBlanks))
      continue;
    if (separator == kDoubleColon) continue;
    if (Fields fields = split_fields(row, separator); is_known(fields, options)) return fields;
  }
  return std::nullopt;
}

/// Returns the text of the comment above a row, less its marks.
std::string_view comment_text(const SampleRow& row) {
  std::string_view text = row.comment_above ? row.comment_above->text : "#";
  text.remove_prefix(text.find_first_of("#%"));
  text.remove_prefix(std::min(text.size(), text.find_first_not_of("#%")));
  if (!row.fields.front().empty())
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t")));
  return text;
}

/// Returns the header in a comment that stands right above the first of the rows.
std::optional<Header> header_in_comment(SampleRows rows, char separator,
                                        const ReadOptions& options) {
  const SampleRow& next = rows.front();
  if (!next.comment_above) return std::nullopt;
  // A row of text is an edge only among names. Otherwise it is the header itself.
  if (!has_number(next.fields) &&
      (has_standard_names(next.text) || (rows.size() > 1 && has_number(rows[1].fields))))
    return std::nullopt;
  std::optional<Fields> fields = split_known_header(comment_text(next), separator, options);
  if (!fields || !is_as_wide(width_of(*fields), next.width)) return std::nullopt;
  return Header{*next.comment_above, *std::move(fields)};
}

Heading find_known_header(SampleRows rows, char separator, const ReadOptions& options) {
  Heading found;
  for (std::size_t index = 0; index < rows.size() && index <= kMostTitles; ++index) {
    const SampleRow& row = rows[index];
    if (!found.header) found = {header_in_comment(rows.subspan(index), separator, options), index};
    std::optional<Fields> fields = split_known_header(row.text, separator, options);
    // The next row of words has the better claim, since a title may say `from ... to`.
    if (fields && (!found.header || *fields != found.header->fields)) {
      found = {Header{row, *std::move(fields)}, index + 1};
    } else if (found.header || has_two_numbers(row)) {
      break;
    }
  }
  return found;
}

/// Whether the first row has no number, and stands above a column of nothing but numbers or, past
/// the first two columns, of numbers with a decimal comma or of dates.
bool heads_values(SampleRows rows) {
  if (rows.size() < 2 || has_number(rows[0].fields)) return false;
  for (int column = 0; column < std::ssize(rows[1].fields); ++column) {
    const bool takes_others =
        column >= 2 && type_of_field(field_at(rows[0].fields, column)) == FieldType::text;
    const auto holds_value = [&](const SampleRow& row) {
      const std::string_view field = field_at(row.fields, column);
      const FieldType type = type_of_field(field);
      return is_number(field) ||
             (takes_others && (type == FieldType::fraction || type == FieldType::time));
    };
    if (std::ranges::all_of(rows.subspan(1), holds_value)) return true;
  }
  return false;
}

/// Says what the pair of names in the first row is evidence for, among rows of other names.
std::optional<Header::Evidence> weigh_pair(const NamedPair& pair, SampleRows rows) {
  const std::string& source = rows[0].fields[pair.source];
  const std::string& target = rows[0].fields[pair.target];
  const bool are_twins = pair.kind == NamedPair::Kind::twins;
  if (pair.starts_series) return std::nullopt;
  if (rows.size() == 1 && (are_twins || words_of(source).size() < 2)) return std::nullopt;
  const std::string_view stem = stem_of_twins(source, target);
  bool has_letters = false;
  bool has_codes = false;
  for (const SampleRow& row : rows.subspan(1)) {
    if (row.fields == rows[0].fields && row.fields != rows[1].fields) continue;
    for (const int column : {pair.source, pair.target}) {
      const std::string_view value = field_at(row.fields, column);
      // `u v` above `v w` is an edge, and so is `n1 n2` above `n3 n4`.
      if (value == source || value == target || (are_twins && value.starts_with(stem)))
        return std::nullopt;
      has_letters |= value.size() == 1;
      has_codes |= std::ranges::any_of(value, is_digit);
    }
  }
  if (!are_twins) {
    const bool is_sure = pair.is_symmetric && (!has_letters || source.size() > 1);
    return is_sure ? Header::Evidence::names : Header::Evidence::guess;
  }
  if (is_about(stem, Topic::vertex)) return Header::Evidence::names;
  // Above other codes, those in capitals or of one letter are vertices, as the genes `CDK1` and
  // `CDK2` are.
  const auto is_lower = [](char letter) { return letter >= 'a' && letter <= 'z'; };
  if ((has_codes || has_letters) && std::ranges::count_if(stem, is_lower) < 2) return std::nullopt;
  return Header::Evidence::guess;
}

Heading find_paired_header(SampleRows rows) {
  for (std::size_t index = 0; index < rows.size() && index <= kMostTitles; ++index) {
    const SampleRow& row = rows[index];
    const SampleRows from_here = rows.subspan(index);
    if (has_two_numbers(row)) break;
    if (has_number(row.fields) || row.text.size() > kLongestHeader ||
        (from_here.size() > 1 && !is_as_wide(row.width, from_here[1].width)))
      continue;
    const std::vector<NamedPair> pairs = named_pairs(row.fields);
    if (pairs.empty()) continue;
    if (heads_values(from_here)) return {Header{row, row.fields}, index + 1};
    // Among names, only its other width shows that a row above is a title.
    const auto is_narrower = [&](const SampleRow& title) {
      return title.width.filled == 1 || title.width.filled < row.width.filled - 1;
    };
    if (!std::ranges::all_of(rows.first(index), is_narrower)) break;
    if (const auto evidence = weigh_pair(pairs.front(), from_here))
      return {Header{row, row.fields, *evidence}, index + 1};
  }
  return {};
}

bool is_text_above_numbers(SampleRows rows, char separator, Ends ends) {
  const auto ids_in = [&](const SampleRow& row) {
    const Fields fields = row.fields.size() > 1 ? row.fields : split_header(row.text, separator);
    return int{is_number(field_at(fields, ends.source))} +
           int{is_number(field_at(fields, ends.target))};
  };
  return rows.size() > 1 && ids_in(rows[0]) == 0 && (ids_in(rows[1]) == 2 || heads_values(rows));
}

}  // namespace

Heading find_heading(SampleRows rows, char separator, const ReadOptions& options, Ends ends) {
  if (rows.empty() || options.header == false) return {};
  if (Heading known = find_known_header(rows, separator, options); known.header) return known;
  Heading paired = find_paired_header(rows);
  const bool is_first = options.header == true || is_text_above_numbers(rows, separator, ends);
  if (!is_first || paired.rows == 1) return paired;
  Fields fields = split_header(rows[0].text, separator);
  if (width_of(fields).filled >= 2)
    return {Header{rows[0], std::move(fields), Header::Evidence::place}, 1};
  return paired.header ? paired : Heading{.rows = 1};
}

Fields names_in_comment(const SampleRow& row, char separator) {
  const std::string_view text = comment_text(row);
  if (text.empty() || text.size() > kLongestHeader) return {};
  Fields names = split_header(text, separator);
  return is_as_wide(width_of(names), row.width) && !has_number(names) ? names : Fields{};
}

bool has_standard_names(std::string_view row) {
  return split_known_header(row, kSeparators.front(), {}).has_value();
}

}  // namespace csrforge::text
