// xz through liblzma. From version 5.4 it decodes blocks side by side, where their headers give
// their sizes, as those from `xz -T` do.
#include <lzma.h>

#include <algorithm>
#include <limits>
#include <optional>
#include <utility>

#include "bytes/decompressor.hpp"

namespace csrforge {
namespace {

class XzReader final : public Decompressor {
 public:
  explicit XzReader(CompressedStream stream) : Decompressor(std::move(stream), "xz stream") {
    if (start() != LZMA_OK) throw std::bad_alloc();
  }
  XzReader(const XzReader&) = delete;
  XzReader& operator=(const XzReader&) = delete;
  ~XzReader() override { lzma_end(&stream_); }

 private:
  lzma_ret start() {
#if LZMA_VERSION >= 50040002
    if (allowance().threads > 1) {
      constexpr std::uint32_t kMostThreads = 1024;
      // The timeout, in milliseconds, lets a waiting reader see that reading was abandoned.
      const lzma_mt options{.flags = LZMA_CONCATENATED,
                            .threads = std::min<std::uint32_t>(allowance().threads, kMostThreads),
                            .timeout = 50,
                            .memlimit_threading = allowance().bytes / 4 * 3,
                            .memlimit_stop = window_limit()};
      return lzma_stream_decoder_mt(&stream_, &options);
    }
#endif
    return lzma_stream_decoder(&stream_, window_limit(), LZMA_CONCATENATED);
  }

  std::size_t read_some(std::span<char> bytes) override {
    stream_.next_out = reinterpret_cast<std::uint8_t*>(bytes.data());
    stream_.avail_out = bytes.size();
    while (status_ == LZMA_OK && stream_.avail_out == bytes.size()) decode();
    if (oversized_from_) require_window(stream_.total_out - *oversized_from_);
    // The bytes before an error are given first, however the threads happened to group them.
    const std::size_t size = bytes.size() - stream_.avail_out;
    if (size > 0 || status_ == LZMA_STREAM_END) return size;
    if (status_ == LZMA_MEM_ERROR) throw std::bad_alloc();
    fail("is damaged or truncated");
  }

  void decode() {
    end_if_abandoned();
    const std::string_view input = compressed().some();
    stream_.next_in = reinterpret_cast<const std::uint8_t*>(input.data());
    stream_.avail_in = input.size();
    status_ = lzma_code(&stream_, input.empty() ? LZMA_FINISH : LZMA_RUN);
    compressed().skip(input.size() - stream_.avail_in);
    if (status_ == LZMA_MEMLIMIT_ERROR) {
      // A dictionary takes memory only as it fills, so a short stream may declare a large one.
      oversized_from_ = stream_.total_out;
      status_ = lzma_memlimit_set(&stream_, std::numeric_limits<std::uint64_t>::max());
    }
  }

  lzma_stream stream_{};
  lzma_ret status_ = LZMA_OK;
  /// The output's size where a dictionary larger than the allowance began.
  std::optional<std::uint64_t> oversized_from_;
};

}  // namespace

std::unique_ptr<Decompressor> open_xz(CompressedStream stream) {
  return std::make_unique<XzReader>(std::move(stream));
}

}  // namespace csrforge
