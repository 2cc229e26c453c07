// What code compiled for both the CPU and the GPU needs.
#pragma once

#include <cstdint>

#ifdef __CUDACC__
#define CSRFORGE_HOST_DEVICE __host__ __device__
#else
#define CSRFORGE_HOST_DEVICE
#endif

namespace csrforge {

using int128 = __int128_t;
using uint128 = __uint128_t;

CSRFORGE_HOST_DEVICE constexpr std::int64_t ceil_div(std::int64_t value, std::int64_t divisor) {
  return (value + divisor - 1) / divisor;
}

/// The bits that the values 0..count-1 need.
CSRFORGE_HOST_DEVICE constexpr int bits_for(std::int64_t count) {
  int bits = 0;
  while (bits < 63 && (std::int64_t{1} << bits) < count) ++bits;
  return bits;
}

/// A mask of the lowest `bits` bits, which may be all of them.
template <class Word>
CSRFORGE_HOST_DEVICE constexpr Word low_mask(int bits) {
  return bits >= static_cast<int>(8 * sizeof(Word)) ? ~Word{0} : (Word{1} << bits) - 1;
}

/// Shifts that give 0, instead of undefined behaviour, when they move every bit out.
template <class Word>
CSRFORGE_HOST_DEVICE constexpr Word shift_left(Word word, int bits) {
  return bits >= static_cast<int>(8 * sizeof(Word)) ? Word{0} : word << bits;
}
template <class Word>
CSRFORGE_HOST_DEVICE constexpr Word shift_right(Word word, int bits) {
  return bits >= static_cast<int>(8 * sizeof(Word)) ? Word{0} : word >> bits;
}

/// Whether 0 <= id < count, in one comparison.
CSRFORGE_HOST_DEVICE constexpr bool in_range(std::int64_t id, std::int64_t count) {
  return static_cast<std::uint64_t>(id) < static_cast<std::uint64_t>(count);
}

}  // namespace csrforge
