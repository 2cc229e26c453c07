#include "integrity.hpp"

#include <isa-l/igzip_lib.h>
#include <zstd.h>

#include <memory>
#include <new>
#include <vector>

namespace csrforge::cli {
namespace {

constexpr std::size_t kBufferBytes = std::size_t{1} << 20;

bool is_gzip(std::string_view top) { return top.starts_with("\x1f\x8b"); }

bool is_zstd(std::string_view top) {
  // The second is a skippable frame, as pzstd starts with.
  return top.starts_with("\x28\xb5\x2f\xfd") ||
         (!top.empty() && top.substr(1).starts_with("\x2a\x4d\x18"));
}

class Source {
 public:
  explicit Source(const ReadBytes& read) : read_(read), buffer_(kBufferBytes) {}

  /// Empty only at the end.
  std::span<char> peek() {
    if (rest_.empty()) rest_ = std::span(buffer_).first(read_(buffer_));
    return rest_;
  }
  void skip(std::size_t size) { rest_ = rest_.subspan(size); }

 private:
  const ReadBytes& read_;
  std::vector<char> buffer_;
  std::span<char> rest_;
};

Integrity check_gzip_member(Source& source, std::vector<std::uint8_t>& scratch) {
  const auto state = std::make_unique<inflate_state>();
  isal_inflate_init(state.get());
  state->crc_flag = ISAL_GZIP_NO_HDR_VER;
  isal_gzip_header header{};
  isal_gzip_header_init(&header);
  for (bool in_header = true; state->block_state != ISAL_BLOCK_FINISH;) {
    const std::span<char> bytes = source.peek();
    state->next_in = reinterpret_cast<std::uint8_t*>(bytes.data());
    state->avail_in = bytes.size();
    state->next_out = scratch.data();
    state->avail_out = scratch.size();
    const int status =
        in_header ? isal_read_gzip_header(state.get(), &header) : isal_inflate(state.get());
    if (status != ISAL_DECOMP_OK && status != ISAL_END_INPUT) return Integrity::damaged;
    in_header = in_header && status == ISAL_END_INPUT;
    source.skip(bytes.size() - state->avail_in);
    const bool is_stuck = bytes.empty() && state->avail_out == scratch.size();
    if (is_stuck && state->block_state != ISAL_BLOCK_FINISH) return Integrity::truncated;
  }
  return Integrity::whole;
}

Integrity check_gzip(Source& source) {
  std::vector<std::uint8_t> scratch(kBufferBytes);
  while (!source.peek().empty()) {
    // Zeros may pad a member.
    if (source.peek().front() == 0) {
      source.skip(1);
    } else if (const Integrity member = check_gzip_member(source, scratch);
               member != Integrity::whole) {
      return member;
    }
  }
  return Integrity::whole;
}

Integrity check_zstd(Source& source) {
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                     ZSTD_freeDCtx);
  if (!context) throw std::bad_alloc();
  // As `zstd --long` needs.
  ZSTD_DCtx_setParameter(context.get(), ZSTD_d_windowLogMax,
                         ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  std::vector<char> scratch(kBufferBytes);
  std::size_t wanted = 0;
  // zstd takes a frame's last byte only once it has given all of the frame's content.
  for (std::span<char> bytes = source.peek(); !bytes.empty(); bytes = source.peek()) {
    ZSTD_inBuffer input{bytes.data(), bytes.size(), 0};
    ZSTD_outBuffer output{scratch.data(), scratch.size(), 0};
    wanted = ZSTD_decompressStream(context.get(), &output, &input);
    if (ZSTD_isError(wanted) != 0) return Integrity::damaged;
    source.skip(input.pos);
  }
  return wanted == 0 ? Integrity::whole : Integrity::truncated;
}

}  // namespace

bool starts_compressed(std::string_view top) { return is_gzip(top) || is_zstd(top); }

Integrity check_stream(const ReadBytes& read) {
  Source source(read);
  const std::span<char> bytes = source.peek();
  const std::string_view top(bytes.data(), bytes.size());
  if (is_gzip(top)) return check_gzip(source);
  return is_zstd(top) ? check_zstd(source) : Integrity::damaged;
}

}  // namespace csrforge::cli
