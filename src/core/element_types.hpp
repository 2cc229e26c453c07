// From run-time element types to compile-time ones.
#pragma once

#include <cstdint>
#include <limits>
#include <string_view>

#include "core/host_device.hpp"
#include "csrforge/array.hpp"

namespace csrforge {

/// The narrowest integer type that holds `largest`.
constexpr ElementType integer_type_for(std::int64_t largest) {
  return largest <= std::numeric_limits<std::int32_t>::max() ? ElementType::int32
                                                             : ElementType::int64;
}

constexpr bool is_integer(ElementType type) {
  return type == ElementType::int32 || type == ElementType::int64;
}

/// Throws UsageError, naming the argument, unless `array` holds integers.
void require_integers(ArrayView array, std::string_view argument);

/// Calls `function` with a pointer to the int32 or int64 elements of `array`.
template <class View, class Function>
decltype(auto) with_integers(const View& array, Function function) {
  if (array.type() == ElementType::int32) return function(array.template as<std::int32_t>().data());
  return function(array.template as<std::int64_t>().data());
}

template <class Function>
decltype(auto) with_elements(ArrayView array, Function function) {
  if (array.type() == ElementType::float32) return function(array.as<float>().data());
  if (array.type() == ElementType::float64) return function(array.as<double>().data());
  return with_integers(array, function);
}

inline MutableArrayView slice(MutableArrayView array, std::int64_t begin, std::int64_t size) {
  return {static_cast<std::byte*>(array.data()) + (begin * size_of(array.type())), size,
          array.type(), array.device()};
}

/// Reads int32 or int64 elements behind a branch that always goes one way, which costs less than
/// compiling a kernel for every mix of widths.
class IntegerReader {
 public:
  IntegerReader(ArrayView array) : data_(array.data()), wide_(array.type() == ElementType::int64) {}

  CSRFORGE_HOST_DEVICE std::int64_t operator[](std::int64_t at) const {
    return wide_ ? static_cast<const std::int64_t*>(data_)[at]
                 : static_cast<const std::int32_t*>(data_)[at];
  }

 private:
  const void* data_;
  bool wide_;
};

/// The counterpart of IntegerReader. The caller knows that the values fit.
class IntegerWriter {
 public:
  IntegerWriter(MutableArrayView array)
      : data_(array.data()), wide_(array.type() == ElementType::int64) {}

  CSRFORGE_HOST_DEVICE void set(std::int64_t at, std::int64_t value) const {
    if (wide_) {
      static_cast<std::int64_t*>(data_)[at] = value;
    } else {
      static_cast<std::int32_t*>(data_)[at] = static_cast<std::int32_t>(value);
    }
  }

  [[nodiscard]] CSRFORGE_HOST_DEVICE bool holds(std::int64_t value) const {
    return wide_ || value == static_cast<std::int32_t>(value);
  }

 private:
  void* data_;
  bool wide_;
};

}  // namespace csrforge
