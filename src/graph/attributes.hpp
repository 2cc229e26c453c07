// The names and types of attributes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/element_types.hpp"
#include "graph/relation.hpp"

namespace csrforge {

/// Each name stands at the place of its enumerator.
const std::vector<std::string_view>& attribute_type_names();

/// Returns the type that values are stored in, once they are numbered.
ElementType element_type_for(AttributeType type);
/// Returns the column that holds such values as they are read.
ColumnType raw_column(const ColumnKey& key, AttributeType type, const std::string& zone = {});

/// Whose attributes they are.
enum class Owner : std::uint8_t { edges, vertices };

/// Returns what stands for a missing value in such a column.
ValueBits missing_bits(const TableColumn& column);
/// The column is in host memory.
bool is_missing_at(const TableColumn& column, std::int64_t place);

/// Returns what is wrong with these as the names of one graph's attributes, if anything is.
std::optional<std::string> fault_in_names(std::vector<std::string> names,
                                          Owner owner = Owner::edges);
/// Returns what is wrong with the types or sizes of an attribute's arrays, if anything is.
std::optional<std::string> fault_in_arrays(const TableColumn& column, std::int64_t count,
                                           Owner owner = Owner::edges);

/// Returns the first code that is neither -1 nor a category's. The codes are on the executor's
/// device.
std::optional<std::int64_t> stray_code(const Executor& executor, const Array& codes,
                                       const Labels& categories);

/// Returns real numbers in host memory as another type, or nothing if that would change one.
/// Missing values stay missing, and `column.meaning` says which are.
std::optional<Array> converted_exactly(const Executor& host, const TableColumn& column,
                                       ElementType type);

}  // namespace csrforge
