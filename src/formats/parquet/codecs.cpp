// The codecs on the host, each from its library.
#include <brotli/decode.h>
#include <isa-l/igzip_lib.h>
#include <lz4.h>
#include <snappy-c.h>
#include <zstd.h>

#include "formats/parquet/damage.hpp"
#include "formats/parquet/pages.hpp"

namespace csrforge::parquet {
namespace {

using Plain = std::span<std::uint8_t>;

bool undo_snappy(ByteSpan stored, Plain plain) {
  std::size_t size = plain.size();
  return snappy_uncompress(reinterpret_cast<const char*>(stored.at), stored.size(),
                           reinterpret_cast<char*>(plain.data()), &size) == SNAPPY_OK &&
         size == plain.size();
}

/// A page may hold several members.
bool undo_gzip(ByteSpan stored, Plain plain) {
  const auto state = std::make_unique<inflate_state>();
  while (stored.size() > 0) {
    isal_inflate_init(state.get());
    state->crc_flag = *stored.at == 0x1f ? ISAL_GZIP : ISAL_ZLIB;
    state->next_in = const_cast<std::uint8_t*>(stored.at);
    state->avail_in = stored.size();
    state->next_out = plain.data();
    state->avail_out = plain.size();
    if (isal_inflate(state.get()) != ISAL_DECOMP_OK || state->block_state != ISAL_BLOCK_FINISH)
      return false;
    plain = plain.last(state->avail_out);
    stored.at = state->next_in;
    if (plain.empty()) break;
  }
  return plain.empty();
}

bool undo_brotli(ByteSpan stored, Plain plain) {
  std::size_t size = plain.size();
  return BrotliDecoderDecompress(stored.size(), stored.at, &size, plain.data()) ==
             BROTLI_DECODER_RESULT_SUCCESS &&
         size == plain.size();
}

bool undo_zstd(ByteSpan stored, Plain plain) {
  // Making a context takes longer than a small page does.
  thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                                  ZSTD_freeDCtx);
  if (!context) throw std::bad_alloc();
  return ZSTD_decompressDCtx(context.get(), plain.data(), plain.size(), stored.at, stored.size()) ==
         plain.size();
}

bool undo_lz4(ByteSpan stored, Plain plain) {
  return LZ4_decompress_safe(reinterpret_cast<const char*>(stored.at),
                             reinterpret_cast<char*>(plain.data()), static_cast<int>(stored.size()),
                             static_cast<int>(plain.size())) == std::ssize(plain);
}

/// Hadoop puts the two sizes before each block, with their high bytes first.
bool undo_hadoop_lz4(ByteSpan stored, Plain plain) {
  while (stored.size() >= 8) {
    const std::uint64_t sizes = __builtin_bswap64(word_at(stored.at));
    const std::int64_t packed = static_cast<std::uint32_t>(sizes);
    if (packed > stored.size() - 8 || sizes >> 32 > plain.size() ||
        !undo_lz4({stored.at + 8, stored.at + 8 + packed}, plain.first(sizes >> 32)))
      return false;
    stored.at += 8 + packed;
    plain = plain.subspan(sizes >> 32);
  }
  return stored.size() == 0 && plain.empty();
}

bool undo(Codec codec, ByteSpan stored, Plain plain) {
  switch (codec) {
    case Codec::snappy:
      return undo_snappy(stored, plain);
    case Codec::gzip:
      return undo_gzip(stored, plain);
    case Codec::brotli:
      return undo_brotli(stored, plain);
    case Codec::zstd:
      return undo_zstd(stored, plain);
    case Codec::lz4:
      return undo_lz4(stored, plain);
    // Arrow and fastparquet once wrote bare blocks under Hadoop's number.
    case Codec::lz4_hadoop:
      return undo_hadoop_lz4(stored, plain) || undo_lz4(stored, plain);
    case Codec::lzo:
      throw Damage("is compressed with LZO; write it with Snappy or zstd");
    default:
      throw Damage("has a codec that is not known; write it with Snappy or zstd");
  }
}

}  // namespace

void decompress(Codec codec, ByteSpan stored, Plain plain) {
  require(undo(codec, stored, plain), "a page cannot be decompressed");
}

}  // namespace csrforge::parquet
