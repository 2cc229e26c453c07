// NumPy's .npy, for whatever reads or writes an array.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "bytes/input.hpp"
#include "csrforge/array.hpp"

namespace csrforge {

/// NumPy's `datetime64[us]`.
inline constexpr std::string_view kNpyTime = "<M8[us]";

struct NpyHeader {
  /// The header's text, less its blanks.
  std::string text;
  /// The type as NumPy spells it, such as `<i4`. It is empty for a record.
  std::string type;
  std::vector<std::int64_t> shape;
  bool is_by_column = false;
};

/// Passes the header.
NpyHeader read_npy_header(Input& input);

/// Reads the elements behind the header of an array with one axis, to the input's end. Numbers get
/// the narrowest type of weight that holds their own, and times are int64.
Array read_npy_values(Input& input, const Executor& host, const NpyHeader& header);

/// Spells a type as NumPy does, such as `<i4`.
std::string_view npy_type(ElementType type);
std::string npy_header(std::string_view type, const std::vector<std::int64_t>& shape);

}  // namespace csrforge
