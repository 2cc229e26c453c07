// Decoding the literals and matches inside a Huffman block.
#pragma once

#include <cstdint>

#include "bytes/inflate/codes.hpp"
#include "bytes/inflate/symbols.hpp"

namespace csrforge::inflate {

struct Token {
  Symbol symbol = 0;
  /// The number of bytes that it stands for, or one of the two values below.
  int length = 0;

  static constexpr int kEnd = 0;
  static constexpr int kInvalid = -1;
};

struct BlockCodes {
  TabledCode<kLiteralSymbols + 2, 10> literals;
  TabledCode<kDistanceSymbols + 2, 8> distances;
  std::uint8_t lengths[kLiteralSymbols + kDistanceSymbols + 4];

  CSRFORGE_HOST_DEVICE void assign(AlphabetSizes sizes) {
    literals.assign(lengths, sizes.literals);
    distances.assign(lengths + sizes.literals, sizes.distances);
  }

  CSRFORGE_HOST_DEVICE void assign_fixed() {
    constexpr AlphabetSizes kSizes{kLiteralSymbols + 2, kDistanceSymbols + 2};
    for (int symbol = 0; symbol < kSizes.literals; ++symbol)
      lengths[symbol] = symbol < 144 || symbol >= 280 ? 8 : symbol < 256 ? 9 : 7;
    for (int symbol = 0; symbol < kSizes.distances; ++symbol) lengths[kSizes.literals + symbol] = 5;
    assign(kSizes);
  }

  /// Passes at least one bit, whatever the bits are.
  CSRFORGE_HOST_DEVICE Token next(BitReader& bits) const {
    std::uint32_t ahead = bits.peek();
    Entry entry = literals.look_up(ahead);
    const int symbol = entry >> 4;
    if (symbol <= kEndOfBlock || symbol >= kLiteralSymbols) {
      bits.skip(entry != 0 ? entry & 15 : 1);
      if (entry == 0 || symbol > kEndOfBlock) return {0, Token::kInvalid};
      return {static_cast<Symbol>(kLiteral | symbol), symbol == kEndOfBlock ? Token::kEnd : 1};
    }
    // The longest length has a symbol of its own, with no extra bits.
    const bool is_longest = symbol == kLiteralSymbols - 1;
    const int length = 3 + (is_longest ? 255 : 0) +
                       take_number<2>(bits, ahead, entry, is_longest ? 0 : symbol - 257);
    ahead = bits.peek();
    entry = distances.look_up(ahead);
    if (entry == 0 || entry >> 4 >= kDistanceSymbols) return {0, Token::kInvalid};
    return {static_cast<Symbol>(take_number<1>(bits, ahead, entry, entry >> 4)), length};
  }

 private:
  /// Lengths and distances are both like floats: a symbol gives the exponent and `Leading` bits,
  /// and extra bits follow its code.
  template <int Leading>
  CSRFORGE_HOST_DEVICE static int take_number(BitReader& bits, std::uint32_t ahead, Entry entry,
                                              int symbol) {
    const int extra = std::max((symbol >> Leading) - 1, 0);
    bits.skip((entry & 15) + extra);
    return ((symbol - (extra << Leading)) << extra) +
           static_cast<int>((ahead >> (entry & 15)) & ((1U << extra) - 1));
  }
};

}  // namespace csrforge::inflate
