// What stands between the deflate streams of a gzip file (RFC 1952).
#pragma once

#include <cstdint>

#include "bytes/inflate/window.hpp"

namespace csrforge::inflate {

/// The end of a member, with what its trailer claims.
struct MemberEnd {
  /// The number of the batch's bytes before it.
  std::uint32_t position = 0;
  std::uint32_t crc = 0;
  std::uint32_t length = 0;
};

inline constexpr std::uint32_t kTrailerBytes = 8;

/// Returns the byte after the header that starts at `at`. It returns 0 for a header that is
/// damaged, is not all in the window, or has a checksum of its own, which the host's reader will
/// judge.
CSRFORGE_HOST_DEVICE inline std::uint32_t pass_member_header(const Window& window,
                                                             std::uint32_t at) {
  constexpr unsigned kIsText = 1;
  constexpr unsigned kHasExtra = 4;
  constexpr unsigned kHasName = 8;
  constexpr unsigned kHasComment = 16;
  const unsigned flags = window.byte(at + 3);
  if (window.number(at, 3) != 0x088b1f ||
      (flags & ~(kIsText | kHasExtra | kHasName | kHasComment)) != 0)
    return 0;
  const std::uint32_t end = window.end / 8;
  at += 10;
  if ((flags & kHasExtra) != 0) at += 2 + window.number(at, 2);
  for (int texts = count_ones(flags & (kHasName | kHasComment)); texts > 0; --texts, ++at) {
    while (at < end && window.byte(at) != 0) ++at;
  }
  return at < end ? at : 0;
}

}  // namespace csrforge::inflate
