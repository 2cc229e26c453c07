// Turning binary ids into checked vertex numbers, on either device.
#pragma once

#include <cstdint>

#include "core/atomics.hpp"
#include "core/byte_words.hpp"
#include "csrforge/build.hpp"

namespace csrforge {

struct IdCoding {
  int bytes = 4;
  bool is_signed = true;
  bool is_big_endian = false;

  /// On the host this loads a whole word, so there must be that much room.
  [[nodiscard]] CSRFORGE_HOST_DEVICE std::int64_t decode(const char* at) const {
    const int spare = 64 - (8 * bytes);
#ifdef __CUDA_ARCH__
    // A GPU cannot load a word from any address.
    std::uint64_t bits = 0;
    for (int byte = 0; byte < bytes; ++byte)
      bits = (bits << 8) | static_cast<std::uint8_t>(at[is_big_endian ? byte : bytes - 1 - byte]);
    bits <<= spare;
#else
    const std::uint64_t word = load_word(at);
    const std::uint64_t bits = is_big_endian ? __builtin_bswap64(word) : word << spare;
#endif
    return is_signed ? static_cast<std::int64_t>(bits) >> spare
                     : static_cast<std::int64_t>(bits >> spare);
  }
};

struct IdCheck {
  std::uint64_t base = 0;
  /// Ids that are to be renumbered may have any value.
  bool keeps_ids = true;
  Shape counts;

  [[nodiscard]] CSRFORGE_HOST_DEVICE std::int64_t vertex_of(std::int64_t id) const {
    return static_cast<std::int64_t>(id - base);
  }
  [[nodiscard]] CSRFORGE_HOST_DEVICE std::int64_t count_of(int side) const {
    return side == 0 ? counts.sources : counts.destinations;
  }
  [[nodiscard]] CSRFORGE_HOST_DEVICE bool accepts(std::int64_t id, int side) const {
    return !keeps_ids || (id >= 0 && in_range(vertex_of(id), count_of(side)));
  }
};

/// Decodes edge `index`, whose source is `index * stride` bytes in and `apart` before its
/// destination.
struct DecodeEdges {
  IdCoding coding;
  IdCheck check;
  const char* bytes;
  std::int64_t stride;
  std::int64_t apart;
  std::int64_t* sources;
  std::int64_t* destinations;
  /// The first word is raised to the complement of twice the first refused edge plus its side. The
  /// second is set if an id has its top bit.
  std::uint64_t* outcome;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t index) const {
    for (int side = 0; side < 2; ++side) {
      const std::int64_t id = coding.decode(bytes + (index * stride) + (side * apart));
      (side == 0 ? sources : destinations)[index] = check.vertex_of(id);
      if (!check.accepts(id, side))
        raise_to(outcome, ~static_cast<std::uint64_t>((2 * index) + side));
      if (id < 0) set_bits(outcome + 1, 1);
    }
  }
};

}  // namespace csrforge
