// What the decompressors share. Each has a file of its own, and leaves the decoding to a library.
// The bytes that one gives, and the error that it throws, do not depend on its threads.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "bytes/byte_stream.hpp"
#include "bytes/read_ahead.hpp"
#include "bytes/read_state.hpp"
#include "core/export.hpp"
#include "core/ring.hpp"

namespace csrforge {

/// Returns the widest ring that fits, leaving a slot for the reader and a quarter for the input.
RingShape ring_within(Allowance allowance, std::size_t slot_bytes);

struct CompressedStream {
  ReadBytes read;
  /// Errors name the stream by this.
  std::string name;
  Allowance allowance{};
  /// Once this is set, reading ends early by throwing.
  const std::atomic<bool>* abandoned = nullptr;
};

class Decompressor {
 public:
  Decompressor(const Decompressor&) = delete;
  Decompressor& operator=(const Decompressor&) = delete;
  virtual ~Decompressor() = default;

  /// Fills `bytes`, unless the stream ends first, and returns how many it filled.
  std::size_t read(std::span<char> bytes);

 protected:
  /// Errors call the stream by its `kind`, such as "gzip stream".
  Decompressor(CompressedStream stream, std::string_view kind);

  /// Gives at least one byte, unless the stream has ended.
  virtual std::size_t read_some(std::span<char> bytes) = 0;

  [[nodiscard]] const Allowance& allowance() const { return stream_.allowance; }
  ReadAhead& compressed() { return compressed_; }
  void end_if_abandoned() const;
  /// Returns how much of its earlier output, the window, a stream may have kept in memory.
  [[nodiscard]] std::size_t window_limit() const;
  /// Throws a ResourceError if a window has filled past that limit.
  void require_window(std::size_t bytes) const;
  /// Throws a DataError. The `cause` is a predicate, such as "is truncated".
  [[noreturn]] void fail(std::string_view cause) const;

 private:
  CompressedStream stream_;
  std::string_view kind_;
  bool has_ended_ = false;
  ReadAhead compressed_;
};

/// Words the error of any container that cannot be read as it stands.
[[noreturn]] void refuse_damaged(const std::string& name, std::string_view kind,
                                 std::string_view cause);

inline constexpr std::string_view kWrongZipMember =
    "is damaged, since a member fails its checksum or has another size than it declares";

// Each decompressor reads all the members, streams or frames that follow one another, and checks
// them.
std::unique_ptr<Decompressor> open_gzip(CompressedStream stream);
std::unique_ptr<Decompressor> open_bzip2(CompressedStream stream);
std::unique_ptr<Decompressor> open_xz(CompressedStream stream);
std::unique_ptr<Decompressor> open_zstd(CompressedStream stream);

/// Reads the raw deflate data of a zip member, whose content must have this CRC-32 and size.
std::unique_ptr<Decompressor> open_deflate(CompressedStream stream, std::uint32_t crc,
                                           std::int64_t size);

/// Says whether `top`, of which four bytes are enough, starts a gzip, zstd or zip stream.
CSRFORGE_EXPORT bool starts_compressed(std::string_view top);

/// Says whether such a stream decompresses to its end. `read` may be called on another thread.
CSRFORGE_EXPORT bool is_intact(const ReadBytes& read);

}  // namespace csrforge
