// The bit stream of WebGraph's BV format, by Boldi and Vigna, and the codes of one row in it.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>

namespace csrforge::webgraph {

/// The stream ended, or it holds what no writer could have meant.
struct Damage {};

inline void require(bool holds) {
  if (!holds) [[unlikely]]
    throw Damage{};
}

/// The most significant bit of each byte comes first.
class BitReader {
 public:
  BitReader(std::span<const std::uint8_t> bytes, std::int64_t position)
      : bytes_(bytes.data()), size_(std::ssize(bytes)), position_(position) {}

  /// The position may lie past the end, where all bits read as 0.
  [[nodiscard]] std::int64_t position() const { return position_; }

  std::int64_t unary() {
    const std::int64_t first = position_;
    std::uint64_t word = peek();
    for (; word == 0; word = peek()) require((position_ += kSureBits) < 8 * size_);
    position_ += std::countl_zero(word) + 1;
    return position_ - first - 1;
  }

  std::int64_t gamma() {
    const std::uint64_t word = peek();
    // The whole code is mostly within one word.
    if (const int length = (2 * std::countl_zero(word)) + 1; length <= kSureBits) [[likely]] {
      position_ += length;
      return static_cast<std::int64_t>(word >> (64 - length)) - 1;
    }
    const std::int64_t width = unary();
    require(width <= kWidestValue);
    return (std::int64_t{1} << width) + bits(static_cast<int>(width)) - 1;
  }

  std::int64_t zeta(int k) {
    const std::int64_t low_bits = unary() * k;
    require(low_bits + k <= kWidestValue);
    const std::int64_t low = std::int64_t{1} << low_bits;
    const std::int64_t longer = bits(static_cast<int>(low_bits) + k);
    const bool is_short = longer / 2 < low;
    position_ -= is_short ? 1 : 0;
    return (is_short ? (longer >> 1) + low : longer) - 1;
  }

  /// Says whether only the zeros that pad the file are left.
  [[nodiscard]] bool has_ended() const {
    BitReader rest = *this;
    for (; rest.position_ < 8 * size_; rest.position_ += kSureBits) {
      if (rest.peek() != 0) return false;
    }
    return position_ <= 8 * size_;
  }

 private:
  static constexpr int kSureBits = 57;
  // No graph needs a wider value, and sums of these cannot overflow.
  static constexpr int kWidestValue = 48;

  [[nodiscard]] std::uint64_t peek() const {
    const std::int64_t byte = position_ >> 3;
    std::uint64_t word = 0;
    if (byte + 8 <= size_) [[likely]] {
      std::memcpy(&word, bytes_ + byte, sizeof word);
    } else if (byte < size_) {
      std::memcpy(&word, bytes_ + byte, size_ - byte);
    }
    return __builtin_bswap64(word) << (position_ & 7);
  }

  std::int64_t bits(int count) {
    const std::uint64_t word = peek();
    position_ += count;
    return static_cast<std::int64_t>(word >> 1 >> (63 - count));
  }

  const std::uint8_t* bytes_;
  std::int64_t size_;
  std::int64_t position_;
};

struct Coding {
  std::int64_t vertices = 0;
  std::int64_t window = 0;
  std::int64_t shortest_interval = 0;
  int zeta_k = 0;
};

inline std::int64_t signed_value(std::int64_t code) { return (code >> 1) ^ -(code & 1); }

/// Reads how many rows back the one lies that this row copies from, or 0 if there is none.
inline std::int64_t read_reference(BitReader& bits, const Coding& coding, std::int64_t vertex) {
  const std::int64_t distance = coding.window > 0 ? bits.unary() : 0;
  require(distance <= std::min(coding.window, vertex));
  return distance;
}

/// Reads the blocks that cut an earlier row of that length, and calls `copy(begin, end)` for every
/// other one. Returns how many entries that copies.
template <class Copy>
std::int64_t read_blocks(BitReader& bits, std::int64_t length, std::int64_t most, Copy copy) {
  std::int64_t copied = 0;
  const auto take = [&](std::int64_t begin, std::int64_t end) {
    require((copied += end - begin) <= most);
    copy(begin, end);
  };
  const std::int64_t blocks = bits.gamma();
  std::int64_t at = 0;
  for (std::int64_t block = 0; block < blocks; ++block) {
    const std::int64_t end = at + bits.gamma() + (block > 0 ? 1 : 0);
    require(end <= length);
    if (block % 2 == 0) take(at, end);
    at = end;
  }
  if (blocks % 2 == 0) take(at, length);
  return copied;
}

/// Reads the entries that are not copied. It calls `interval(begin, end)` for each stretch of
/// consecutive ones, and then `single(entry)` for the rest.
template <class Interval, class Single>
void read_own_entries(BitReader& bits, const Coding& coding, std::int64_t vertex,
                      std::int64_t missing, Interval interval, Single single) {
  if (missing > 0 && coding.shortest_interval > 0) {
    for (std::int64_t count = bits.gamma(), end = -1; count > 0; --count) {
      const std::int64_t begin =
          end < 0 ? vertex + signed_value(bits.gamma()) : end + 1 + bits.gamma();
      end = begin + bits.gamma() + coding.shortest_interval;
      require(begin >= 0 && end <= coding.vertices && (missing -= end - begin) >= 0);
      interval(begin, end);
    }
  }
  for (std::int64_t entry = -1; missing > 0; --missing) {
    const std::int64_t code = bits.zeta(coding.zeta_k);
    entry = entry < 0 ? vertex + signed_value(code) : entry + 1 + code;
    require(entry >= 0 && entry < coding.vertices);
    single(entry);
  }
}

}  // namespace csrforge::webgraph
