// Finding where blocks start, without decoding what comes before. A dynamic block's header must
// list complete codes, which random bits almost never do, so every bit position is simply tested
// (Knespel and Brunst's rapidgzip, 2023). A missed block or a false one costs only time.
#pragma once

#include <cstdint>

#include "bytes/inflate/codes.hpp"
#include "core/atomics.hpp"

namespace csrforge::inflate {

/// The first likely start of a block in each stretch of a window, which keeps them few and in
/// order.
struct Starts {
  static constexpr Bit kStretch = 8 * 8192;
  static constexpr Bit kNone = ~Bit{0};

  /// A slot holds the complement of its start, so that an empty one is 0.
  std::uint64_t* slots = nullptr;
  std::uint32_t count = 0;

  CSRFORGE_HOST_DEVICE static std::int64_t slot_value(Bit start) { return Bit{~start}; }

  [[nodiscard]] CSRFORGE_HOST_DEVICE Bit operator[](std::int64_t slot) const {
    return ~static_cast<Bit>(slots[slot]);
  }
  [[nodiscard]] CSRFORGE_HOST_DEVICE bool has(Bit at) const {
    return at / kStretch < count && (*this)[at / kStretch] == at;
  }
};

/// The places that have passed the first test. Those past the capacity are dropped.
struct Candidates {
  Bit* places;
  std::uint64_t* count;
  std::int64_t capacity;
};

/// Tests the 32 positions in one word by a header's first 74 bits.
struct ScreenHeaders {
  Window window;
  Candidates candidates;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t word) const {
    const std::uint32_t* const words = window.words + word;
    const std::uint64_t low = words[0] | (std::uint64_t{words[1]} << 32);
    const std::uint64_t high = words[2] | (std::uint64_t{words[3]} << 32);
    // Bit k of `field(n)` is bit n of the header that would start at position k.
    const auto field = [low](int bit) { return static_cast<std::uint32_t>(low >> bit); };
    // A stream's last block is worth finding only if it is also its first, which starts on a byte.
    std::uint32_t passed = (~field(0) | 0x01010101) & ~field(1) & field(2);
    // Neither alphabet may be larger than its limit.
    passed &= ~(field(4) & field(5) & field(6) & field(7)) &
              ~(field(9) & field(10) & field(11) & field(12));
    for (; passed != 0; passed &= passed - 1) {
      const int at = trailing_zeros(passed);
      const int listed = static_cast<int>((low >> (at + 13)) & 15) + 4;
      const std::uint64_t lengths = (low >> (at + 17)) | (high << (47 - at));
      if (!is_complete(lengths & ((std::uint64_t{1} << (3 * listed)) - 1))) continue;
      const auto place = static_cast<std::int64_t>(fetch_add(candidates.count, 1));
      if (place < candidates.capacity)
        candidates.places[place] = static_cast<Bit>((32 * word) + at);
    }
  }

 private:
  /// Says whether up to 19 code lengths, of three bits each, make a complete code.
  CSRFORGE_HOST_DEVICE static bool is_complete(std::uint64_t lengths) {
    // Each of the three bits of all the lengths is folded into one word, so that one count of ones
    // gives the number of codes of a length.
    constexpr std::uint32_t kEveryThird = 0x09249249;
    const auto first = static_cast<std::uint32_t>(lengths);
    const auto second = static_cast<std::uint32_t>(lengths >> 30);
    const auto plane = [=](int bit) {
      return ((first >> bit) & kEveryThird) | (((second >> bit) & kEveryThird) << 1);
    };
    const std::uint32_t ones = plane(0);
    const std::uint32_t twos = plane(1);
    const std::uint32_t fours = plane(2);
    int used = 0;
    for (int length = 1; length <= 7; ++length) {
      used = (2 * used) +
             count_ones(((length & 1) != 0 ? ones : ~ones) & ((length & 2) != 0 ? twos : ~twos) &
                        ((length & 4) != 0 ? fours : ~fours));
    }
    return used == 1 << 7;
  }
};

/// Reads the rest of a candidate's header. It is a step of its own because so few get this far that
/// they would leave a warp nearly idle.
struct CheckHeaders {
  Window window;
  Candidates candidates;
  Starts starts;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t index) const {
    if (static_cast<std::uint64_t>(index) >= *candidates.count) return;
    const Bit at = candidates.places[index];
    BitReader bits(window, at + 3);
    if (read_code_lengths(bits, [](int, int) {}).literals > 0)
      raise_to(starts.slots + (at / Starts::kStretch), Starts::slot_value(at));
  }
};

}  // namespace csrforge::inflate
