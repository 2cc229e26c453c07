// Weights from text, correctly rounded and on either device.
//
// The digits are multiplied by 128 bits of their power of ten (Eisel and Lemire's method). That
// decides the rounding unless the product lies next to a halfway point, or the result is subnormal
// or infinite. Those few take the standard library's slow path, which only the host has.
#pragma once

#include <array>
#include <bit>
#include <charconv>
#include <cstdint>
#include <cstring>
#include <limits>

#include "core/element_types.hpp"
#include "text/fields.hpp"
#include "text/number.hpp"

namespace csrforge::text {

inline constexpr int kLeastPower = -342;
inline constexpr int kGreatestPower = 308;

/// The leading 128 bits of each power of ten, rounded down.
struct PowersOfTen {
  std::uint64_t high[kGreatestPower - kLeastPower + 1] = {};
  std::uint64_t low[kGreatestPower - kLeastPower + 1] = {};

  constexpr PowersOfTen() {
    for (const int step : {1, -1}) {
      // 224 bits of the power, most significant first, below one spare limb.
      std::array<std::uint64_t, 8> limbs{0, 0x80000000};
      for (int power = 0; power >= kLeastPower && power <= kGreatestPower; power += step) {
        high[power - kLeastPower] = (limbs[1] << 32) | limbs[2];
        low[power - kLeastPower] = (limbs[3] << 32) | limbs[4];
        multiply(limbs, step > 0 ? 5 : 8);
        if (step < 0) divide(limbs, 5);
        while (limbs[0] != 0) divide(limbs, 2);
      }
    }
  }

