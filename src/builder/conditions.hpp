// The tests of `where`: their text, and what they come to for a column of known type.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "graph/order_keys.hpp"
#include "ids/raw_edges.hpp"
#include "table/columns.hpp"

namespace csrforge {

struct Condition {
  std::string column;
  std::string comparison;
  std::string value;
};

/// Throws UsageError unless the text reads `COLUMN OP VALUE`.
Condition parse_condition(std::string_view text);

/// An edge passes if its value's OrderKey lies from `low` to `high`, or with `is_negated` if not.
struct EdgeTest {
  ColumnKey column;
  std::int64_t low = 0;
  std::int64_t high = 0;
  bool is_negated = false;
  /// For a column of categories, the code of this name takes the place of both bounds.
  bool is_by_name = false;
  std::string name{};
};

/// Throws DataError if no column has that name, or its type cannot be compared with the value.
EdgeTest make_test(std::string_view text, const Schema& columns);

/// Lists for a message what a user can call the columns.
std::string show_columns(const Schema& columns);
std::vector<std::string> names_of(const Schema& columns);

/// The edges are numbered and in one batch. They lose the columns that were only there to be
/// tested.
void filter_edges(const Executor& executor, RawEdges& edges, const std::vector<EdgeTest>& tests);

}  // namespace csrforge
