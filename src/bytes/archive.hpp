// Telling containers apart, and going through the members of a tar or zip.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "bytes/byte_stream.hpp"
#include "bytes/decompressor.hpp"
#include "bytes/read_state.hpp"
#include "core/file.hpp"

namespace csrforge {

struct Deflated {
  const File& file;
  /// The bounds of the gzip members, or a zip member's raw deflate data, in the file.
  std::int64_t begin = 0;
  std::int64_t end = 0;
  /// The CRC-32 of raw deflate data, which has no gzip framing to hold it.
  std::optional<std::uint32_t> crc{};
  /// The input's present position, as an offset in the inflated bytes.
  std::int64_t content_begin = 0;
  /// The end of a tar's or zip's member in the inflated bytes.
  std::optional<std::int64_t> content_end{};
};

enum class Packing : std::uint8_t { none, gzip, zstd, bzip2, xz, tar, zip };

/// An archive has members with names. The other packings compress one stream.
constexpr bool is_archive(Packing packing) {
  return packing == Packing::tar || packing == Packing::zip;
}

Packing packing_of(ByteStream& stream);

/// Opens a stream whose packing is one of the four compressions.
std::unique_ptr<Decompressor> open_decompressor(Packing packing, CompressedStream stream);

class Archive {
 public:
  struct Member {
    std::string name;
    /// The size, or 0 if the archive gives it only after the content.
    std::int64_t size = 0;
  };

  Archive() = default;
  Archive(const Archive&) = delete;
  Archive& operator=(const Archive&) = delete;
  virtual ~Archive() = default;

  /// Moves to the next regular file.
  virtual std::optional<Member> next_member() = 0;
  /// Fills `bytes`, unless the member ends first, and returns how many it filled.
  virtual std::size_t read(std::span<char> bytes) = 0;
  /// Says where the member lies in deflate data, given where the archive does. Ask before `read`.
  [[nodiscard]] virtual std::optional<Deflated> deflated(
      const std::optional<Deflated>& archive) const = 0;
  /// Takes the inflated bytes after such a member from `rest`, in place of reading on.
  virtual void pass_member(const ReadBytes& rest) = 0;
  /// Reads what follows the last member, since a compressed stream ends with its checksum. Throws
  /// if that shows members to have been missed.
  virtual void finish() = 0;
};

/// Reads a tar or zip from front to back.
std::unique_ptr<Archive> open_archive(Packing packing, ByteStream& packed, std::string name);

/// Reads a seekable zip by its central directory. Returns null for one that is unusual or damaged,
/// which `open_archive` then reads or refuses.
std::unique_ptr<Archive> open_zip_directory(const std::filesystem::path& path, const File& file,
                                            ReadState& state, Allowance allowance);

/// Both read `rest` to its end, and throw a DataError if it shows that a member was missed.
/// libarchive has passed `zero_bytes` of a tar's closing blocks, or found a zip's `entries`.
void check_tar_end(const std::string& name, ByteStream& rest, std::int64_t zero_bytes);
void check_zip_end(const std::string& name, ByteStream& rest, std::int64_t entries);

}  // namespace csrforge
