// The tests of `where`: their text, and what they come to for a column of known type.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/export.hpp"
#include "graph/filter_steps.hpp"
#include "ids/raw_edges.hpp"
#include "table/columns.hpp"

namespace csrforge {

struct Condition {
  std::string column;
  std::string comparison;
  std::string value;
  bool is_quoted = false;

  [[nodiscard]] bool is_equality() const { return comparison == "==" || comparison == "!="; }
  friend bool operator==(const Condition&, const Condition&) = default;
};

/// Throws UsageError unless the text reads `COLUMN OP VALUE`.
CSRFORGE_EXPORT Condition parse_condition(std::string_view text);

inline constexpr std::string_view kComparesColumns =
    "compares two columns, which only source and target can be; if the value is text, put it in "
    "quotes";

/// As the only test, `all` keeps every edge, whatever tests a stored graph has recorded.
inline const std::vector<std::string> kNoTests{"all"};

/// Says whether one of the `tests` reads as `text` does.
bool has_test(const std::vector<std::string>& tests, std::string_view text);

struct EdgeTest {
  std::string text;
  Condition condition;
  /// The column that is tested, unless `side` is that of an end.
  ColumnType column{};
  int side = -1;
  /// The test compares the two ends.
  bool is_of_loops = false;
  /// The edges marked kIsTested pass.
  bool spares_tested = false;

  [[noreturn]] void refuse(const std::string& cause) const;
};

/// Throws DataError if no column has that name, or its type cannot be compared with the value.
EdgeTest make_test(const std::string& text, const Declaration& declared);

/// Says whether an edge passes the tests exactly if its reverse does.
bool treats_directions_alike(const std::vector<EdgeTest>& tests);

/// Returns the keys of the numbers or times that pass. Integers are held as `added` less than they
/// are.
KeyRange passing_keys(const EdgeTest& test, const ColumnType& column, int128 added = 0);

/// Says whether a vertex's or a category's name passes.
bool passes(const EdgeTest& test, std::string_view name);

/// Lists for a message what a user can call the columns.
std::string show_columns(const Schema& columns);
std::vector<std::string> names_of(const Schema& columns);

}  // namespace csrforge
