// What a reading's other columns are for, what kind of graph it is, and the dialect that parses it.
#pragma once

#include <string>
#include <vector>

#include "layout/reading.hpp"

namespace csrforge::text {

struct Values {
  /// The column of weights, or -1 if there is none.
  int weight = -1;
  /// The attributes that the options ask for, or else those that are kept unasked. Each has the
  /// number of its column, and a name.
  std::vector<AttributeColumn> attributes{};
  /// The column that calls each edge directed or undirected, or -1.
  int direction = -1;
  bool is_undirected = false;
  bool has_two_sets = false;
  /// The kinds of id that the sample shows, with the options taken into account.
  std::array<IdKind, 2> ids{};
};

/// Throws Refusal if the options cannot be followed.
Values choose_values(const Reading& reading, const Request& request);

/// Returns the columns that later inputs are matched to.
UsedColumns used_columns(const Reading& reading, const Values& values);

/// Says in words what was decided, for the summary.
std::string describe_choice(const Reading& reading, const Values& values);

Dialect dialect_of(const Reading& reading, const Values& values, const Request& request);

/// Whether the parser takes every row of the sample.
bool reads_sample(const Reading& reading, const Request& request);

}  // namespace csrforge::text
