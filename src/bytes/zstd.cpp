// zstd through libzstd. The first frame, and any that is too long to hold, is decoded as it is
// read. The frames after it are cut apart by the sizes of their blocks and decoded side by side.
#include <fmt/format.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "bytes/decompressor.hpp"
#include "core/ring.hpp"

namespace csrforge {
namespace {

// A third of this holds the output of one of pzstd's frames.
constexpr std::size_t kLeastSlotBytes = std::size_t{27} << 20;
constexpr std::size_t kMostSlotBytes = std::size_t{768} << 20;
// Short frames are handed out together, up to this many compressed bytes.
constexpr std::size_t kBatchBytes = std::size_t{256} << 10;
constexpr std::size_t kTextChunkBytes = std::size_t{1} << 20;

class FrameDecoder {
 public:
  FrameDecoder() : context_(ZSTD_createDCtx(), ZSTD_freeDCtx) {
    if (!context_) throw std::bad_alloc();
    // libzstd would refuse the windows of `zstd --long`. The reader holds them to the memory limit.
    ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  }

  /// Takes from the front of `input`. Gives nothing only at the end of the input or of a frame, or
  /// after an error. No call to libzstd gets both input and room, since one that fails loses its
  /// output, and then the bytes before an error would depend on the sizes of the buffers.
  std::size_t decode(std::string_view& input, std::span<char> bytes) {
    if (!in_frame()) frame_bytes_ = 0;
    while (error() == ZSTD_error_no_error) {
      if (std::string_view none; in_frame()) {
        if (const std::size_t size = call(none, bytes); size > 0) return size;
        if (!in_frame()) break;
      }
      if (input.empty()) break;
      call(input, bytes.first(0));
      if (!in_frame()) break;
    }
    return 0;
  }

  [[nodiscard]] bool in_frame() const { return status_ != 0; }
  [[nodiscard]] ZSTD_ErrorCode error() const { return ZSTD_getErrorCode(status_); }
  /// A window takes memory only as it fills, so a short frame may declare a large one.
  [[nodiscard]] std::size_t window_bytes() const {
    return std::min(ZSTD_sizeof_DCtx(context_.get()), frame_bytes_);
  }

 private:
  std::size_t call(std::string_view& input, std::span<char> bytes) {
    ZSTD_inBuffer from{input.data(), input.size(), 0};
    ZSTD_outBuffer to{bytes.data(), bytes.size(), 0};
    status_ = ZSTD_decompressStream(context_.get(), &to, &from);
    input.remove_prefix(from.pos);
    frame_bytes_ += to.pos;
    return to.pos;
  }

  std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> context_;
  std::size_t status_ = 0;
  std::size_t frame_bytes_ = 0;
};

/// Whole frames, and as much of their content as a worker has decoded ahead.
struct Batch {
  std::string frames;
  std::string_view frames_left;
  FrameDecoder decoder;
  std::vector<std::unique_ptr<char[]>> chunks;
  std::size_t decoded = 0;
  std::size_t given = 0;

  /// Returns the rest of the chunk that holds this byte of the content.
  std::span<char> chunk_from(std::size_t at) {
    if (at / kTextChunkBytes == chunks.size())
      chunks.push_back(std::make_unique_for_overwrite<char[]>(kTextChunkBytes));
    return std::span(chunks[at / kTextChunkBytes].get(), kTextChunkBytes)
        .subspan(at % kTextChunkBytes);
  }
};

class ZstdReader final : public Decompressor {
 public:
  explicit ZstdReader(CompressedStream stream)
      : Decompressor(std::move(stream), "zstd stream"),
        shape_(ring_within(allowance(), kLeastSlotBytes)),
        // The input, the window and the output each get a third of a slot.
        most_bytes_(std::min(allowance().bytes / 4 * 3 / (shape_.slots + 1), kMostSlotBytes) / 3) {}

 private:
  std::size_t read_some(std::span<char> bytes) override {
    for (;; end_if_abandoned()) {
      if (ring_) {
        if (const std::size_t size = read_batches(*ring_, bytes); size > 0) return size;
        ring_.reset();
        batches_.clear();
      }
      std::string_view input = compressed().some();
      const std::size_t held = input.size();
      const std::size_t size = decode(decoder_, input, bytes);
      compressed().skip(held - input.size());
      if (size > 0) return size;
      if (held == 0 && decoder_.in_frame()) fail("is truncated");
      if (held == 0) return 0;
      if (!decoder_.in_frame() && shape_.workers > 0 && !compressed().some().empty()) start_ring();
    }
  }

