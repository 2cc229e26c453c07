// The 16-bit symbol that stands for a byte of the output until its value is known.
#pragma once

#include <cstdint>

#include "bytes/inflate/window.hpp"

namespace csrforge::inflate {

/// A symbol with this bit holds the byte itself. One without it refers to an earlier byte: at first
/// by its distance less one, and after expanding by its place in the kHistory bytes before its
/// tile.
using Symbol = std::uint16_t;
inline constexpr Symbol kLiteral = 0x8000;

/// Writes one thread's stretch of symbols, a whole 64-bit word at a time where it owns the word.
/// All the bytes of a match have one distance, and so one symbol.
class SymbolWriter {
 public:
  /// `symbols` is aligned to a word.
  CSRFORGE_HOST_DEVICE SymbolWriter(Symbol* symbols, std::uint32_t begin)
      : symbols_(symbols), at_(begin), unwritten_(begin) {}

  [[nodiscard]] CSRFORGE_HOST_DEVICE std::uint32_t position() const { return at_; }

  CSRFORGE_HOST_DEVICE void append(Symbol symbol, int copies) {
    const std::uint64_t filled = symbol * std::uint64_t{0x0001000100010001};
    const std::uint64_t free = ~std::uint64_t{0} << (16 * (at_ % kWord));
    pending_ = (pending_ & ~free) | (filled & free);
    for (at_ += copies; unwritten_ / kWord < at_ / kWord; pending_ = filled) {
      if (unwritten_ % kWord != 0) {
        write_singly((unwritten_ | (kWord - 1)) + 1);
      } else {
        *reinterpret_cast<Word*>(symbols_ + unwritten_) = pending_;
        unwritten_ += kWord;
      }
    }
  }

  CSRFORGE_HOST_DEVICE void finish() { write_singly(at_); }

 private:
  using Word [[gnu::may_alias]] = std::uint64_t;
  static constexpr std::uint32_t kWord = sizeof(Word) / sizeof(Symbol);

  /// Another thread may own the rest of the word.
  CSRFORGE_HOST_DEVICE void write_singly(std::uint32_t end) {
    for (; unwritten_ < end; ++unwritten_)
      symbols_[unwritten_] = static_cast<Symbol>(pending_ >> (16 * (unwritten_ % kWord)));
  }

  Symbol* symbols_;
  std::uint32_t at_;
  std::uint32_t unwritten_;
  std::uint64_t pending_ = 0;
};

}  // namespace csrforge::inflate
