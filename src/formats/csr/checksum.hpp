// The checksums of a .csr file, as docs/csr-format.md lays them down.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace csrforge::csr {

/// XXH3-64 as 16 lower-case hex digits.
std::string hex_digest(std::span<const std::byte> bytes);
inline std::string checksum_of(const std::string& text) {
  return hex_digest(std::as_bytes(std::span(text)));
}

/// An array's checksum: the digest of the digests of its blocks, so that threads can share the
/// work.
class BlockChecksum {
 public:
  static constexpr std::size_t kBlockBytes = std::size_t{1} << 20;

  explicit BlockChecksum(std::size_t bytes) : digests_((bytes + kBlockBytes - 1) / kBlockBytes) {}

  /// Takes whole blocks, or the array's end, in any order and on any thread.
  void add(std::span<const std::byte> piece, std::size_t offset);
  /// Takes the parts of one block, in their order.
  void add_part(std::span<const std::byte> part, std::size_t offset);
  [[nodiscard]] std::string finish() const {
    return hex_digest(std::as_bytes(std::span(digests_)));
  }

 private:
  struct Parts;
  std::vector<std::uint64_t> digests_;
  std::shared_ptr<Parts> parts_;
};

}  // namespace csrforge::csr
