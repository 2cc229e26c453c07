// The likeliest reading of an input's first rows: their separator, header and columns. The rows are
// profiled once for each separator, and the reading that fits best wins. rules.hpp then judges it.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "csrforge/read.hpp"
#include "layout/header.hpp"
#include "text/preamble.hpp"

namespace csrforge::text {

struct Columns : Ends {
  /// The column of weights, or -1 if there is none.
  int weight = -1;
  /// The options make attributes of these.
  std::vector<int> attributes{};
  /// The pair of names that picked the ends, if one did.
  std::optional<NamedPair> pair{};
  /// Another pair that may be the ends. If `pair` is unset, there were several to pick from.
  std::optional<NamedPair> rival{};
  /// A pair that was passed over, since it seems to describe the ends rather than be them.
  std::optional<NamedPair> passed_over{};
  /// The `cause; remedy`, if the columns in the options cannot be used.
  std::string problem{};

  /// Whether the column is taken for the weights or an attribute.
  [[nodiscard]] bool holds_values(int column) const {
    return column == weight || std::ranges::count(attributes, column) > 0;
  }
  /// Returns the last column that is taken for anything.
  [[nodiscard]] int last() const {
    return std::max(
        {source, target, weight, attributes.empty() ? 0 : std::ranges::max(attributes)});
  }
};

/// A layout cannot be copied, since the profile refers to the rows.
struct Layout {
  char separator = kBlanks;
  SplitSample sample{};
  Heading heading{};
  /// The header's fields, or else those of a comment that may name the columns.
  Fields names{};
  std::vector<ColumnProfile> profile{};
  Columns columns{};
  /// The rows come from a table whose columns have names and types, and not from text.
  bool is_table = false;

  Layout() = default;
  Layout(Layout&&) = default;
  Layout& operator=(Layout&&) = default;

  /// Returns the rows that are taken for edges.
  [[nodiscard]] SampleRows body() const { return SampleRows(sample.rows).subspan(heading.rows); }
  /// A column that was not profiled is described as empty.
  [[nodiscard]] const ColumnProfile& column(int index) const;
  /// Whether both of the chosen columns hold numbers.
  [[nodiscard]] bool has_ids(const SampleRow& row) const;
  /// Whether a row has NetworkX's `{...}` as its third field, and no option uses that.
  [[nodiscard]] bool has_dictionary(const SampleRow& row) const;
  /// Whether the first column gives each row a value of its own.
  [[nodiscard]] bool numbers_rows() const;
};

/// The layout refers to the sample's text.
Layout find_layout(const Sample& sample, const ReadOptions& options);

/// Returns the column that the user chose, counted from 0, or else sets the problem.
std::optional<int> find_column(const std::optional<Column>& choice, const Fields& header,
                               std::string& problem);

/// Takes the ends from the options, else from the names, else from the first two columns.
Columns choose_columns(const Layout& layout, const ReadOptions& options);

/// Throws DataError if the top of the input is wrong or ambiguous.
Preamble read_edge_list_top(Input& input, const Request& request);

}  // namespace csrforge::text
