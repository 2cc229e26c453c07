// The checksums of a .csr file, by xxHash.
#include "formats/csr/checksum.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace csrforge::csr {

static_assert(std::endian::native == std::endian::little, "the format stores memory as it is");

std::string hex_digest(std::span<const std::byte> bytes) {
  return fmt::format("{:016x}", XXH3_64bits(bytes.data(), bytes.size()));
}

struct BlockChecksum::Parts {
  XXH3_state_t state;
};

void BlockChecksum::add_part(std::span<const std::byte> part, std::size_t offset) {
  if (!parts_) parts_ = std::make_shared<Parts>();
  if (offset % kBlockBytes == 0) XXH3_64bits_reset(&parts_->state);
  XXH3_64bits_update(&parts_->state, part.data(), part.size());
  digests_[offset / kBlockBytes] = XXH3_64bits_digest(&parts_->state);
}

void BlockChecksum::add(std::span<const std::byte> piece, std::size_t offset) {
  for (std::size_t done = 0; done < piece.size(); done += kBlockBytes) {
    digests_[(offset + done) / kBlockBytes] =
        XXH3_64bits(piece.data() + done, std::min(kBlockBytes, piece.size() - done));
  }
}

}  // namespace csrforge::csr
