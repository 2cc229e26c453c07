// The rules that decide whether a layout is read, warned of or refused. rules.cpp has their table.
// Each rule is a function that looks for one kind of evidence.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "layout/layout.hpp"
#include "text/doubt.hpp"

namespace csrforge::text {

/// What the rules judge.
struct Reading {
  const Layout& layout;
  const Request& request;
  /// The ids of either end are taken as names.
  bool has_names = false;
  /// A comment above the edges has the word "undirected".
  bool says_undirected = false;
};

/// Returns the doubts in the order of the table. Where the sample is the whole input, none
/// is left to depend on the number of rows.
std::vector<Doubt> judge(const Reading& reading);

using Rule = std::optional<Doubt>(const Reading& reading);

// shape_rules.cpp has these, which ask whether the rows are edges at all.
Rule named_matrix, square_matrix, possible_matrix, few_wide_rows, bracketed_tuples, single_column,
    mixed_separators, rows_wider_than_header, names_with_blanks;

// top_rules.cpp has these, which ask where the edges start.
Rule numbered_header, counts_above_other_rows, possible_counts, titles_above_numbers, second_header,
    possible_header, possible_edge, stray_name;

// column_rules.cpp has these, which ask which columns are the ends, and what is meant by them.
Rule unusable_options, shared_column, several_pairs, index_column_first, lone_end_name,
    time_before_ids, word_before_ids, text_between_integers, third_column_of_text, ends_moved,
    rival_pair, unused_end, undirected_graph, users_and_items;

/// Both calls return a doubt about the header if there is one, or else about the first row.
Doubt about_top(const Layout& layout, std::string message);
Doubt about_first_row(const Layout& layout, std::string message);

/// Returns `.source = 2` and `.target = 3` as a message mentions them.
std::string mention_ends(const Ends& ends);

/// Whether the row could say how many vertices and edges the rows below it have. If so, returns the
/// numbers in it that could be the count of edges.
std::vector<std::int64_t> possible_edge_counts(const SampleRow& row, SampleRows below);

}  // namespace csrforge::text
