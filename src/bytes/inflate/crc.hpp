// The members' CRC-32s, by pieces. A CRC is the remainder of a polynomial, so a piece's share of it
// is the piece's own remainder times x to the power of the bits that follow, and the shares add by
// XOR.
#pragma once

#include <algorithm>
#include <cstdint>

#include "bytes/inflate/members.hpp"
#include "core/atomics.hpp"

namespace csrforge::inflate {

/// A CRC's register starts with these bits, and its result is flipped by them.
inline constexpr std::uint32_t kCrcFlip = 0xffffffff;

/// Multiplies modulo gzip's polynomial. The highest bit is the coefficient of x^0.
CSRFORGE_HOST_DEVICE constexpr std::uint32_t crc_product(std::uint32_t a, std::uint32_t b) {
  std::uint32_t product = 0;
  for (int bit = 31; bit >= 0; --bit) {
    product ^= ((a >> bit) & 1) * b;
    b = (b >> 1) ^ ((b & 1) * 0xedb88320);
  }
  return product;
}

struct CrcTables {
  /// Entry k is x^(8 * 2^k), which moves a remainder past 2^k bytes.
  std::uint32_t past_bytes[32] = {};
  /// Table k moves the register's lowest byte past k + 1 bytes.
  std::uint32_t by_byte[4][256] = {};

  constexpr CrcTables() {
    past_bytes[0] = std::uint32_t{1} << (31 - 8);
    for (int k = 1; k < 32; ++k) past_bytes[k] = crc_product(past_bytes[k - 1], past_bytes[k - 1]);
    for (int k = 0; k < 4; ++k) {
      for (std::uint32_t byte = 0; byte < 256; ++byte)
        by_byte[k][byte] = crc_product(k > 0 ? by_byte[k - 1][byte] : byte, past_bytes[0]);
    }
  }
};

/// Adds one piece's shares to the registers of the members that it overlaps.
struct AddCrcs {
  static constexpr std::uint32_t kPieceBytes = 2048;

  struct alignas(16) [[gnu::may_alias]] Words {
    std::uint32_t items[4];
  };

  const CrcTables* tables;
  const std::uint8_t* text;
  std::uint32_t size;
  const MemberEnd* ends;
  std::uint32_t count;
  /// The first member began before the batch, and its register held this.
  std::uint32_t carried;
  /// There is one for each end, and one for the member that is still open. They start at 0.
  std::uint64_t* registers;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t piece) const {
    auto at = static_cast<std::uint32_t>(piece * kPieceBytes);
    const std::uint32_t piece_end = std::min(size, at + kPieceBytes);
    for (std::uint32_t member = member_at(at); at < piece_end; ++member) {
      const std::uint32_t start = member > 0 ? ends[member - 1].position : 0;
      const std::uint32_t end = member < count ? ends[member].position : size;
      if (end == at) continue;
      const std::uint32_t stop = std::min(end, piece_end);
      std::uint32_t share = run(at > start ? 0 : member > 0 ? kCrcFlip : carried, at, stop);
      for (std::uint32_t bytes = end - stop; bytes != 0; bytes &= bytes - 1)
        share = crc_product(share, tables->past_bytes[trailing_zeros(bytes)]);
      flip_bits(registers + member, share);
      at = stop;
    }
  }

 private:
  [[nodiscard]] CSRFORGE_HOST_DEVICE std::uint32_t member_at(std::uint32_t at) const {
    std::uint32_t low = 0;
    for (std::uint32_t high = count; low < high;) {
      const std::uint32_t middle = (low + high) / 2;
      if (ends[middle].position <= at) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /// Returns the register after the bytes `at` up to before `end` have passed through it.
  [[nodiscard]] CSRFORGE_HOST_DEVICE std::uint32_t run(std::uint32_t crc, std::uint32_t at,
                                                       std::uint32_t end) const {
    const auto& by_byte = tables->by_byte;
    while (at < end) {
      if (at % sizeof(Words) != 0 || end - at < sizeof(Words)) {
        crc = (crc >> 8) ^ by_byte[0][(crc ^ text[at++]) & 0xff];
        continue;
      }
      const Words words = *reinterpret_cast<const Words*>(text + at);
      for (const std::uint32_t word : words.items) {
        crc ^= word;
        crc = by_byte[3][crc & 0xff] ^ by_byte[2][(crc >> 8) & 0xff] ^
              by_byte[1][(crc >> 16) & 0xff] ^ by_byte[0][crc >> 24];
      }
      at += sizeof(Words);
    }
    return crc;
  }
};

}  // namespace csrforge::inflate
