// The names and types of attributes, and keeping their categories to those that occur.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "graph/relation.hpp"

namespace csrforge {

/// Each name stands at the place of its enumerator.
const std::vector<std::string_view>& attribute_type_names();

/// Returns the type that values are stored in, once they are numbered.
ElementType element_type_for(AttributeType type);
/// Returns the column that holds such values as they are read.
ColumnType raw_column(const ColumnKey& key, AttributeType type);

/// Returns what is wrong with these as the names of one graph's attributes, if anything is.
std::optional<std::string> fault_in_names(std::vector<std::string> names);
/// Returns what is wrong with the types or sizes of an attribute's arrays, if anything is.
std::optional<std::string> fault_in_arrays(const TableColumn& column, std::int64_t edges);

/// Finds the categories that some entries use, so that the others can be dropped. Arrays may be on
/// the host or on the executor's device.
class CategoryUse {
 public:
  /// The columns give their categories, and need have no values.
  explicit CategoryUse(const ColumnList& described);

  [[nodiscard]] bool has_categories() const { return !uses_.empty(); }
  /// The columns are on the executor's device.
  void mark(const Executor& executor, const ColumnList& columns);
  /// Call this once all the entries are marked. The categories are on the executor's device.
  void drop_unused(const Executor& executor, ColumnList& described);
  /// Returns the columns with the codes that their categories have now.
  [[nodiscard]] ColumnList recode(const Executor& executor, ColumnList columns) const;

 private:
  struct Use {
    std::vector<std::uint64_t> bits{};
    /// Empty unless some category was dropped.
    std::vector<std::int32_t> new_codes{};
  };

  std::map<ColumnKey, Use> uses_;
};

/// Marks, drops and recodes the whole columns of a graph on the executor's device. Waits for the
/// stream.
void drop_unused_categories(const Executor& executor, ColumnList& columns);

}  // namespace csrforge
