// Calls into zlib, ISA-L and libdeflate.
#include "deflating.hpp"

#include <gtest/gtest.h>
#include <isa-l/igzip_lib.h>
#include <libdeflate.h>

#include <memory>
#include <vector>

namespace csrforge::test {
namespace {

constexpr int kGzipWindow = MAX_WBITS + 16;

Bytef* bytes_in(std::string_view text) {
  return reinterpret_cast<Bytef*>(const_cast<char*>(text.data()));
}

}  // namespace

std::string by_zlib(std::string_view text, const ZlibOptions& options) {
  z_stream stream{};
  EXPECT_EQ(
      deflateInit2(&stream, options.level, Z_DEFLATED, options.is_raw ? -MAX_WBITS : kGzipWindow,
                   options.memory_level, options.strategy),
      Z_OK);
  if (options.header != nullptr) deflateSetHeader(&stream, options.header);
  if (!options.dictionary.empty())
    deflateSetDictionary(&stream, bytes_in(options.dictionary), options.dictionary.size());
  const std::size_t step = options.flush_every > 0 ? options.flush_every : text.size() + 1;
  std::string packed((2 * text.size()) + (16 * (text.size() / step)) + 1024, '\0');
  stream.next_out = bytes_in(packed);
  stream.avail_out = packed.size();
  for (std::size_t at = 0; at <= text.size(); at += step) {
    const std::string_view some = text.substr(at, step);
    stream.next_in = bytes_in(some);
    stream.avail_in = some.size();
    EXPECT_GE(deflate(&stream, some.size() < step ? Z_FINISH : options.flush), Z_OK);
  }
  packed.resize(stream.total_out);
  EXPECT_EQ(deflateEnd(&stream), Z_OK);
  return packed;
}

std::string by_isal(std::string_view text, int level) {
  std::string packed((2 * text.size()) + 1024, '\0');
  std::vector<std::uint8_t> scratch(level > 0 ? ISAL_DEF_LVL3_DEFAULT : 0);
  const auto stream = std::make_unique<isal_zstream>();
  isal_deflate_stateless_init(stream.get());
  stream->level = level;
  stream->level_buf = scratch.data();
  stream->level_buf_size = scratch.size();
  stream->gzip_flag = IGZIP_GZIP;
  stream->end_of_stream = 1;
  stream->next_in = bytes_in(text);
  stream->avail_in = text.size();
  stream->next_out = bytes_in(packed);
  stream->avail_out = packed.size();
  EXPECT_EQ(isal_deflate_stateless(stream.get()), COMP_OK);
  packed.resize(stream->total_out);
  return packed;
}

std::string by_libdeflate(std::string_view text, int level) {
  libdeflate_compressor* const compressor = libdeflate_alloc_compressor(level);
  std::string packed(libdeflate_gzip_compress_bound(compressor, text.size()), '\0');
  packed.resize(
      libdeflate_gzip_compress(compressor, text.data(), text.size(), packed.data(), packed.size()));
  libdeflate_free_compressor(compressor);
  return packed;
}

std::uint32_t crc_of(std::string_view text) { return crc32(0, bytes_in(text), text.size()); }

std::optional<std::string> zlib_inflates(std::string_view packed) {
  std::string text;
  std::string buffer(1 << 16, '\0');
  while (!packed.empty()) {
    z_stream stream{};
    inflateInit2(&stream, kGzipWindow);
    stream.next_in = bytes_in(packed);
    stream.avail_in = packed.size();
    int status = Z_OK;
    while (status == Z_OK) {
      stream.next_out = bytes_in(buffer);
      stream.avail_out = buffer.size();
      status = ::inflate(&stream, Z_NO_FLUSH);
      text.append(buffer, 0, buffer.size() - stream.avail_out);
    }
    inflateEnd(&stream);
    if (status != Z_STREAM_END) return std::nullopt;
    packed.remove_prefix(std::min(packed.size(), packed.find_first_not_of('\0', stream.total_in)));
  }
  return text;
}

}  // namespace csrforge::test