 private:
  static constexpr void multiply(std::array<std::uint64_t, 8>& limbs, std::uint64_t factor) {
    std::uint64_t carry = 0;
    for (int at = 7; at >= 0; --at, carry >>= 32)
      limbs[at] = (carry += limbs[at] * factor) & 0xffffffff;
  }
  static constexpr void divide(std::array<std::uint64_t, 8>& limbs, std::uint64_t divisor) {
    std::uint64_t rest = 0;
    for (std::uint64_t& limb : limbs) {
      rest = (rest << 32) | limb;
      limb = rest / divisor;
      rest %= divisor;
    }
  }
};

inline constexpr PowersOfTen kHostPowers;
#ifdef __CUDACC__
// nvcc fills a static table inside a function with zeros, so the GPU has a copy out here.
__device__ constexpr PowersOfTen kDevicePowers = kHostPowers;
#endif

CSRFORGE_HOST_DEVICE inline const PowersOfTen& powers_of_ten() {
#ifdef __CUDA_ARCH__
  return kDevicePowers;
#else
  return kHostPowers;
#endif
}

/// The bits of the nearest T, less the sign. False where the quick way cannot tell.
template <class T>
CSRFORGE_HOST_DEVICE bool round_quickly(const Decimal& decimal, std::uint64_t& bits) {
  const PowersOfTen& powers = powers_of_ten();
  constexpr int kPrecision = std::numeric_limits<T>::digits;
  constexpr int kBias = std::numeric_limits<T>::max_exponent - 1;
  constexpr std::uint64_t kRoomForADigit = 1'000'000'000'000'000'000;
  std::uint64_t digits = 0;
  std::int64_t power = decimal.exponent - decimal.fraction_digits;
  bool cut = false;
  if (const std::int64_t count = decimal.whole_digits + decimal.fraction_digits;
      count <= kDigitsThatFit) {
    digits = decimal.all_digits;
  } else {
    for (std::int64_t index = 0; index < count; ++index) {
      if (digits < kRoomForADigit) {
        digits = (10 * digits) + decimal.digit(index);
      } else {
        ++power;
        cut |= decimal.digit(index) != 0;
      }
    }
  }
  bits = 0;
  if (digits == 0) return true;
  if (power < kLeastPower || power > kGreatestPower) return false;

  const int zeros = leading_zeros(digits);
  const uint128 scaled = digits << zeros;
  const uint128 product = (scaled * powers.high[power - kLeastPower]) +
                          ((scaled * powers.low[power - kLeastPower]) >> 64);
  const int top = product >> 127 != 0 ? 127 : 126;
  const uint128 half = uint128{1} << (top - kPrecision);
  const uint128 rest = product & ((2 * half) - 1);
  const auto mantissa = static_cast<std::uint64_t>(product >> (top + 1 - kPrecision));
  // Up to 10^27 the table is exact. Otherwise the true product is higher, by less than this.
  const bool exact = !cut && power >= 0 && power <= 27;
  // A rest above the half wraps round, which spares a branch that could only guess.
  if (half - rest <= (cut ? uint128{1} << 69 : 8) && !exact) return false;
  constexpr std::int64_t kLog2Of10 = 217'706;  // In units of 2^-16.
  const std::int64_t exponent = ((kLog2Of10 * power) >> 16) + top - 63 - zeros + kBias;
  if (exponent <= 0 || exponent >= 2 * kBias) return false;
  const bool rounds_up = rest + (mantissa % 2) > half;
  bits = (static_cast<std::uint64_t>(exponent - 1) << (kPrecision - 1)) + mantissa +
         (rounds_up ? 1 : 0);
  return true;
}

template <class T>
using BitsOf = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

/// `at` is past the sign. False for a value too large for T.
template <class T>
bool round_slowly(const Decimal& decimal, const char* at, const char* end, std::uint64_t& bits) {
  T value = 0;
  if (std::from_chars(at, end, value).ec != std::errc{}) {
    // Out of range: that is zero if the first digit that counts lies behind the point.
    std::int64_t first = 0;
    while (decimal.digit(first) == 0) ++first;
    if (first < decimal.whole_digits + decimal.exponent) return false;
  }
  bits = std::bit_cast<BitsOf<T>>(value);
  return true;
}

template <class T>
CSRFORGE_HOST_DEVICE bool parse_real(const char* begin, const char* end, std::uint64_t& bits) {
  constexpr int kSignBit = (8 * sizeof(T)) - 1;
  const Decimal decimal(begin, end);
  if (!decimal.well_formed) {
    bits = low_mask<std::uint64_t>(kSignBit) &
           ~low_mask<std::uint64_t>(std::numeric_limits<T>::digits - 1);
    if (const Field word{decimal.whole, end}; !spells(word, "inf") && !spells(word, "infinity"))
      return false;
  } else if (!round_quickly<T>(decimal, bits)) {
#ifdef __CUDA_ARCH__
    return false;
#else
    if (!round_slowly<T>(decimal, decimal.whole, end, bits)) return false;
#endif
  }
  bits |= std::uint64_t{decimal.negative} << kSignBit;
  return true;
}

/// Whether the field is an integer, and the float64 with these bits is another.
CSRFORGE_HOST_DEVICE inline bool is_rounded_integer(Field field, std::uint64_t bits) {
  constexpr int kExactDigits = 15;
  std::uint64_t digits = 0;
  if (field.end - field.begin <= kExactDigits ||
      !parse_digits(field.begin + (is_digit(*field.begin) ? 0 : 1), field.end, digits))
    return false;
  double size = 0;
  bits &= ~(std::uint64_t{1} << 63);
  memcpy(&size, &bits, sizeof size);
  return static_cast<std::uint64_t>(size) != digits;
}

/// One weight, or one part of a complex one. On the GPU, false may also mean "ask the host".
CSRFORGE_HOST_DEVICE inline bool parse_weight(const char* begin, const char* end, ElementType type,
                                              std::uint64_t& bits) {
  if (type == ElementType::float32) return parse_real<float>(begin, end, bits);
  if (!is_integer(type)) return parse_real<double>(begin, end, bits);
  Number number{NumberKind::integer};
  if (!parse_digits(begin, end, number.magnitude)) number = to_integer(Decimal(begin, end));
  const std::uint64_t limit = std::uint64_t{1} << (type == ElementType::int32 ? 31 : 63);
  bits = number.bits();
  return number.kind == NumberKind::integer && number.magnitude < limit + (number.negative ? 1 : 0);
}

}  // namespace csrforge::text
