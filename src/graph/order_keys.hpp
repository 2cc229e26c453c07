// Values of any real type as integers that compare alike, and the steps that sort by them.
// steps.cu instantiates those for the GPU.
#pragma once

#include <cstdint>
#include <limits>

#include "core/element_types.hpp"
#include "core/times.hpp"

namespace csrforge {

/// An integer is its own key. The two zeros of a float have one key, and NaN has the highest.
class OrderKeys {
 public:
  OrderKeys(const Array& values) : values_(values), type_(values.type()) {}

  CSRFORGE_HOST_DEVICE std::int64_t operator[](std::int64_t at) const {
    const std::uint64_t bits = values_[at].low;
    if (type_ == ElementType::int64) return static_cast<std::int64_t>(bits);
    if (type_ == ElementType::int32) return static_cast<std::int32_t>(bits);
    const int sign_bit = type_ == ElementType::float32 ? 31 : 63;
    const std::int64_t infinity = sign_bit == 31 ? 0x7f800000 : std::int64_t{0x7ff} << 52;
    const auto magnitude = static_cast<std::int64_t>(bits & low_mask<std::uint64_t>(sign_bit));
    if (magnitude > infinity) return infinity + 1;
    return bits >> sign_bit != 0 ? -magnitude : magnitude;
  }

 private:
  ValueArray values_;
  ElementType type_;
};

struct KeySpread {
  std::int64_t least = std::numeric_limits<std::int64_t>::max();
  std::int64_t greatest = std::numeric_limits<std::int64_t>::min();
  /// These bits are set in some key.
  std::uint64_t bits = 0;
  /// This is 0 if every key is a whole number of seconds.
  std::int64_t fractions = 0;
};

struct SpreadOfKeys {
  using Value = KeySpread;
  OrderKeys keys;

  CSRFORGE_HOST_DEVICE static Value identity() { return {}; }
  [[nodiscard]] CSRFORGE_HOST_DEVICE Value load(std::int64_t index) const {
    const std::int64_t key = keys[index];
    return {key, key, static_cast<std::uint64_t>(key), key % kMicrosecondsPerSecond};
  }
  CSRFORGE_HOST_DEVICE static Value combine(Value a, Value b) {
    return {a.least < b.least ? a.least : b.least,
            a.greatest > b.greatest ? a.greatest : b.greatest, a.bits | b.bits,
            a.fractions | b.fractions};
  }
};

/// Counts keys from the least one, in the largest unit that divides them all: a second, or a power
/// of two. That spares the sort the bits that say nothing.
struct KeyScale {
  std::int64_t least = 0;
  bool in_seconds = false;
  int shift = 0;

  [[nodiscard]] CSRFORGE_HOST_DEVICE std::uint64_t steps_to(std::int64_t key) const {
    const std::uint64_t distance = static_cast<std::uint64_t>(key) - least;
    return in_seconds ? distance / kMicrosecondsPerSecond : distance >> shift;
  }
  [[nodiscard]] CSRFORGE_HOST_DEVICE std::int64_t key_at(std::uint64_t steps) const {
    return static_cast<std::int64_t>(
        (in_seconds ? steps * kMicrosecondsPerSecond : steps << shift) + least);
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

struct RestoreIntegers {
  IntegerReader steps;
  KeyScale scale;
  IntegerWriter values;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t index) const {
    values.set(index, scale.key_at(steps[index]));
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

  CSRFORGE_HOST_DEVICE bool operator()(std::int64_t row) const {
    for (std::int64_t at = offsets[row] + 1, end = offsets[row + 1]; at < end; ++at) {
      if (keys[at - 1] > keys[at]) return true;
    }
    return false;
  }
};

}  // namespace csrforge