  std::size_t decode(FrameDecoder& decoder, std::string_view& input, std::span<char> bytes) const {
    const std::size_t size = decoder.decode(input, bytes);
    const ZSTD_ErrorCode error = decoder.error();
    if (error == ZSTD_error_memory_allocation) throw std::bad_alloc();
    if (error != ZSTD_error_no_error)
      fail(fmt::format("is damaged ({})", ZSTD_getErrorString(error)));
    require_window(decoder.window_bytes());
    return size;
  }

  void start_ring() {
    // The last frame's window is freed.
    decoder_ = {};
    batches_.resize(shape_.slots);
    ring_.emplace(shape_,
                  RingSteps{[this](int slot, std::int64_t) { return claim(batches_[slot]); },
                            [this](int slot, std::int64_t) { fill(batches_[slot]); }});
  }

  /// Returns false at a frame that is long, damaged or cut off, which is left to `decoder_`.
  bool claim(Batch& batch) {
    // Text is seldom more than half its size once compressed, and a longer frame would not fit.
    const std::size_t most = most_bytes_ / 2;
    std::size_t size = 0;
    while (size < kBatchBytes) {
      const std::string_view rest = compressed().held().substr(size);
      const std::size_t frame = ZSTD_findFrameCompressedSize(rest.data(), rest.size());
      if (ZSTD_isError(frame) == 0 && size + frame <= most) {
        size += frame;
      } else if (size > 0 || ZSTD_getErrorCode(frame) != ZSTD_error_srcSize_wrong ||
                 rest.size() > most || !compressed().extend()) {
        break;
      }
    }
    batch.frames = compressed().held().substr(0, size);
    compressed().skip(size);
    return size > 0;
  }

  /// An error stays in the decoder, and is thrown once the bytes before it have been given.
  void fill(Batch& batch) const {
    batch.frames_left = batch.frames;
    batch.decoded = batch.given = 0;
    while (batch.decoded < most_bytes_ && batch.decoder.error() == ZSTD_error_no_error) {
      end_if_abandoned();
      const std::size_t size =
          batch.decoder.decode(batch.frames_left, batch.chunk_from(batch.decoded));
      batch.decoded += size;
      if (size == 0 && batch.frames_left.empty()) break;
    }
  }

  /// Returns 0 once the ring has run out.
  std::size_t read_batches(RingCursor& ring, std::span<char> bytes) {
    for (;;) {
      if (batch_ != nullptr) {
        if (const std::size_t size = read_batch(*batch_, bytes); size > 0) return size;
      }
      const std::optional<int> slot = ring.next();
      batch_ = slot ? &batches_[*slot] : nullptr;
      if (!slot) return 0;
    }
  }

  std::size_t read_batch(Batch& batch, std::span<char> bytes) const {
    if (batch.given < batch.decoded) {
      const std::span<char> chunk = batch.chunk_from(batch.given);
      const std::size_t size = std::min({bytes.size(), chunk.size(), batch.decoded - batch.given});
      std::copy_n(chunk.data(), size, bytes.data());
      batch.given += size;
      return size;
    }
    do {
      if (const std::size_t size = decode(batch.decoder, batch.frames_left, bytes); size > 0)
        return size;
    } while (!batch.frames_left.empty());
    if (batch.decoder.in_frame()) fail("is damaged");
    // Decoding on has filled more of a window than a slot may keep.
    if (batch.decoded >= most_bytes_) batch.decoder = {};
    return 0;
  }

  RingShape shape_;
  std::size_t most_bytes_;
  FrameDecoder decoder_;
  std::vector<Batch> batches_;
  Batch* batch_ = nullptr;
  // The ring comes last, so that its threads end before what they use goes.
  std::optional<RingCursor> ring_;
};

}  // namespace

std::unique_ptr<Decompressor> open_zstd(CompressedStream stream) {
  return std::make_unique<ZstdReader>(std::move(stream));
}

}  // namespace csrforge
