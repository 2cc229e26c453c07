// Deflate's canonical Huffman codes, and the header in which a dynamic block lists them.
#pragma once

#include <algorithm>
#include <cstdint>

#include "bytes/inflate/window.hpp"

namespace csrforge::inflate {

inline constexpr int kLongestCode = 15;
inline constexpr int kEndOfBlock = 256;
// A dynamic block may use this many symbols of each alphabet. The fixed codes have two more of
// each, which mean nothing.
inline constexpr int kLiteralSymbols = 286;
inline constexpr int kDistanceSymbols = 30;

/// A symbol above the length of its code, which takes four bits. It is 0 where there is no code.
using Entry = std::uint16_t;

/// A code as the number of codes of each length, and its symbols in the order of their codes.
template <int Symbols>
struct Code {
  std::uint16_t counts[kLongestCode + 1];
  std::uint16_t symbols[Symbols];

  CSRFORGE_HOST_DEVICE void assign(const std::uint8_t* lengths, int size) {
    for (std::uint16_t& count : counts) count = 0;
    for (int symbol = 0; symbol < size; ++symbol) {
      if (lengths[symbol] != 0) ++counts[lengths[symbol]];
    }
    std::uint16_t places[kLongestCode + 1] = {};
    for (int length = 1; length < kLongestCode; ++length)
      places[length + 1] = places[length] + counts[length];
    for (int symbol = 0; symbol < size; ++symbol) {
      if (lengths[symbol] != 0) symbols[places[lengths[symbol]]++] = symbol;
    }
  }

  /// Finds the code of up to `longest` bits that `bits` start with, a bit at a time.
  [[nodiscard]] CSRFORGE_HOST_DEVICE Entry decode(std::uint32_t bits,
                                                  int longest = kLongestCode) const {
    int rank = 0;
    int shorter = 0;
    for (int length = 1; length <= longest; ++length, bits >>= 1) {
      rank = (2 * rank) + static_cast<int>(bits & 1);
      if (rank < counts[length]) return (symbols[shorter + rank] << 4) | length;
      rank -= counts[length];
      shorter += counts[length];
    }
    return 0;
  }
};

/// A code with a table that answers for its shorter codes in one look.
template <int Symbols, int TableBits>
struct TabledCode : Code<Symbols> {
  Entry table[1 << TableBits];

  /// Each of `members` threads fills its share, after `assign`.
  CSRFORGE_HOST_DEVICE void fill_table(int member, int members) {
    for (int bits = member; bits < 1 << TableBits; bits += members)
      table[bits] = this->decode(bits, TableBits);
  }

  [[nodiscard]] CSRFORGE_HOST_DEVICE Entry look_up(std::uint32_t bits) const {
    const Entry entry = table[bits % (1U << TableBits)];
    return entry != 0 ? entry : this->decode(bits);
  }
};

/// Adds up the share of all bit strings that a code's words take, which is Kraft's sum.
class CodeSpace {
 public:
  CSRFORGE_HOST_DEVICE void add(int length, int codes) {
    used_ += length > 0 ? codes * (kAll >> length) : 0;
    codes_ += length > 0 ? codes : 0;
  }

  [[nodiscard]] CSRFORGE_HOST_DEVICE bool is_overfull() const { return used_ > kAll; }
  [[nodiscard]] CSRFORGE_HOST_DEVICE bool is_complete() const { return used_ == kAll; }
  /// The format also allows no codes, or a single code of one bit.
  [[nodiscard]] CSRFORGE_HOST_DEVICE bool is_usable() const {
    return is_complete() || codes_ == 0 || (codes_ == 1 && used_ == kAll / 2);
  }

 private:
  static constexpr int kAll = 1 << kLongestCode;
  int used_ = 0;
  int codes_ = 0;
};

struct AlphabetSizes {
  int literals = 0;
  int distances = 0;
};

/// Reads a dynamic block's header from behind its first three bits, and calls `use(index, length)`
/// for the code length of each literal and then each distance. Returns sizes of 0, as early as it
/// can, unless the codes are valid.
template <class Use>
CSRFORGE_HOST_DEVICE AlphabetSizes read_code_lengths(BitReader& bits, Use use) {
  const int literals = bits.take(5) + 257;
  const int distances = bits.take(5) + 1;
  const int listed = bits.take(4) + 4;
  if (literals > kLiteralSymbols || distances > kDistanceSymbols) return {};

  // The lengths are themselves in a code, whose own lengths come in this order.
  constexpr std::uint8_t kOrder[] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                     11, 4,  12, 3, 13, 2, 14, 1, 15};
  std::uint8_t own_lengths[sizeof kOrder] = {};
  CodeSpace own_space;
  for (int at = 0; at < listed; ++at) own_space.add(own_lengths[kOrder[at]] = bits.take(3), 1);
  if (!own_space.is_complete()) return {};
  Code<sizeof kOrder> code;
  code.assign(own_lengths, sizeof kOrder);

  CodeSpace literal_space;
  CodeSpace distance_space;
  for (int index = 0, length = -1; index < literals + distances;) {
    const Entry entry = code.decode(bits.peek());
    bits.skip(entry & 15);
    const int symbol = entry >> 4;
    int repeats = 1;
    if (symbol >= 16) repeats = symbol == 18 ? 11 + bits.take(7) : 3 + bits.take(symbol - 14);
    if (symbol != 16) length = symbol < 16 ? symbol : 0;
    const int end = index + repeats;
    const bool lacks_end_code = length == 0 && index <= kEndOfBlock && kEndOfBlock < end;
    if (length < 0 || end > literals + distances || lacks_end_code) return {};
    const int of_distances = end - std::clamp(literals, index, end);
    literal_space.add(length, repeats - of_distances);
    distance_space.add(length, of_distances);
    if (literal_space.is_overfull() || distance_space.is_overfull()) return {};
    for (; index < end; ++index) use(index, length);
  }
  return literal_space.is_usable() && distance_space.is_usable()
             ? AlphabetSizes{literals, distances}
             : AlphabetSizes{};
}

}  // namespace csrforge::inflate
