// The table of rules. A new rule is a function and a row here; docs/formats.md lists them too.
#include "layout/rules.hpp"

#include <fmt/core.h>

#include <array>
#include <utility>

namespace csrforge::text {
namespace {

/// Facts about a reading that make a rule moot.
enum Fact : std::uint16_t {
  chosen = 1 << 0,     ///< The options name both ends.
  picked = 1 << 1,     ///< The options or a pair of names picked the ends.
  headed = 1 << 2,     ///< There is a header.
  told = 1 << 3,       ///< The options say whether there is a header.
  skipped = 1 << 4,    ///< The options skip rows.
  as_names = 1 << 5,   ///< The options or an earlier input make the ids names.
  as_edges = 1 << 6,   ///< The options say that it is an edge list, or name its values.
  two_sided = 1 << 7,  ///< The options make the graph bipartite.
  mirrored = 1 << 8,   ///< The options make the graph symmetric.
  table = 1 << 9,      ///< The input is not text.
  no_edges = 1 << 10   ///< The sample has no edge.
};

/// With `either`, the rule says by the strength of its evidence whether it refuses.
enum class Outcome : std::uint8_t { refuse, warn, either };

struct TableRow {
  Rule* rule;
  Outcome outcome;
  /// Any of these facts silences the rule.
  unsigned unless;
};

using enum Outcome;

// The first refusal is the one reported, so a rule stands above those whose advice it overrules.
// clang-format off
constexpr auto kRules = std::to_array<TableRow>({
  // rule                   outcome  unless
  {unusable_options,        refuse,  0},
  {named_matrix,            refuse,  no_edges | chosen},
  {square_matrix,           refuse,  no_edges | chosen | as_edges},
  {possible_matrix,         either,  no_edges | chosen | as_edges},
  {bracketed_tuples,        refuse,  no_edges | table | as_names | chosen},
  {single_column,           refuse,  no_edges | table},
  {mixed_separators,        refuse,  no_edges | table | told | chosen},
  {numbered_header,         either,  no_edges | headed | told},
  {counts_above_other_rows, refuse,  no_edges | headed},
  {titles_above_numbers,    refuse,  no_edges | headed | told | as_names},
  {second_header,           refuse,  no_edges | table | as_names},
  {rows_wider_than_header,  refuse,  no_edges | table},
  {several_pairs,           either,  chosen},
  {index_column_first,      refuse,  picked},
  {lone_end_name,           either,  picked},
  {shared_column,           refuse,  0},
  {time_before_ids,         either,  no_edges | picked | two_sided},
  {word_before_ids,         either,  no_edges | picked | two_sided},
  {text_between_integers,   either,  no_edges | picked | two_sided},
  {names_with_blanks,       refuse,  no_edges | headed | picked},
  {third_column_of_text,    refuse,  no_edges | table | picked},
  {few_wide_rows,           warn,    no_edges | picked | as_edges | headed},
  {possible_counts,         warn,    no_edges | headed | told | skipped},
  {possible_header,         warn,    no_edges | headed | told},
  {possible_edge,           warn,    no_edges | table | told | chosen},
  {stray_name,              warn,    no_edges | table | as_names},
  {ends_moved,              warn,    chosen},
  {rival_pair,              warn,    chosen},
  {unused_end,              warn,    no_edges | picked | two_sided},
  {undirected_graph,        warn,    no_edges | mirrored | two_sided},
  {users_and_items,         warn,    no_edges | mirrored | two_sided},
});
// clang-format on

unsigned facts_of(const Reading& reading) {
  const Layout& layout = reading.layout;
  const ReadOptions& read = reading.request.read;
  const BuildOptions& build = reading.request.build;
  const bool names_both = read.source && read.target;
  const std::pair<Fact, bool> facts[] = {
      {chosen, names_both},
      {picked, names_both || layout.columns.pair || !layout.columns.are_first_two()},
      {headed, layout.heading.header.has_value()},
      {told, read.header.has_value()},
      {skipped, read.skip_rows > 0},
      {as_names, reading.request.asks_for_names()},
      {as_edges, read.input_format == InputFormat::edgelist || layout.columns.weight >= 0 ||
                     !read.attributes.empty()},
      {two_sided, build.bipartite || is_rectangular(build.vertices)},
      {mirrored, build.symmetrize},
      {table, layout.is_table},
      {no_edges, layout.body().empty()},
  };
  unsigned all = 0;
  for (const auto& [fact, holds] : facts) all |= holds ? fact : 0;
  return all;
}

}  // namespace

std::vector<Doubt> judge(const Reading& reading) {
  const Layout& layout = reading.layout;
  if (layout.body().empty() && !layout.heading.header) return {};
  const unsigned facts = facts_of(reading);
  const auto rows = std::ssize(layout.body());
  std::vector<Doubt> doubts;
  for (const auto& [rule, outcome, unless] : kRules) {
    std::optional<Doubt> doubt = (facts & unless) == 0 ? rule(reading) : std::nullopt;
    if (!doubt || (layout.sample.is_whole && !doubt->stands_with(rows))) continue;
    if (layout.sample.is_whole) doubt->row_counts.clear();
    if (outcome != either) doubt->refuses = outcome == refuse;
    doubts.push_back(*std::move(doubt));
  }
  return doubts;
}

Doubt about_top(const Layout& layout, std::string message) {
  if (!layout.heading.header) return about_first_row(layout, std::move(message));
  return {std::move(message), layout.heading.header->line};
}

Doubt about_first_row(const Layout& layout, std::string message) {
  return {std::move(message), layout.body().front().line};
}

std::string mention_ends(const Ends& ends) {
  return fmt::format("`.source = {}` and `.target = {}`", ends.source + 1, ends.target + 1);
}

}  // namespace csrforge::text
