// Rules that ask which columns are the ends, and what kind of graph is meant by them.
#include <fmt/core.h>

#include <algorithm>

#include "core/messages.hpp"
#include "core/words.hpp"
#include "layout/rules.hpp"

namespace csrforge::text {
namespace {

constexpr std::string_view kNameThem = "name the columns with `.source` and `.target`";

std::string advise(const std::optional<Ends>& ends) {
  if (!ends) return std::string(kNameThem);
  return fmt::format("pass {} if those are the ends", mention_ends(*ends));
}

/// A refusal needs only the other reading. A warning also says how to keep the one that was taken.
Doubt other_ends_doubt(const Layout& layout, const std::string& cause,
                       const std::optional<Ends>& ends, bool refuses) {
  Doubt doubt = about_top(layout, cause + "; " + advise(ends));
  if (!refuses) doubt.message += fmt::format(", or {} to confirm", mention_ends(layout.columns));
  doubt.refuses = refuses;
  return doubt;
}

std::string show_top(const Layout& layout) {
  return layout.heading.header ? "the header " + show_names(layout.names)
                               : excerpt(layout.body()[0].text);
}

std::string show_pair(const Layout& layout, const Ends& pair) {
  return excerpt(layout.names[pair.source]) + " and " + excerpt(layout.names[pair.target]);
}

bool are_alike(const ColumnProfile& one, const ColumnProfile& other) {
  return one.may_hold_ids() && one.type == other.type;
}

/// Returns the two columns, from `first` on, that share the most values. Failing that, it returns
/// the only two that vary.
std::optional<Ends> likeliest_ends(const Layout& layout, int first = 0) {
  constexpr int kColumnsTried = 8;
  std::vector<int> varying;
  for (int column = first; column < first + kColumnsTried; ++column) {
    const ColumnProfile& profile = layout.column(column);
    if (profile.may_hold_ids() && (profile.distinct() > 1 || layout.body().size() == 1))
      varying.push_back(column);
  }
  std::optional<Ends> best;
  int most_shared = varying.size() == 2 ? -1 : 0;
  for (const int source : varying) {
    for (const int target : varying) {
      if (source >= target || !are_alike(layout.column(source), layout.column(target))) continue;
      const int shared = shared_values(layout.column(source), layout.column(target));
      // Of two pairs that are about as likely, the earlier is the usual one.
      if (best ? shared <= 2 * most_shared : shared <= most_shared) continue;
      best = {source, target};
      most_shared = shared;
    }
  }
  return best;
}

/// Whether nothing but a pair of names that are not the ends shows the header to be one. It then
/// says no more about the first two columns than no header would.
bool is_header_by_unused_pair(const Reading& reading) {
  const ReadOptions& options = reading.request.read;
  const auto holds_values = [](const ColumnProfile& column) {
    return column.type != FieldType::text && column.type != FieldType::empty;
  };
  return !options.header && !options.source && !options.target &&
         std::ranges::none_of(reading.layout.profile, holds_values) &&
         !named_pairs(reading.layout.names).empty();
}

/// Whether the ranges of two columns of integers overlap in at least half of their span.
bool span_alike(const ColumnProfile& one, const ColumnProfile& other) {
  return 2 * (std::min(one.largest, other.largest) - std::max(one.smallest, other.smallest)) >=
         std::max(one.largest, other.largest) - std::min(one.smallest, other.smallest);
}

/// Whether two columns share too many values for chance.
bool share_many(const ColumnProfile& one, const ColumnProfile& other) {
  return std::min(one.distinct(), other.distinct()) >= 4 &&
         3 * shared_values(one, other) >= std::min(one.distinct(), other.distinct());
}

/// Whether the third of three columns of integers is more like an end than column `odd` is.
bool third_displaces(const Layout& layout, int odd) {
  constexpr int kFewestRows = 10;
  const ColumnProfile& suspect = layout.column(odd);
  const ColumnProfile& kept = layout.column(1 - odd);
  const ColumnProfile& third = layout.column(2);
  const int rows = static_cast<int>(layout.body().size());
  if (odd == 0 && holds_unix_times(suspect) && suspect.falls == 0 && !holds_unix_times(kept))
    return !holds_unix_times(third) && shared_values(kept, third) > 0;
  if (rows < kFewestRows || !span_alike(kept, third) || span_alike(suspect, kept)) return false;
  // A row number or a time shares no values with the ends, but they share theirs.
  const int fewest = std::min(suspect.distinct(), kept.distinct());
  const bool kept_rises = 10 * kept.rises >= 9 * rows;
  const bool counts_rows = suspect.rises == rows - 1;
  if (odd == 0 && suspect.falls == 0 && share_many(kept, third) &&
      (counts_rows || 4 * shared_values(suspect, kept) <= fewest) && third.largest > 10 &&
      !kept_rises)
    return true;
  // A type has few values. So has the end that a file is sorted by, but only near the top, where
  // the other end then rises.
  const double fewer = std::min(kept.distinct(), third.distinct()) / (1.0 * suspect.distinct());
  const double smaller = std::min(kept.largest, third.largest) / std::max(suspect.largest, 1.0);
  const bool has_few = kept.distinct() >= kFewestRows / 2 &&
                       ((fewer >= 3 && smaller >= 3) || (fewer >= 1.5 && smaller >= 10));
  const bool may_be_sorted_end =
      suspect.falls == 0 && !layout.sample.is_whole && (suspect.distinct() > 2 || kept_rises);
  return has_few && !may_be_sorted_end;
}

}  // namespace

std::optional<Doubt> unusable_options(const Reading& reading) {
  const Layout& layout = reading.layout;
  if (layout.columns.problem.empty()) return std::nullopt;
  return about_top(layout, layout.columns.problem);
}

std::optional<Doubt> shared_column(const Reading& reading) {
  const Columns& columns = reading.layout.columns;
  // An end may be kept as an attribute too, but only by options that name it as both.
  const auto is_taken = [&](int column, const std::optional<Column>& choice) {
    return column == columns.weight || (!choice && columns.holds_values(column));
  };
  const ReadOptions& options = reading.request.read;
  const bool at_target = is_taken(columns.target, options.target);
  const bool has_values = at_target || is_taken(columns.source, options.source);
  const int column = at_target ? columns.target : columns.source;
  if (!has_values && columns.source != columns.target) return std::nullopt;
  const char* const values = column == columns.weight ? "a weight" : "an attribute";
  return about_top(reading.layout, fmt::format("column {} would be both {} and {}; {}", column + 1,
                                               has_values ? values : "source",
                                               has_values ? "an id" : "target", kNameThem));
}

std::optional<Doubt> several_pairs(const Reading& reading) {
  const Layout& layout = reading.layout;
  if (layout.columns.pair || !layout.columns.rival) return std::nullopt;
  Doubt doubt = about_top(
      layout, fmt::format("the header {} names the ends of an edge more than once; pass {} "
                          "for {}, or name another pair",
                          show_names(layout.names), mention_ends(*layout.columns.rival),
                          show_pair(layout, *layout.columns.rival)));
  // A comment may only seem to name the columns.
  doubt.refuses = layout.heading.header.has_value();
  return doubt;
}

std::optional<Doubt> index_column_first(const Reading& reading) {
  const Layout& layout = reading.layout;
  // A table of `id`, one more column and weights has no other two ends.
  const int others =
      width_of(layout.names).filled - (layout.is_table && layout.columns.weight >= 0 ? 1 : 0);
  if (!layout.heading.header || others < 3 || !is_index_name(layout.names[0])) return std::nullopt;
  // In a tree's `id,parent` the first column is an end, which the values then show.
  std::optional<Ends> ends = likeliest_ends(layout, layout.names[0].empty() ? 1 : 0);
  if (layout.numbers_rows() && are_alike(layout.column(1), layout.column(2))) ends = Ends{1, 2};
  return other_ends_doubt(layout, show_top(layout) + " starts with what may be a row number", ends,
                          true);
}

std::optional<Doubt> lone_end_name(const Reading& reading) {
  const Layout& layout = reading.layout;
  const std::optional<int> column = misplaced_end(layout.names);
  if (!layout.heading.header || !column) return std::nullopt;
  // The name may belong to a pair that measures something, such as the dates `from` and `to`.
  for (const NamedPair& pair : standard_pairs(layout.names)) {
    if (pair.source == column || pair.target == column) return std::nullopt;
  }
  // A table's columns have been taken by their place since the first release.
  return other_ends_doubt(layout,
                          show_top(layout) + " names only one end of an edge, in an unusual place",
                          std::nullopt, !layout.is_table);
}

std::optional<Doubt> time_before_ids(const Reading& reading) {
  const Layout& layout = reading.layout;
  // Fractions, such as seconds from the start, can be ids only as names.
  const auto opens_with_fraction = [](const SampleRow& row) {
    return type_of_field(row.fields[0]) == FieldType::fraction;
  };
  const bool holds_times = layout.column(0).type == FieldType::time ||
                           (!reading.has_names && !layout.is_table &&
                            std::ranges::count_if(layout.body(), opens_with_fraction) > 1);
  const auto is_called_time = [&](int column) {
    const std::string_view name = field_at(layout.names, column);
    return layout.heading.header && is_about(name, Topic::time) && !is_about(name, Topic::vertex);
  };
  if (!holds_times && !is_called_time(0)) return std::nullopt;
  for (int source = 1; source + 1 < std::ssize(layout.profile); ++source) {
    if (!are_alike(layout.column(source), layout.column(source + 1)) || is_called_time(source))
      continue;
    return other_ends_doubt(layout,
                            show_top(layout) + " has a date, a time or a fraction before two ids",
                            Ends{source, source + 1}, holds_times);
  }
  return std::nullopt;
}

std::optional<Doubt> word_before_ids(const Reading& reading) {
  const Layout& layout = reading.layout;
  const ColumnProfile& word = layout.column(0);
  const ColumnProfile& source = layout.column(1);
  const ColumnProfile& target = layout.column(2);
  if (layout.body().size() < 2 || word.type != FieldType::text || word.distinct() > 1 ||
      !are_alike(source, target) || layout.has_dictionary(layout.body()[0]))
    return std::nullopt;
  // The first vertex of a sorted file is constant too, as a user is above items and ratings.
  const bool has_values = 3 * target.distinct() <= source.distinct();
  const bool is_sure =
      !layout.heading.header && !has_values &&
      (layout.sample.is_whole || shared_values(source, target) > 0 || word.values[0].size() == 1);
  if (!is_sure && (has_values || shared_values(source, target) == 0)) return std::nullopt;
  return other_ends_doubt(
      layout, fmt::format("the rows start with the same word, {}", excerpt(word.values[0])),
      Ends{1, 2}, is_sure);
}

std::optional<Doubt> text_between_integers(const Reading& reading) {
  const Layout& layout = reading.layout;
  const ColumnProfile& text = layout.column(1);
  const ColumnProfile& third = layout.column(2);
  if (layout.column(0).type != FieldType::integer || text.type != FieldType::text ||
      third.type != FieldType::integer || layout.columns.holds_values(2) ||
      is_number(field_at(layout.body()[0].fields, 1)))
    return std::nullopt;
  // Relations are few. Names of items, above their ratings or counts, are many.
  const bool are_items = layout.body().size() >= 4 && text.distinct() > third.distinct();
  if (layout.heading.header && (are_items || shared_values(layout.column(0), third) == 0))
    return std::nullopt;
  return other_ends_doubt(
      layout, show_top(layout) + " has a column of text between two of integers, as a relation is",
      Ends{0, 2}, !layout.heading.header && !are_items && !reading.request.asks_for_names());
}

std::optional<Doubt> third_column_of_text(const Reading& reading) {
  const Layout& layout = reading.layout;
  const SampleRow& first = layout.body()[0];
  const std::string_view third = field_at(first.fields, 2);
  if (!reading.has_names || third.empty() || is_number(third) || layout.columns.holds_values(2) ||
      layout.has_dictionary(first) ||
      (layout.separator == ';' && layout.column(2).type == FieldType::fraction))
    return std::nullopt;
  if (layout.heading.header && !is_header_by_unused_pair(reading)) return std::nullopt;
  std::string advice = advise(likeliest_ends(layout));
  // A first row that names no vertex of the rows below may be a header of unknown words.
  const auto comes_again = [&](const SampleRow& row) {
    return std::ranges::any_of(std::span(first.fields).first(3), [&](const std::string& name) {
      return std::ranges::count(row.fields, name) > 0;
    });
  };
  if (!reading.request.read.header && !layout.heading.header && layout.body().size() > 1 &&
      !has_number(first.fields) && std::ranges::none_of(layout.body().subspan(1), comes_again))
    advice += ", with `.header = true` if this row is a header";
  return about_first_row(layout,
                         fmt::format("{} has a third column of text, so the edge's ends are "
                                     "unclear; {}",
                                     excerpt(first.text), advice));
}

std::optional<Doubt> ends_moved(const Reading& reading) {
  const Layout& layout = reading.layout;
  const std::optional<NamedPair>& pair = layout.columns.pair;
  if (!pair || pair->kind == NamedPair::Kind::standard || pair->are_first_two())
    return std::nullopt;
  return about_top(layout,
                   fmt::format("the columns {} were taken as source and target; pass {} to confirm",
                               show_pair(layout, *pair), mention_ends(*pair)));
}

std::optional<Doubt> rival_pair(const Reading& reading) {
  const Layout& layout = reading.layout;
  const Columns& columns = layout.columns;
  const std::optional<NamedPair>& rival = columns.pair ? columns.rival : columns.passed_over;
  if (!rival) return std::nullopt;
  const bool is_reversed = rival->source == columns.target && rival->target == columns.source;
  return other_ends_doubt(layout,
                          fmt::format("the columns {} were {}", show_pair(layout, *rival),
                                      is_reversed ? "taken as target and source" : "left unused"),
                          *rival, false);
}

std::optional<Doubt> unused_end(const Reading& reading) {
  const Layout& layout = reading.layout;
  const auto doubt = [&](const Ends& ends) {
    return other_ends_doubt(layout,
                            fmt::format("columns {} and {} look more like the ends of an edge "
                                        "than the first two do",
                                        ends.source + 1, ends.target + 1),
                            ends, false);
  };
  if (layout.columns.holds_values(2) || layout.columns.passed_over ||
      is_about(field_at(layout.names, 0), Topic::time))
    return std::nullopt;
  const bool has_edge_ids = is_about(field_at(layout.names, 0), Topic::edge) &&
                            layout.body().size() > 1 && layout.numbers_rows();
  if (has_edge_ids && are_alike(layout.column(1), layout.column(2))) return doubt({1, 2});
  for (const NamedPair& pair : named_pairs(layout.names)) {
    if (pair.kind == NamedPair::Kind::twins && pair.source > 0 &&
        shared_values(layout.column(0), layout.column(1)) == 0 &&
        are_alike(layout.column(pair.source), layout.column(pair.target)) &&
        is_about(layout.names[pair.source], Topic::vertex))
      return doubt(pair);
  }
  const auto is_integer = [&](int column) {
    return layout.column(column).type == FieldType::integer;
  };
  if (!is_integer(0) || !is_integer(1) || !is_integer(2) ||
      is_about(field_at(layout.names, 2), Topic::property) ||
      is_about(field_at(layout.names, 2), Topic::time))
    return std::nullopt;
  if (third_displaces(layout, 0)) return doubt({1, 2});
  if (third_displaces(layout, 1)) return doubt({0, 2});
  return std::nullopt;
}

std::optional<Doubt> undirected_graph(const Reading& reading) {
  const Layout& layout = reading.layout;
  const std::vector<int> type = columns_called(layout.names, "type");
  const bool column_says =
      !type.empty() && std::ranges::any_of(layout.body(), [&](const SampleRow& row) {
        return lower_case(field_at(row.fields, type.front())) == "undirected";
      });
  if (!column_says && !reading.says_undirected) return std::nullopt;
  return Doubt{fmt::format(
      "{}, but each row was stored in one direction; pass `.symmetrize = true` for both",
      column_says ? "the Type column says Undirected" : "a comment says undirected")};
}

std::optional<Doubt> users_and_items(const Reading& reading) {
  const Layout& layout = reading.layout;
  const auto is_only_about = [&](int column, Topic topic, Topic other) {
    const std::string_view name = field_at(layout.names, column);
    return is_about(name, topic) && !is_about(name, other);
  };
  const auto holds = [&](int users, int items) {
    return is_only_about(users, Topic::user, Topic::item) &&
           is_only_about(items, Topic::item, Topic::user);
  };
  const Columns& columns = layout.columns;
  if (!holds(columns.source, columns.target) && !holds(columns.target, columns.source))
    return std::nullopt;
  return about_top(layout, fmt::format("{} were numbered as one set of vertices; pass "
                                       "`.bipartite = true` to give each its own",
                                       show_pair(layout, columns)));
}

}  // namespace csrforge::text
