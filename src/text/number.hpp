// Ids from text, exactly and on either device. Nothing here passes through floating point.
#pragma once

#include <cstdint>

#include "core/byte_words.hpp"
#include "core/host_device.hpp"

namespace csrforge::text {

enum class NumberKind : std::uint8_t {
  integer,
  fraction,
  /// As a spreadsheet writes a long id: `1.23457E+15`.
  rounded,
  beyond_64_bits,
  text,
};

struct Number {
  NumberKind kind = NumberKind::text;
  bool negative = false;
  std::uint64_t magnitude = 0;

  /// As int64 holds it, or uint64 if it is larger.
  [[nodiscard]] CSRFORGE_HOST_DEVICE std::int64_t bits() const {
    return static_cast<std::int64_t>(negative ? 0 - magnitude : magnitude);
  }
};

CSRFORGE_HOST_DEVICE inline bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// The most digits that always fit 64 bits.
inline constexpr int kDigitsThatFit = 19;

/// Steps over digits and writes them behind `value`, which wraps round if they are too many.
CSRFORGE_HOST_DEVICE inline const char* pass_digits(const char* at, const char* end,
                                                    std::uint64_t& value) {
#ifdef __CUDA_ARCH__
  for (; at < end && is_digit(*at); ++at) value = (10 * value) + (*at - '0');
#else
  for (int count = kWordBytes; count == kWordBytes && at < end; at += count) {
    // The zeros that pad a short word are no digits.
    const std::uint64_t word = end - at >= kWordBytes ? load_word(at) : load_bytes(at, end - at);
    count = bytes_before(mark_non_digits(word));
    if (count > 0) value = (value * power_of_ten(count)) + value_of_digits(word, count);
  }
#endif
  return at;
}

/// Reads the usual integer, which is only digits and surely fits. Returns false for other text.
CSRFORGE_HOST_DEVICE inline bool parse_digits(const char* begin, const char* end,
                                              std::uint64_t& value) {
  value = 0;
  return begin < end && end - begin <= kDigitsThatFit && pass_digits(begin, end, value) == end;
}

/// The parts of `[sign] whole [. fraction] [e exponent]`.
struct Decimal {
  bool well_formed = false;
  bool negative = false;
  const char* whole = nullptr;
  std::int64_t whole_digits = 0;
  const char* fraction = nullptr;
  std::int64_t fraction_digits = 0;
  std::int64_t exponent = 0;
  /// The whole and the fraction as one number, if their digits fit.
  std::uint64_t all_digits = 0;

  CSRFORGE_HOST_DEVICE Decimal(const char* at, const char* end) {
    const auto take = [&](char one, char other) {
      if (at == end || (*at != one && *at != other)) return false;
      ++at;
      return true;
    };
    const auto take_sign = [&] { return take('+', '-') && at[-1] == '-'; };
    negative = take_sign();
    whole = at;
    at = pass_digits(at, end, all_digits);
    whole_digits = at - whole;
    if (take('.', '.')) {
      fraction = at;
      at = pass_digits(at, end, all_digits);
      fraction_digits = at - fraction;
    }
    if (take('e', 'E')) {
      const bool falls = take_sign();
      if (at == end) return;
      constexpr std::int64_t kBeyondAnyLine = std::int64_t{1} << 40;
      for (; at < end && is_digit(*at); ++at) {
        if (exponent < kBeyondAnyLine) exponent = (10 * exponent) + (*at - '0');
      }
      if (falls) exponent = -exponent;
    }
    well_formed = at == end && whole_digits + fraction_digits > 0;
  }

  /// Counted from the first one, with zeros after the last.
  [[nodiscard]] CSRFORGE_HOST_DEVICE unsigned digit(std::int64_t index) const {
    if (index < whole_digits) return whole[index] - '0';
    return index - whole_digits < fraction_digits ? fraction[index - whole_digits] - '0' : 0;
  }
};

CSRFORGE_HOST_DEVICE inline Number to_integer(const Decimal& decimal) {
  if (!decimal.well_formed) return {};
  const std::int64_t point = decimal.whole_digits + decimal.exponent;
  std::uint64_t value = 0;
  const std::int64_t digits = decimal.whole_digits + decimal.fraction_digits;
  for (std::int64_t index = 0; index < point && (index < digits || value != 0); ++index) {
    const unsigned digit = decimal.digit(index);
    if (value > (~std::uint64_t{0} - digit) / 10) return {NumberKind::beyond_64_bits};
    value = (10 * value) + digit;
  }
  for (std::int64_t index = point > 0 ? point : 0; index < digits; ++index) {
    if (decimal.digit(index) != 0) return {NumberKind::fraction};
  }
  const bool negative = decimal.negative && value != 0;
  if (negative && value > std::uint64_t{1} << 63) return {NumberKind::beyond_64_bits};
  return {NumberKind::integer, negative, value};
}

/// `7`, `+7`, `007`, `7.0` and `7e0` are the same integer.
CSRFORGE_HOST_DEVICE inline Number parse_number(const char* begin, const char* end) {
  if (std::uint64_t value = 0; parse_digits(begin, end, value))
    return {NumberKind::integer, false, value};
  constexpr int kRoundedFromExponent = 11;
  const Decimal decimal(begin, end);
  if (decimal.well_formed && decimal.exponent >= kRoundedFromExponent &&
      decimal.fraction_digits < decimal.exponent) {
    return {NumberKind::rounded};
  }
  return to_integer(decimal);
}

}  // namespace csrforge::text
