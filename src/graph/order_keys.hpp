// Values of any real type as integers that compare alike, and the steps that sort by them.
// steps.cu instantiates those for the GPU.
#pragma once

#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "core/element_types.hpp"
#include "core/times.hpp"
#include "primitives/key_scale.hpp"

namespace csrforge {

/// An integer is its own key. The two zeros of a float have one key, and NaN has the highest.
template <class Real>
CSRFORGE_HOST_DEVICE std::int64_t order_key(Real value) {
  if constexpr (std::is_integral_v<Real>) {
    return value;
  } else {
    constexpr bool kIsSingle = sizeof(Real) == 4;
    constexpr std::int64_t kInfinity = kIsSingle ? 0x7f800000 : std::int64_t{0x7ff} << 52;
    std::conditional_t<kIsSingle, std::int32_t, std::int64_t> bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    const std::int64_t magnitude = bits & std::numeric_limits<decltype(bits)>::max();
    if (magnitude > kInfinity) return kInfinity + 1;
    return bits < 0 ? -magnitude : magnitude;
  }
}

/// The keys of an array of any real type.
class OrderKeys {
 public:
  OrderKeys(const Array& values) : values_(values.data()), type_(values.type()) {}

  CSRFORGE_HOST_DEVICE std::int64_t operator[](std::int64_t at) const {
    if (type_ == ElementType::int64) return key_at<std::int64_t>(at);
    if (type_ == ElementType::int32) return key_at<std::int32_t>(at);
    return type_ == ElementType::float32 ? key_at<float>(at) : key_at<double>(at);
  }

 private:
  template <class Real>
  [[nodiscard]] CSRFORGE_HOST_DEVICE std::int64_t key_at(std::int64_t at) const {
    return order_key(static_cast<const Real*>(values_)[at]);
  }

  const void* values_;
  ElementType type_;
};

struct KeySpread {
  std::int64_t least = std::numeric_limits<std::int64_t>::max();
  std::int64_t greatest = std::numeric_limits<std::int64_t>::min();
  /// The bits that are set in some key.
  std::uint64_t bits = 0;
  /// Whether some key is not a whole number of seconds.
  bool has_fractions = false;
};

/// The reducer knows the values' type, since a branch on that would keep a GPU's loads from
/// overlapping.
template <class Real>
struct SpreadOfKeys {
  using Value = KeySpread;
  const Real* values;

  CSRFORGE_HOST_DEVICE static Value identity() { return {}; }
  [[nodiscard]] CSRFORGE_HOST_DEVICE Value load(std::int64_t index) const {
    const std::int64_t key = order_key(values[index]);
    return {key, key, static_cast<std::uint64_t>(key), key % kMicrosecondsPerSecond != 0};
  }
  CSRFORGE_HOST_DEVICE static Value combine(Value a, Value b) {
    return {a.least < b.least ? a.least : b.least,
            a.greatest > b.greatest ? a.greatest : b.greatest, a.bits | b.bits,
            a.has_fractions || b.has_fractions};
  }
};

struct TakeDigits {
  OrderKeys keys;
  KeyScale scale;
  int first_bit;
  std::uint64_t mask;
  IntegerWriter digits;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t index) const {
    digits.set(index, static_cast<std::int64_t>((scale.steps_to(keys[index]) >> first_bit) & mask));
  }
};

struct Falls {
  OrderKeys keys;

  CSRFORGE_HOST_DEVICE bool operator()(std::int64_t index) const {
    return index > 0 && keys[index - 1] > keys[index];
  }
};

struct FallsInsideRow {
  IntegerReader offsets;
  OrderKeys keys;
  /// The key that comes last, whatever its value.
  std::int64_t missing;

  CSRFORGE_HOST_DEVICE bool operator()(std::int64_t row) const {
    for (std::int64_t at = offsets[row] + 1, end = offsets[row + 1]; at < end; ++at) {
      if (keys[at] != missing && (keys[at - 1] > keys[at] || keys[at - 1] == missing)) return true;
    }
    return false;
  }
};

}  // namespace csrforge
