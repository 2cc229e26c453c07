// A row's fields as strings, for the top of an input and for messages.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "text/dialect.hpp"

namespace csrforge::text {

inline constexpr std::size_t kMostFields = 16384;

using Fields = std::vector<std::string>;

/// Returns the first fields. Those of a very long row are cut short.
Fields split_fields(std::string_view row, char separator, std::size_t most_fields = kMostFields);
Width width_of(const Fields& fields);
/// Returns nothing where the row has no such column.
std::string_view field_at(const Fields& fields, int column);
bool is_number(std::string_view field);
bool has_number(const Fields& fields);

}  // namespace csrforge::text
