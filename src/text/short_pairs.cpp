// One vector comparison finds both ends of a row's two numbers, and multiply-adds join their
// digits.
#include <algorithm>
#include <cstring>

#include "text/plain_rows.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace csrforge::text {

#ifdef __x86_64__
namespace {

// NOLINTBEGIN(portability-simd-intrinsics)
#define CSRFORGE_AVX2 __attribute__((target("avx2,bmi,bmi2")))

constexpr int kMostDigits = 8;

/// A bit for each of 32 bytes that is no digit.
CSRFORGE_AVX2 inline unsigned find_others(const char* at) {
  const __m256i values = _mm256_xor_si256(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(at)),
                                          _mm256_set1_epi8('0'));
  return _mm256_movemask_epi8(_mm256_adds_epu8(values, _mm256_set1_epi8(0x80 - 10)));
}

/// A bit for each of 32 bytes that is the digit 0.
CSRFORGE_AVX2 inline unsigned find_zeros(const char* at) {
  return _mm256_movemask_epi8(_mm256_cmpeq_epi8(
      _mm256_loadu_si256(reinterpret_cast<const __m256i*>(at)), _mm256_set1_epi8('0')));
}

/// The digits, with zeros before them to make eight.
inline std::int64_t padded(const char* digits, unsigned count) {
  std::uint64_t word = 0;
  std::memcpy(&word, digits, sizeof word);
  return static_cast<std::int64_t>(word << ((0 - (8 * count)) % 64));
}

/// The two numbers, in the first two 32-bit lanes and again in the others.
CSRFORGE_AVX2 inline __m128i values_of(std::int64_t first, std::int64_t second) {
  const __m128i ones = _mm_and_si128(_mm_set_epi64x(second, first), _mm_set1_epi8(0x0f));
  const __m128i twos = _mm_maddubs_epi16(ones, _mm_set1_epi16((1 << 8) + 10));
  const __m128i fours = _mm_madd_epi16(twos, _mm_set1_epi32((1 << 16) + 100));
  return _mm_madd_epi16(_mm_packs_epi32(fours, fours), _mm_set1_epi32((1 << 16) + 10'000));
}

CSRFORGE_AVX2 const char* read_with_avx2(const char* at, const char* end, const Dialect& dialect,
                                         std::int64_t* sources, std::int64_t* destinations,
                                         Tally& tally) {
  const auto narrow = [](std::int64_t count) {
    return static_cast<int>(std::min<std::int64_t>(count, INT32_MAX));
  };
  const __m128i counts = _mm_setr_epi32(narrow(dialect.source.count), narrow(dialect.target.count),
                                        narrow(dialect.source.count), narrow(dialect.target.count));
  const __m128i base = _mm_set1_epi32(narrow(dialect.base));
  // The stores below cannot alias this copy, so its separator stays in a register.
  const Dialect rules = dialect;
  __m128i largest = _mm_setzero_si128();
  // How far the source ever exceeds the destination, and the other way round.
  __m128i leads = _mm_setzero_si128();
  const unsigned watched = dialect.refuses_padding ? 1 : 0;
  std::int64_t edges = 0;
  for (; end - at >= 32; ++edges) {
    const unsigned others = find_others(at);
    const unsigned gap = _tzcnt_u32(others);
    const unsigned stop = _tzcnt_u32(_blsr_u32(others));
    const unsigned second_digits = stop - gap - 1;
    if (((gap - 1) | (second_digits - 1)) >= kMostDigits) break;
    if (!rules.separates(at[gap])) break;
    // A zero may open an id only if no digit follows it.
    if ((_andn_u32(others >> 1, find_zeros(at)) & (watched | (watched << (gap + 1)))) != 0) break;
    const char* next = at + stop + 1;
    if (at[stop] != '\n') {
      if (at[stop] != '\r' || *next != '\n') break;
      ++next;
    }
    const __m128i ids =
        _mm_sub_epi32(values_of(padded(at, gap), padded(at + gap + 1, second_digits)), base);
    // A lane's top bit is set if its id is below its count and not negative.
    if (_mm_movemask_ps(_mm_castsi128_ps(_mm_andnot_si128(ids, _mm_sub_epi32(ids, counts)))) != 0xf)
      break;
    largest = _mm_max_epi32(largest, ids);
    leads = _mm_max_epi32(leads, _mm_sub_epi32(ids, _mm_shuffle_epi32(ids, 1)));
    const auto both = static_cast<std::uint64_t>(_mm_cvtsi128_si64(ids));
    sources[edges] = static_cast<std::uint32_t>(both);
    destinations[edges] = static_cast<std::int64_t>(both >> 32);
    at = next;
  }
  if (edges > 0) {
    tally.add({.lines = edges,
               .edges = edges,
               .largest_id = std::max(_mm_extract_epi32(largest, 0), _mm_extract_epi32(largest, 1)),
               .columns = 2,
               .marks = side_of_diagonal(_mm_extract_epi32(leads, 0), 0) |
                        side_of_diagonal(0, _mm_extract_epi32(leads, 1))});
  }
  return at;
}
// NOLINTEND(portability-simd-intrinsics)

}  // namespace

const char* read_short_pairs(const char* at, const char* end, const Dialect& dialect,
                             std::int64_t* sources, std::int64_t* destinations, Tally& tally) {
  const bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
  return has_avx2 ? read_with_avx2(at, end, dialect, sources, destinations, tally) : at;
}
#else
const char* read_short_pairs(const char* at, const char* /*end*/, const Dialect& /*dialect*/,
                             std::int64_t* /*sources*/, std::int64_t* /*destinations*/,
                             Tally& /*tally*/) {
  return at;
}
#endif

}  // namespace csrforge::text
