// libarchive ends a tar at any block of zeros, passes over a zip member whose signature is damaged,
// and never looks for a second archive. Each could hide the graph, or a file that belongs to it.
#include <array>
#include <cstring>
#include <string_view>
#include <vector>

#include "bytes/archive.hpp"
#include "bytes/decompressor.hpp"
#include "csrforge/error.hpp"

namespace csrforge {
namespace {

constexpr std::size_t kChunkBytes = std::size_t{256} << 10;

[[noreturn]] void refuse_joined(const std::string& name) {
  throw DataError(name,
                  "further members follow the archive's end, so it is damaged or several are "
                  "joined; download it again, or give each archive as an input of its own");
}

}  // namespace

void check_tar_end(const std::string& name, ByteStream& rest, std::int64_t zero_bytes) {
  constexpr std::size_t kBlockBytes = 512;
  constexpr std::size_t kMagicOffset = 257;
  // A tar closes with two blocks of zeros. Old programs leave stale bytes after those.
  if (zero_bytes == kBlockBytes &&
      rest.peek(kBlockBytes).find_first_not_of('\0') != std::string_view::npos)
    refuse_damaged(name, "tar archive", "is damaged, since a member's header is blank");
  std::vector<char> bytes(kChunkBytes);
  while (const std::size_t size = rest.read(bytes)) {
    for (std::size_t at = 0; at + kBlockBytes <= size; at += kBlockBytes) {
      if (std::string_view(&bytes[at + kMagicOffset], 5) == "ustar") refuse_joined(name);
    }
  }
}

void check_zip_end(const std::string& name, ByteStream& rest, std::int64_t entries) {
  constexpr std::string_view kListed = "PK\x01\x02";
  constexpr std::size_t kListedBytes = 46;
  constexpr std::size_t kLengthsOffset = 28;
  // libarchive leaves unused whatever it has searched through since the last chunk began.
  if (const std::size_t start = rest.peek(2 * kChunkBytes).find(kListed);
      start != std::string_view::npos)
    rest.skip(start);
  for (std::string_view entry;
       (entry = rest.peek(kListedBytes)).size() == kListedBytes && entry.starts_with(kListed);) {
    // The lengths of the name, the extra field and the comment, which follow.
    std::array<std::uint16_t, 3> lengths{};
    std::memcpy(lengths.data(), &entry[kLengthsOffset], sizeof lengths);
    rest.skip(rest.peek(kListedBytes + lengths[0] + lengths[1] + lengths[2]).size());
    --entries;
  }
  if (entries < 0)
    refuse_damaged(name, "zip archive", "is damaged, since it lists a member that is not found");
  if (rest.peek(kChunkBytes).find("PK\x03\x04") != std::string_view::npos) refuse_joined(name);
  for (std::vector<char> bytes(kChunkBytes); rest.read(bytes) > 0;) {
  }
}

}  // namespace csrforge
