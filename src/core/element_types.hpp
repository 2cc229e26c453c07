// Working on arrays whose element types are known only at run time.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/host_device.hpp"
#include "core/tuning.hpp"
#include "csrforge/array.hpp"

namespace csrforge {

constexpr bool is_integer(ElementType type) {
  return type == ElementType::int32 || type == ElementType::int64;
}

/// Whether these are the signed integers or real numbers that `with_reals` takes.
constexpr bool is_real(ElementType type) {
  return is_integer(type) || type == ElementType::float32 || type == ElementType::float64;
}

constexpr bool is_complex(ElementType type) {
  return type == ElementType::complex64 || type == ElementType::complex128;
}

constexpr bool is_weight_type(ElementType type) {
  return is_real(type) || type == ElementType::complex128;
}

inline ElementType wider_of(ElementType a, ElementType b) {
  return size_of(b) > size_of(a) ? b : a;
}

/// Throws UsageError, naming the argument, unless `array` holds integers.
void require_integers(ArrayView array, std::string_view argument);

/// Calls `function` with a pointer to the int32 or int64 elements of `array`.
template <class View, class Function>
decltype(auto) with_integers(const View& array, Function function) {
  if (array.type() == ElementType::int32) return function(array.template as<std::int32_t>().data());
  return function(array.template as<std::int64_t>().data());
}

/// Calls `function` with a pointer to the integer or floating-point elements of `array`.
template <class View, class Function>
decltype(auto) with_reals(const View& array, Function function) {
  if (array.type() == ElementType::float32) return function(array.template as<float>().data());
  if (array.type() == ElementType::float64) return function(array.template as<double>().data());
  return with_integers(array, function);
}

inline MutableArrayView slice(MutableArrayView array, std::int64_t begin, std::int64_t size) {
  return {static_cast<std::byte*>(array.data()) + (begin * size_of(array.type())), size,
          array.type(), array.device()};
}

using detail::IntegerReader;

/// Writes int32 or int64 elements as IntegerReader reads them. The caller knows that the values
/// fit.
class IntegerWriter {
 public:
  IntegerWriter(MutableArrayView array) : data_(array.data()), wide_(size_of(array.type()) == 8) {}

  CSRFORGE_HOST_DEVICE void set(std::int64_t at, std::int64_t value) const {
    if (wide_) {
      static_cast<std::int64_t*>(data_)[at] = value;
    } else {
      static_cast<std::int32_t*>(data_)[at] = static_cast<std::int32_t>(value);
    }
  }

  /// Calls `function` with a pointer to the elements, so that a tight loop takes the branch once.
  template <class Function>
  CSRFORGE_HOST_DEVICE void visit(Function function) const {
    wide_ ? function(static_cast<std::int64_t*>(data_))
          : function(static_cast<std::int32_t*>(data_));
  }

  [[nodiscard]] CSRFORGE_HOST_DEVICE bool holds(std::int64_t value) const {
    return wide_ || value == static_cast<std::int32_t>(value);
  }

 private:
  void* data_;
  bool wide_;
};

/// A value of 4, 8 or 16 bytes, as bits in the order of memory.
struct ValueBits {
  std::uint64_t low = 0;
  std::uint64_t high = 0;
};

/// Moves a column's values as opaque words, so that their types multiply no kernels. Without an
/// array it does nothing.
class ValueArray {
 public:
  ValueArray() = default;
  ValueArray(void* data, ElementType type) : data_(data), bytes_(static_cast<int>(size_of(type))) {}
  ValueArray(const Array& values) : ValueArray(values.data(), values.type()) {}
  ValueArray(const std::optional<Array>& values) {
    if (values) *this = *values;
  }

  CSRFORGE_HOST_DEVICE ValueBits operator[](std::int64_t at) const {
    ValueBits bits;
    if (bytes_ == 4) bits.low = static_cast<const Word32*>(data_)[at];
    if (bytes_ >= 8) bits.low = static_cast<const Word64*>(data_)[at * (bytes_ / 8)];
    if (bytes_ == 16) bits.high = static_cast<const Word64*>(data_)[(2 * at) + 1];
    return bits;
  }

  void prefetch(std::int64_t at) const {
    __builtin_prefetch(static_cast<const char*>(data_) + (at * bytes_));
  }

  CSRFORGE_HOST_DEVICE void set(std::int64_t at, ValueBits bits) const {
    if (bytes_ == 4) static_cast<Word32*>(data_)[at] = static_cast<std::uint32_t>(bits.low);
    if (bytes_ >= 8) static_cast<Word64*>(data_)[at * (bytes_ / 8)] = bits.low;
    if (bytes_ == 16) static_cast<Word64*>(data_)[(2 * at) + 1] = bits.high;
  }

 private:
  using Word32 [[gnu::may_alias]] = std::uint32_t;
  using Word64 [[gnu::may_alias]] = std::uint64_t;

  void* data_ = nullptr;
  int bytes_ = 0;
};

}  // namespace csrforge
