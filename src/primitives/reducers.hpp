// Reducers over one array. See reduce.hpp.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include "core/element_types.hpp"
#include "core/host_device.hpp"

namespace csrforge {

/// Integers add in 128 bits, so that overflow is judged on the exact total.
template <class T>
struct SumOf {
  using Value = std::conditional_t<std::is_integral_v<T>, int128, double>;
  const T* values;

  CSRFORGE_HOST_DEVICE static Value identity() { return 0; }
  [[nodiscard]] CSRFORGE_HOST_DEVICE Value load(std::int64_t index) const { return values[index]; }
  CSRFORGE_HOST_DEVICE static Value combine(Value a, Value b) { return a + b; }
};

template <class T>
struct Extremes {
  T min;
  T max;
};

template <class T>
struct ExtremesOf {
  using Value = Extremes<T>;
  using Limits = std::numeric_limits<T>;
  static constexpr T kHighest = Limits::has_infinity ? Limits::infinity() : Limits::max();
  static constexpr T kLowest = Limits::has_infinity ? -Limits::infinity() : Limits::min();
  const T* values;

  CSRFORGE_HOST_DEVICE static Value identity() { return {kHighest, kLowest}; }
  [[nodiscard]] CSRFORGE_HOST_DEVICE Value load(std::int64_t index) const {
    return {values[index], values[index]};
  }
  CSRFORGE_HOST_DEVICE static Value combine(Value a, Value b) {
    // A NaN in `b` wins because every comparison with it fails.
    if constexpr (std::is_floating_point_v<T>) {
      if (a.min != a.min) return a;
    }
    return {a.min < b.min ? a.min : b.min, a.max > b.max ? a.max : b.max};
  }
};

/// Whether an id lies outside 0..count-1.
struct IsOutside {
  IntegerReader ids;
  std::int64_t count;

  CSRFORGE_HOST_DEVICE bool operator()(std::int64_t index) const {
    return !in_range(ids[index], count);
  }
};

}  // namespace csrforge
