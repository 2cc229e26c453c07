// Typed tables as inputs: a plan says which columns are read and as what, and then gives batches.
#pragma once

#include <array>
#include <filesystem>

#include "core/export.hpp"
#include "csrforge/read.hpp"
#include "table/table.hpp"
#include "table/typed_column.hpp"
#include "text/preamble.hpp"

namespace csrforge {

struct PlannedColumn {
  std::string name;
  /// Counted from 1.
  int number = 0;
  /// An attribute's name and type. Without a type, it keeps its own.
  std::string attribute{};
  std::optional<AttributeType> type{};
  bool is_tested = false;
  /// An option has asked for the type, which may then round a value.
  bool is_type_given = false;
  /// The zone of times that are stored as text.
  std::string zone{};
  /// The first value and the step of an index that pandas stored as no more than its range.
  std::optional<std::array<std::int64_t, 2>> range{};
  /// For a folder's key, its type, with uint8 for text, and its value in this file.
  std::optional<ElementType> key_type{};
  std::optional<std::string> key{};
};

struct TablePlan {
  /// The source, the target, any weight, and the attributes.
  std::vector<PlannedColumn> columns;
  bool has_weights = false;
  std::optional<ElementType> weight_type{};
  /// The ends whose integers are spelled.
  std::array<bool, 2> as_names{};
  /// Rows may lack an end or their weight.
  bool takes_incomplete = false;
  std::int64_t first_id = 0;
  std::vector<std::int64_t> group_rows{};
  std::vector<int> unused_columns{};
  /// For a matrix, `columns` are any names of its rows and then its cells.
  text::Form form = text::Form::edge;
  text::UsedColumns used{};
  /// A column that must call every edge as the first is called.
  std::optional<PlannedColumn> direction{};
  bool is_undirected = false;
  std::string reading{};
  /// The ends of the first row, as text.
  std::optional<std::array<std::string, 2>> first_edge{};
};

/// Plans a table in memory, whose values keep their types.
CSRFORGE_EXPORT TablePlan plan_table(const Table& table, const text::Request& request);

struct PlannedFile {
  std::filesystem::path path;
  /// The place of its file or folder among the inputs.
  std::size_t input = 0;
  TablePlan plan{};
};

/// Plans the Parquet files among the inputs as one table. The plan of a file with no rows has
/// no columns, unless no file has rows.
std::vector<PlannedFile> plan_parquet(const std::vector<std::filesystem::path>& inputs,
                                      const text::Request& request);

/// Asks for the plan's stored columns in the groups from `first_group` up to before `end_group`.
Scan scan_for(const TablePlan& plan, std::int64_t first_group, std::int64_t end_group);

EdgeColumns edges_of_batch(const Executor& host, const TypedBatch& batch, const TablePlan& plan,
                           std::int64_t first_row);

/// Gives each row of a table that is a matrix, with its cells as text.
void visit_matrix_rows(const Executor& host, const Table& table, const TablePlan& plan,
                       const std::function<void(std::span<const std::string_view>)>& visit);

/// Runs `work`, and gives a DataError that names no file this path.
void in_file(const std::filesystem::path& path, const std::function<void()>& work);

// Typed columns as ids, weights and attributes. A missing id or weight, or a value that the result
// would not hold exactly, is a DataError that gives its row.

/// Returns integers, or names. With `as_names`, integers in host memory are spelled.
CSRFORGE_EXPORT Labels ids_of(const Executor& host, const TypedColumn& column, bool as_names);

/// Without a `type`, numbers keep their own, or take the nearest that a graph can store.
CSRFORGE_EXPORT Array weights_of(const Executor& host, const TypedColumn& column,
                                 std::optional<ElementType> type);

/// Without a `type`, numbers and times keep their own, and the rest become categories.
CSRFORGE_EXPORT Attribute attribute_of(const Executor& host, const TypedColumn& column,
                                       const PlannedColumn& planned);

/// Fills the gaps in the two ends and any weights that follow them, and returns the values of
/// kPresence. `first_id` is a valid id.
CSRFORGE_EXPORT Array fill_gaps(const Executor& host, std::span<TypedColumn> columns,
                                std::int64_t first_id);

/// Returns a value in host memory as a text file would hold it.
std::string text_at(const TypedColumn& column, std::int64_t row);
/// Returns a column's values, or those of its dictionary, as names.
Labels spelled(const Executor& host, const TypedColumn& column);

}  // namespace csrforge
