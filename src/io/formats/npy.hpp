// The header of NumPy's .npy, for whatever writes an array.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "csrforge/array.hpp"

namespace csrforge {

/// This is NumPy's `datetime64[us]`.
inline constexpr std::string_view kNpyTime = "<M8[us]";

/// Spells a type as NumPy does, such as `<i4`.
std::string_view npy_type(ElementType type);
std::string npy_header(std::string_view type, const std::vector<std::int64_t>& shape);

}  // namespace csrforge
