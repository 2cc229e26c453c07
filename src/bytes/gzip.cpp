// Deflate data through ISA-L: the members of a gzip stream, or one member of a zip.
#include <isa-l/igzip_lib.h>

#include <cstdint>
#include <utility>

#include "bytes/decompressor.hpp"

namespace csrforge {
namespace {

class Inflater : public Decompressor {
 protected:
  Inflater(CompressedStream stream, std::string_view kind) : Decompressor(std::move(stream), kind) {
    isal_inflate_init(&state);
  }

  /// Hands ISA-L the next chunk if it has used the last. Returns false at the end of the stream.
  bool has_input() {
    if (state.avail_in == 0) {
      const std::string_view chunk = compressed().some();
      compressed().skip(chunk.size());
      state.next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(chunk.data()));
      state.avail_in = chunk.size();
    }
    return state.avail_in > 0;
  }

  [[nodiscard]] bool has_finished() const { return state.block_state == ISAL_BLOCK_FINISH; }

  /// Gives at least one byte, unless the deflate data ends first.
  std::size_t inflate(std::span<char> bytes) {
    state.next_out = reinterpret_cast<std::uint8_t*>(bytes.data());
    state.avail_out = bytes.size();
    while (state.avail_out == bytes.size() && !has_finished()) {
      const bool had_input = has_input();
      const int status = isal_inflate(&state);
      if (status == ISAL_INCORRECT_CHECKSUM) fail("fails its checksum");
      if (status != ISAL_DECOMP_OK) fail("is damaged");
      if (!has_finished() && !had_input && state.avail_out == bytes.size()) fail("is truncated");
    }
    return bytes.size() - state.avail_out;
  }

  inflate_state state{};
};

class GzipReader final : public Inflater {
 public:
  explicit GzipReader(CompressedStream stream) : Inflater(std::move(stream), "gzip stream") {}

 private:
  std::size_t read_some(std::span<char> bytes) override {
    std::size_t size = 0;
    while (size == 0 && (in_member_ || start_member())) {
      size = inflate(bytes);
      in_member_ = !has_finished();
    }
    return size;
  }

  bool start_member() {
    // Tape and block devices pad with zeros.
    for (; has_input() && *state.next_in == 0; --state.avail_in) ++state.next_in;
    if (!has_input()) return false;
    if (*state.next_in != 0x1f) fail("is followed by other data");
    isal_inflate_reset(&state);
    state.crc_flag = ISAL_GZIP_NO_HDR_VER;
    isal_gzip_header header{};
    isal_gzip_header_init(&header);
    int status = ISAL_END_INPUT;
    while (status == ISAL_END_INPUT && has_input()) status = isal_read_gzip_header(&state, &header);
    if (status != ISAL_DECOMP_OK)
      fail(status == ISAL_END_INPUT ? "is truncated" : "has a damaged header");
    return true;
  }

  bool in_member_ = false;
};

class DeflateReader final : public Inflater {
 public:
  DeflateReader(CompressedStream stream, std::uint32_t crc, std::int64_t size)
      : Inflater(std::move(stream), "zip archive"), crc_(crc), left_(size) {
    state.crc_flag = ISAL_GZIP_NO_HDR;
  }

 private:
  std::size_t read_some(std::span<char> bytes) override {
    const std::size_t size = inflate(bytes);
    left_ -= static_cast<std::int64_t>(size);
    if (left_ < 0 || (has_finished() && (left_ != 0 || state.crc != crc_))) fail(kWrongZipMember);
    return size;
  }

  std::uint32_t crc_;
  std::int64_t left_;
};

}  // namespace

std::unique_ptr<Decompressor> open_gzip(CompressedStream stream) {
  return std::make_unique<GzipReader>(std::move(stream));
}

std::unique_ptr<Decompressor> open_deflate(CompressedStream stream, std::uint32_t crc,
                                           std::int64_t size) {
  return std::make_unique<DeflateReader>(std::move(stream), crc, size);
}

}  // namespace csrforge
