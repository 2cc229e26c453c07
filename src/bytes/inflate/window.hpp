// A window of deflate data (RFC 1951) in a device's memory, and reading its bits.
#pragma once

#include <cstdint>

#include "core/host_device.hpp"

namespace csrforge::inflate {

/// A place in a window, in bits. A window is far shorter than 512 MiB.
using Bit = std::uint32_t;

/// A match reaches at most this many bytes back.
inline constexpr int kHistory = 32768;

/// The number of zero bytes that follow a window. That is more than a block's header takes, so a
/// reader need check its place only between headers and tokens.
inline constexpr int kPaddingBytes = 1024;

struct Window {
  const std::uint32_t* words = nullptr;
  Bit end = 0;
  /// Blocks that start from here on are left to the next window, which starts here.
  Bit handover = 0;
  /// Whether the data ends where the window does.
  bool is_last = false;
  /// Whether the data is gzip members (RFC 1952), and not one raw stream.
  bool is_gzip = false;

  [[nodiscard]] CSRFORGE_HOST_DEVICE unsigned byte(std::uint32_t at) const {
    return reinterpret_cast<const std::uint8_t*>(words)[at];
  }

  /// Reads a little-endian number that starts at that byte.
  [[nodiscard]] CSRFORGE_HOST_DEVICE std::uint32_t number(std::uint32_t at, int bytes) const {
    std::uint32_t value = 0;
    for (int index = 0; index < bytes; ++index) value |= byte(at + index) << (8 * index);
    return value;
  }
};

class BitReader {
 public:
  CSRFORGE_HOST_DEVICE BitReader(const Window& window, Bit at)
      : words_(window.words),
        next_((at / 32) + 1),
        bits_(words_[at / 32] >> (at % 32)),
        count_(32 - static_cast<int>(at % 32)) {}

  [[nodiscard]] CSRFORGE_HOST_DEVICE Bit position() const { return (32 * next_) - count_; }

  /// Returns the next 32 bits, of which the first is the lowest. Up to that many may be skipped.
  CSRFORGE_HOST_DEVICE std::uint32_t peek() {
    if (count_ < 32) {
      bits_ |= std::uint64_t{words_[next_++]} << count_;
      count_ += 32;
    }
    return static_cast<std::uint32_t>(bits_);
  }

  CSRFORGE_HOST_DEVICE void skip(int count) {
    bits_ >>= count;
    count_ -= count;
  }

  CSRFORGE_HOST_DEVICE int take(int count) {
    const auto value = static_cast<int>(peek() & ((1U << count) - 1));
    skip(count);
    return value;
  }

 private:
  const std::uint32_t* words_;
  std::uint32_t next_;
  std::uint64_t bits_;
  int count_;
};

}  // namespace csrforge::inflate
