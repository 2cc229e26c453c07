// The CRC-32 of zip and gzip, taken on the host in parts that threads share.
#pragma once

#include <isa-l/crc.h>

#include <bit>
#include <cstdint>
#include <span>

#include "bytes/inflate/crc.hpp"

namespace csrforge {

inline std::uint32_t crc_of(std::uint32_t before, std::span<const char> bytes) {
  return crc32_gzip_refl(before, reinterpret_cast<const unsigned char*>(bytes.data()),
                         bytes.size());
}

/// Returns the CRC of two stretches of bytes, one after the other.
inline std::uint32_t joined_crc(std::uint32_t first, std::uint32_t second,
                                std::uint32_t second_bytes) {
  static constexpr inflate::CrcTables kTables;
  for (; second_bytes != 0; second_bytes &= second_bytes - 1)
    first = inflate::crc_product(first, kTables.past_bytes[std::countr_zero(second_bytes)]);
  return first ^ second;
}

}  // namespace csrforge
