// Inflating deflate data on a device, in bounded memory. The data is copied there a window at a
// time. In each window the blocks are found and counted, and then written, expanded and checked in
// batches.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <future>
#include <optional>

#include "bytes/inflate/crc.hpp"
#include "bytes/inflate/decode.hpp"
#include "bytes/inflate/expand.hpp"
#include "core/buffer.hpp"
#include "core/transfer.hpp"

namespace csrforge::inflate {

struct Source {
  std::int64_t size = 0;
  PieceSource read;
  /// Raw deflate data has these claims from elsewhere. Without them, the data is gzip members.
  struct Claims {
    std::uint32_t crc = 0;
    std::int64_t length = 0;
  };
  std::optional<Claims> raw{};
};

/// An inflater declines whatever is damaged, and whatever it would inflate slowly or could not
/// hold. It never says why, since the host's reader then goes over the same data, and words any
/// error.
class Inflater {
 public:
  /// Less memory than this would not hold a usual block.
  static constexpr std::size_t kLeastMemory = std::size_t{4} << 20;

  /// An inflater takes all its memory at once, up to `memory` bytes, and then works on a stream of
  /// its own.
  Inflater(const Executor& executor, Source source, std::size_t memory);
  Inflater(const Inflater&) = delete;
  Inflater& operator=(const Inflater&) = delete;
  ~Inflater();

  /// Returns the next bytes on the device, which stay valid during one more call. Every member that
  /// ends in them has been checked. They are empty at the data's end, and absent if it declines.
  std::optional<ArrayView> next();

  /// Returns about how many of the source's bytes have been used.
  [[nodiscard]] std::int64_t progress() const {
    return std::min(source_.size, windows_ * window_bytes_);
  }

 private:
  struct TrueChunk {
    Bit start;
    Chunk found;
  };

  [[nodiscard]] Window window_at(std::int64_t index) const;
  void start_upload(std::int64_t index);
  void find_starts();
  bool count_window();
  std::optional<ArrayView> inflate_batch();
  void expand(const Tiles& tiles, std::uint8_t* text);
  bool check_members(ArrayView text, std::uint32_t ends);

  Executor executor_;
  Executor own_stream_;
  Source source_;
  std::int64_t window_bytes_;
  /// A window goes on for this many bytes after the next one's start, for the blocks that cross it.
  std::int64_t overlap_bytes_;
  std::int64_t batch_bytes_;

  std::array<Buffer<std::uint32_t>, 2> packed_;
  Buffer<Bit> candidates_;
  Array slots_;
  Buffer<Chunk> chunks_;
  Buffer<Placement> placements_;
  Buffer<Symbol> symbols_;
  Buffer<Symbol> history_;
  std::array<Buffer<std::uint8_t>, 2> texts_;
  Buffer<MemberEnd> member_ends_;
  /// The first word counts candidates or notes a failure, and the others are the members' CRCs.
  Array words_;
  Buffer<CrcTables> crc_tables_;

  std::int64_t windows_ = 0;
  std::int64_t batches_ = 0;
  ChunkInput input_{};
  Bit next_start_ = 0;
  bool has_reached_end_ = false;
  std::deque<TrueChunk> waiting_;
  std::uint32_t open_crc_ = kCrcFlip;
  std::int64_t open_length_ = 0;
  // The upload comes last, so that the copy ends before its buffer goes.
  std::future<void> upload_;
};

}  // namespace csrforge::inflate
