// The encodings that nearly all pages use, for both devices. Each function returns false if the
// bytes are damaged, and reads none beyond its span but the slack.
#pragma once

#include <cstring>

#include "core/host_device.hpp"

namespace csrforge::parquet {

/// Values are loaded as whole words, so every buffer has this many bytes past its end.
inline constexpr std::int64_t kSlack = 16;

/// The numbers are the format's own.
enum class Encoding : std::uint8_t {
  plain = 0,
  plain_dictionary = 2,
  rle = 3,
  bit_packed = 4,
  delta_binary_packed = 5,
  delta_length_byte_array = 6,
  delta_byte_array = 7,
  rle_dictionary = 8,
  byte_stream_split = 9
};

struct ByteSpan {
  const std::uint8_t* at = nullptr;
  const std::uint8_t* end = nullptr;

  [[nodiscard]] CSRFORGE_HOST_DEVICE std::int64_t size() const { return end - at; }
};

/// All the members of a team follow a page's runs, and each takes every `members`-th value. The
/// host decodes a page as a team of one.
template <int Members = 1>
struct Member {
  int number = 0;

  template <class Work>
  CSRFORGE_HOST_DEVICE void share(std::int64_t count, Work work) const {
    for (std::int64_t index = number; index < count; index += Members) work(index);
  }
};

CSRFORGE_HOST_DEVICE inline std::uint64_t word_at(const std::uint8_t* at) {
#ifdef __CUDA_ARCH__
  // A GPU loads a word only from a multiple of its size.
  const auto lead = static_cast<int>(reinterpret_cast<std::uintptr_t>(at) % 8);
  const auto* const words = reinterpret_cast<const std::uint64_t*>(at - lead);
  return lead == 0 ? words[0] : (words[0] >> (8 * lead)) | (words[1] << (64 - (8 * lead)));
#else
  std::uint64_t word = 0;
  std::memcpy(&word, at, sizeof word);
  return word;
#endif
}

CSRFORGE_HOST_DEVICE inline bool take_varint(ByteSpan& bytes, std::uint64_t& value) {
  value = 0;
  for (int shift = 0; shift < 64 && bytes.size() > 0; shift += 7) {
    value |= std::uint64_t{*bytes.at & 0x7fU} << shift;
    if (*bytes.at++ < 0x80) return true;
  }
  return false;
}

/// Takes four bytes that give a length, and then that many.
CSRFORGE_HOST_DEVICE inline bool take_counted(ByteSpan& bytes, ByteSpan& taken) {
  if (bytes.size() < 4) return false;
  const std::int64_t size = static_cast<std::uint32_t>(word_at(bytes.at));
  if (size > bytes.size() - 4) return false;
  taken = {bytes.at + 4, bytes.at + 4 + size};
  bytes.at = taken.end;
  return true;
}

/// Reads runs of one value and runs of packed bits, and calls `put(index, value)`.
template <int Members, class Put>
CSRFORGE_HOST_DEVICE bool read_runs(ByteSpan bytes, int width, std::int64_t count,
                                    Member<Members> member, Put put) {
  if (width > 32) return false;
  const auto mask = low_mask<std::uint32_t>(width);
  for (std::int64_t done = 0; done < count;) {
    std::uint64_t header = 0;
    if (!take_varint(bytes, header) || header >> 40 != 0) return false;
    const bool is_packed = header % 2 == 1;
    const auto listed = static_cast<std::int64_t>(header / 2) * (is_packed ? 8 : 1);
    const std::int64_t length = listed < count - done ? listed : count - done;
    const std::int64_t size = ceil_div(width * (is_packed ? length : 1), 8);
    if (size > bytes.size()) return false;
    const std::uint8_t* const run = bytes.at;
    if (is_packed) {
      member.share(length, [=](std::int64_t index) {
        const auto bit = static_cast<std::uint64_t>(index * width);
        put(done + index, static_cast<std::uint32_t>(word_at(run + (bit / 8)) >> (bit % 8)) & mask);
      });
    } else {
      const std::uint32_t value = static_cast<std::uint32_t>(word_at(run)) & mask;
      member.share(length, [&](std::int64_t index) { put(done + index, value); });
    }
    bytes.at += size;
    done += length;
  }
  return true;
}

/// Calls `put(index, place)` with places in a dictionary of `size` values.
template <int Members, class Put>
CSRFORGE_HOST_DEVICE bool read_places(ByteSpan bytes, std::int64_t size, std::int64_t count,
                                      Member<Members> member, Put put) {
  if (count == 0) return true;
  if (bytes.size() < 1) return false;
  bool are_known = true;
  const auto check = [=, &are_known](std::int64_t index, std::int64_t place) {
    if (place >= size) {
      are_known = false;
    } else {
      put(index, place);
    }
  };
  return read_runs({bytes.at + 1, bytes.end}, *bytes.at, count, member, check) && are_known;
}

/// Calls `put(index, address)` for values of `width` bytes.
template <int Members, class Put>
CSRFORGE_HOST_DEVICE bool read_fixed(ByteSpan bytes, std::int64_t width, std::int64_t count,
                                     Member<Members> member, Put put) {
  if (width * count > bytes.size()) return false;
  member.share(count, [&](std::int64_t index) { put(index, bytes.at + (index * width)); });
  return true;
}

}  // namespace csrforge::parquet
