// Choosing the columns of the ends and of the weight, for text and for tables alike.
#include <fmt/format.h>

#include <algorithm>

#include "core/messages.hpp"
#include "layout/layout.hpp"

namespace csrforge::text {
namespace {

using Kind = NamedPair::Kind;

/// Whether two columns besides the pair could hold ids.
bool has_other_ends(const Layout& layout, const Ends& pair) {
  int others = 0;
  for (int column = 0; column < std::ssize(layout.profile); ++column)
    others +=
        column != pair.source && column != pair.target && layout.column(column).may_hold_ids();
  return others >= 2;
}

/// Whether the pair holds integers, of which the first is never above the second.
bool is_interval(const Layout& layout, const Ends& pair) {
  const auto is_ordered = [&](const SampleRow& row) {
    const std::string_view start = field_at(row.fields, pair.source);
    const std::string_view end = field_at(row.fields, pair.target);
    return end.empty() || parse_number(start.begin(), start.end()).bits() <=
                              parse_number(end.begin(), end.end()).bits();
  };
  return layout.column(pair.source).type == FieldType::integer &&
         layout.column(pair.target).type == FieldType::integer &&
         std::ranges::all_of(layout.body(), is_ordered);
}

bool holds_years(const ColumnProfile& column) {
  return column.smallest >= 1700 && column.largest <= 2100;
}

/// Whether the pair is about times or over fractions, and so is no pair of ends.
bool measures(const Layout& layout, const NamedPair& pair) {
  const ColumnProfile& source = layout.column(pair.source);
  const ColumnProfile& target = layout.column(pair.target);
  if (is_about(layout.names[pair.source], Topic::time) &&
      is_about(layout.names[pair.target], Topic::time))
    return true;
  if (!has_other_ends(layout, pair)) return false;
  if (source.type != FieldType::empty && !source.may_hold_ids() && !target.may_hold_ids())
    return true;
  return pair.kind == Kind::worded && !is_about(layout.names[pair.source], Topic::vertex) &&
         is_interval(layout, pair) &&
         ((holds_years(source) && holds_years(target)) ||
          (holds_unix_times(source) && holds_unix_times(target)));
}

/// Whether a pair that would displace the first two columns seems only to describe them.
bool describes_ends(const Layout& layout, const NamedPair& pair) {
  if (pair.kind != Kind::worded || pair.are_first_two() || !has_other_ends(layout, pair))
    return false;
  const std::string& source = layout.names[pair.source];
  const std::string& target = layout.names[pair.target];
  if (is_about(source, Topic::property) || is_about(target, Topic::property)) return true;
  if (is_about(source, Topic::vertex) && is_about(target, Topic::vertex)) return false;
  if (!pair.is_symmetric)
    return shared_values(layout.column(pair.source), layout.column(pair.target)) == 0;
  return pair.word == "start" && pair.source >= 2 && is_interval(layout, pair);
}

bool may_be_ends(const Layout& layout, const NamedPair& pair) {
  // A row of words that blanks split into more fields than the rows have is a title.
  if (pair.kind != Kind::standard && !layout.body().empty() && layout.separator == kBlanks &&
      width_of(layout.names).filled > std::ssize(layout.profile))
    return false;
  const auto is_empty = [&](int column) {
    return column < kProfiledColumns && layout.column(column).type == FieldType::empty;
  };
  if (pair.kind != Kind::standard && !layout.body().empty() && is_empty(pair.source) &&
      is_empty(pair.target))
    return false;
  if (pair.kind == Kind::twins && pair.are_first_two())
    return !pair.starts_series && !measures(layout, pair);
  if (pair.kind == Kind::twins &&
      (pair.source != 1 || !(is_index_name(layout.names[0]) || layout.numbers_rows())))
    return false;
  return !measures(layout, pair);
}

/// A knowledge graph's triple runs from its head to its tail, but a network's arc runs the other
/// way, and its file starts with those two columns.
bool names_an_arc(const NamedPair& pair) {
  return pair.word == "head" && pair.target == 0 && pair.source == 1;
}

/// Standard names win, and then a pair in the first two columns.
void choose_pair(const Layout& layout, Columns& columns) {
  std::vector<NamedPair> pairs = named_pairs(layout.names);
  std::erase_if(pairs, [&](const NamedPair& pair) {
    return !may_be_ends(layout, pair) || (pair.kind == Kind::standard && !layout.heading.header);
  });
  const auto describes = [&](const NamedPair& pair) { return describes_ends(layout, pair); };
  if (pairs.empty()) return;
  if (std::ranges::all_of(pairs, describes)) {
    columns.passed_over = pairs.front();
    return;
  }
  const auto standard = std::ranges::count(pairs, Kind::standard, &NamedPair::kind);
  const auto first_two = std::ranges::find_if(pairs, &NamedPair::are_first_two);
  const auto arc = std::ranges::find_if(pairs, names_an_arc);
  if (standard == 0 && arc != pairs.end()) {
    columns.passed_over = *arc;
  } else if (standard == 0 && first_two != pairs.end()) {
    columns.pair = *first_two;
    const auto rival = std::ranges::find_if(pairs, [&](const NamedPair& pair) {
      return pair.word != first_two->word && !describes(pair);
    });
    if (rival != pairs.end()) columns.rival = *rival;
  } else if (standard == 1 || pairs.size() == 1 ||
             (standard == 0 && pairs[0].kind == Kind::worded && pairs[1].kind == Kind::twins)) {
    columns.pair = pairs.front();
  } else {
    columns.rival = *std::ranges::find_if_not(pairs, describes);
  }
}

/// In a table, an end that nothing names takes the first column that is free.
Ends free_ends(std::optional<int> source, std::optional<int> target, const Columns& columns) {
  const auto take = [&](std::optional<int>& end) {
    int column = 0;
    while (column == source || column == target || columns.holds_values(column)) ++column;
    return *(end = end.value_or(column));
  };
  return {take(source), take(target)};
}

}  // namespace

std::optional<int> find_column(const std::optional<Column>& choice, const Fields& header,
                               std::string& problem) {
  if (!choice) return std::nullopt;
  if (const int* number = std::get_if<int>(&*choice)) return *number - 1;
  const auto& name = std::get<std::string>(*choice);
  const std::vector<int> found = columns_called(header, name);
  if (found.size() == 1) return found.front();
  problem =
      fmt::format("{} column is called {} {}{}; give its number from 1 instead",
                  found.empty() ? "no" : "more than one", excerpt(name),
                  header.empty() ? "as there is no header" : "in the header " + show_names(header),
                  found.empty() ? suggestion(name, header) : "");
  return std::nullopt;
}

Columns choose_columns(const Layout& layout, const ReadOptions& options) {
  Columns columns;
  const Fields none;
  const Fields& header = layout.heading.header ? layout.names : none;
  const std::optional<int> source = find_column(options.source, header, columns.problem);
  const std::optional<int> target = find_column(options.target, header, columns.problem);
  std::optional<Column> weight = options.weight;
  if (!weight && !options.drop_weights && !columns_called(header, "weight").empty())
    weight = "weight";
  columns.weight = find_column(weight, header, columns.problem).value_or(-1);
  for (const AttributeColumn& attribute : options.attributes) {
    if (const auto column = find_column(attribute.column, header, columns.problem))
      columns.attributes.push_back(*column);
  }

  choose_pair(layout, columns);
  // An option that contradicts a pair shows that those names mean something else.
  if (const std::optional<NamedPair>& pair = columns.pair;
      pair && pair->kind != Kind::standard &&
      (source.value_or(pair->source) != pair->source ||
       target.value_or(pair->target) != pair->target || columns.holds_values(pair->source) ||
       columns.holds_values(pair->target))) {
    columns.pair = columns.rival = std::nullopt;
  }
  Ends usual = columns.pair ? Ends(*columns.pair) : Ends{};
  // Where one end is named and several columns are free, the other end is as unclear as in text.
  const bool has_one_free =
      std::ssize(header) - std::ssize(columns.attributes) == (columns.weight < 0 ? 2 : 3);
  if (layout.is_table && !columns.pair && (has_one_free || (!source && !target)))
    usual = free_ends(source, target, columns);
  columns.source = source.value_or(usual.source);
  columns.target = target.value_or(usual.target);
  return columns;
}

}  // namespace csrforge::text
