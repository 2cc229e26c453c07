// bzip2 on all cores. Each block starts with a 48-bit magic number, at any bit, and can be decoded
// alone. So the stream is cut at every magic number, and libbz2 decodes the blocks side by side.
// Compressed data can hold that number by chance. The decoder of such a block is still waiting for
// input at the cut, and is then fed the next segment, whose own result is dropped.
#include <bzlib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "bytes/decompressor.hpp"
#include "core/ring.hpp"

namespace csrforge {
namespace {

constexpr std::uint64_t kBlockMagic = 0x314159265359;
constexpr std::uint64_t kEndMagic = 0x177245385090;
constexpr int kMagicBits = 48;
constexpr int kCrcBits = 32;

// Segments are cut at this length even without a magic number, which bounds their memory.
constexpr std::size_t kSegmentBytes = std::size_t{1} << 20;
// A segment carries this many of the bytes after it, so that no field straddles two segments.
constexpr std::size_t kOverlapBytes = 16;
// A block gives 900 kB as a rule. Long runs can make that 46 MB, and the reader decodes the excess.
constexpr std::size_t kOutputBytes = std::size_t{4} << 20;
// A slot holds its segments, their shifted copy, the output, and libbz2's tables of 3.7 MB.
constexpr std::size_t kSlotBytes = std::size_t{11} << 20;

/// Returns up to 56 bits, most significant first. Those past the end are zeros.
std::uint64_t bits_at(std::string_view bytes, std::int64_t bit, int count) {
  std::uint64_t word = 0;
  if (std::cmp_less(bit / 8, bytes.size()))
    bytes.copy(reinterpret_cast<char*>(&word), sizeof word, bit / 8);
  return __builtin_bswap64(word) << (bit % 8) >> (64 - count);
}

/// Returns the first bit after `after` at which a magic number starts, in a byte before `limit`.
std::optional<std::int64_t> find_magic(std::string_view bytes, std::int64_t after,
                                       std::size_t limit) {
  // Wherever in a byte a magic number starts, it fills the next two, so those rule out most bytes.
  static constexpr auto kMayFollow = [] {
    std::array<bool, 1 << 16> table{};
    for (const std::uint64_t magic : {kBlockMagic, kEndMagic}) {
      for (int shift = 0; shift < 8; ++shift)
        table[__builtin_bswap16(static_cast<std::uint16_t>(magic >> (24 + shift)))] = true;
    }
    return table;
  }();
  limit = std::min(limit, bytes.size() - std::min<std::size_t>(bytes.size(), 5));
  for (std::size_t at = 0; at < limit; ++at) {
    std::uint16_t pair = 0;
    std::memcpy(&pair, bytes.data() + at + 1, sizeof pair);
    if (!kMayFollow[pair]) [[likely]]
      continue;
    for (auto bit = static_cast<std::int64_t>(8 * at); std::cmp_less(bit, 8 * (at + 1)); ++bit) {
      const std::uint64_t found = bits_at(bytes, bit, kMagicBits);
      if (bit > after && (found == kBlockMagic || found == kEndMagic)) return bit;
    }
  }
  return std::nullopt;
}

/// The bits from one cut to the next. Positions count bits from the start of the input.
struct Segment {
  std::int64_t begin = 0;
  std::int64_t end = 0;
  /// The input from the byte that holds `begin`, and on past `end` if the input does.
  std::string bytes;

  [[nodiscard]] std::int64_t origin() const { return begin / 8 * 8; }
  [[nodiscard]] std::int64_t known_end() const { return origin() + (8 * std::ssize(bytes)); }
  [[nodiscard]] std::uint64_t bits(std::int64_t at, int count) const {
    return bits_at(bytes, at - origin(), count);
  }
  [[nodiscard]] bool starts_with(std::uint64_t magic) const {
    return bits(begin, kMagicBits) == magic;
  }
  [[nodiscard]] std::uint32_t crc() const { return bits(begin + kMagicBits, kCrcBits); }
};

/// Decodes one block at a time, as if it were the first of a stream. libbz2 checks its CRC.
class BlockDecoder {
 public:
  BlockDecoder() = default;
  BlockDecoder(const BlockDecoder&) = delete;
  BlockDecoder& operator=(const BlockDecoder&) = delete;
  ~BlockDecoder() { BZ2_bzDecompressEnd(&stream_); }

  void start(const Segment& segment) {
    BZ2_bzDecompressEnd(&stream_);
    stream_ = {.bzalloc = allocate, .bzfree = [](void*, void*) {}, .opaque = this};
    if (BZ2_bzDecompressInit(&stream_, 0, 0) != BZ_OK) throw std::bad_alloc();
    is_damaged_ = false;
    input_ = "BZh9";
    fed_ = segment.begin;
    resume(segment);
  }

  /// Goes on with a block that has given no output, since it did not end in the last segment.
  void resume(const Segment& segment) {
    feed(segment, segment.end);
    output_left_ = {output_.get(), decode({output_.get(), kOutputBytes})};
  }

  [[nodiscard]] bool is_damaged() const { return is_damaged_; }
  [[nodiscard]] bool needs_input() const { return !is_damaged_ && stream_.total_out_lo32 == 0; }

  /// Returns 0 at the end of the block.
  std::size_t read(std::span<char> bytes) {
    if (output_left_.empty()) return decode(bytes);
    const std::size_t size = output_left_.copy(bytes.data(), bytes.size());
    output_left_.remove_prefix(size);
    return size;
  }

  /// Has libbz2 check that a magic number follows the block, which then ends where its segment
  /// does.
  void check_end(const Segment& segment) {
    feed(segment, fed_ + kMagicBits);
    char none = 0;
    decode({&none, 1});
  }

 private:
  /// libbz2 asks for the same two sizes for each block. Keeping them saves faulting in their pages.
  static void* allocate(void* self, int count, int size) noexcept {
    try {
      std::unique_ptr<char[]>& memory = static_cast<BlockDecoder*>(self)->memory_[count * size];
      if (!memory) memory = std::make_unique_for_overwrite<char[]>(count * size);
      return memory.get();
    } catch (const std::bad_alloc&) {
      return nullptr;
    }
  }

  /// Shifts the bits up to `end` into whole bytes, the last of which may reach past it.
  void feed(const Segment& segment, std::int64_t end) {
    const std::int64_t count = std::min(end + 7 - fed_, segment.known_end() - fed_) / 8;
    const auto* const from = reinterpret_cast<const unsigned char*>(segment.bytes.c_str()) +
                             ((fed_ - segment.origin()) / 8);
    const int shift = static_cast<int>(fed_ % 8);
    input_.resize(input_.size() + count);
    char* const to = input_.data() + input_.size() - count;
    for (std::int64_t at = 0; at < count; ++at)
      to[at] = static_cast<char>((from[at] << shift) | (from[at + 1] >> (8 - shift)));
    fed_ += 8 * count;
  }

  std::size_t decode(std::span<char> bytes) {
    if (is_damaged_) return 0;
    stream_.next_in = input_.data();
    stream_.avail_in = input_.size();
    stream_.next_out = bytes.data();
    stream_.avail_out = bytes.size();
    const int status = BZ2_bzDecompress(&stream_);
    if (status == BZ_MEM_ERROR) throw std::bad_alloc();
    is_damaged_ = status != BZ_OK;
    input_.erase(0, input_.size() - stream_.avail_in);
    return bytes.size() - stream_.avail_out;
  }

  std::map<int, std::unique_ptr<char[]>> memory_;
  bz_stream stream_{};
  std::string input_;
  /// The position of the next bit to feed.
  std::int64_t fed_ = 0;
  std::unique_ptr<char[]> output_ = std::make_unique_for_overwrite<char[]>(kOutputBytes);
  std::string_view output_left_;
  bool is_damaged_ = false;
};

class Bzip2Reader final : public Decompressor {
 public:
  explicit Bzip2Reader(CompressedStream stream)
      : Decompressor(std::move(stream), "bzip2 stream"),
        shape_(ring_within(allowance(), kSlotBytes)),
        slots_(shape_.slots),
        ring_(shape_, {[this](int slot, std::int64_t) { return claim(slots_[slot]); },
                       [this](int slot, std::int64_t) { fill(slots_[slot]); }}) {}

 private:
  /// Only the last segment of a slot can start with a block's magic number.
  struct Slot {
    std::vector<Segment> segments;
    std::unique_ptr<BlockDecoder> decoder;
  };

  std::optional<Segment> cut_segment() {
    while (compressed().held().size() < kSegmentBytes + kOverlapBytes && compressed().extend()) {
    }
    const std::string_view held = compressed().held();
    if (held.empty()) return std::nullopt;
    // A cut without a magic number stays clear of the bytes that have not been searched.
    const std::int64_t length =
        find_magic(held, cut_ % 8, kSegmentBytes)
            .value_or(8 * (held.size() > kSegmentBytes ? kSegmentBytes - 8 : held.size()));
    Segment segment{cut_, (cut_ / 8 * 8) + length,
                    std::string(held.substr(0, (length / 8) + kOverlapBytes))};
    compressed().skip(length / 8);
    cut_ = segment.end;
    return segment;
  }

  bool claim(Slot& slot) {
    // The ends and headers of streams ride along with a block, so that every slot has work.
    constexpr std::size_t kMostSegments = 2;
    slot.segments.clear();
    while (std::optional<Segment> segment = cut_segment()) {
      slot.segments.push_back(std::move(*segment));
      if (slot.segments.back().starts_with(kBlockMagic) || slot.segments.size() == kMostSegments)
        break;
    }
    return !slot.segments.empty();
  }

  static void fill(Slot& slot) {
    if (!slot.segments.back().starts_with(kBlockMagic)) return;
    if (!slot.decoder) slot.decoder = std::make_unique<BlockDecoder>();
    slot.decoder->start(slot.segments.back());
  }

  /// Moves to the next segment. Returns false at the end of the input.
  bool advance() {
    end_if_abandoned();
    if (slot_ == nullptr || next_segment_ == slot_->segments.size()) {
      const std::optional<int> slot = ring_.next();
      if (!slot) return false;
      slot_ = &slots_[*slot];
      next_segment_ = 0;
    }
    segment_ = std::move(slot_->segments[next_segment_++]);
    return true;
  }

  /// Passes the header of the stream at this bit, which starts a byte. Returns false if none is
  /// left.
  bool start_stream(std::int64_t at) {
    // Tape and block devices pad with zeros.
    for (;; at += 8) {
      while (at >= segment_.end) {
        if (!advance()) return false;
      }
      if (segment_.bits(at, 8) != 0) break;
    }
    const std::string header = segment_.bytes.substr((at - segment_.origin()) / 8, 4);
    if (!std::string_view("BZh").starts_with(header.substr(0, 3)))
      fail(at == 0 ? "has a damaged header" : "is followed by other data");
    if (header.size() == 4 && (header[3] < '1' || header[3] > '9')) fail("has a damaged header");
    while (segment_.begin < at + 32) {
      if (!advance()) fail("is damaged or truncated");
    }
    if (segment_.begin != at + 32) fail("is damaged");
    stream_crc_ = 0;
    return true;
  }

  /// Moves from the end of a block, or the start of the input, into the next block if there is one.
  bool start_block() {
    if (!decoder_) {
      if (!start_stream(0)) return false;
    } else {
      decoder_->check_end(segment_);
      if (decoder_->is_damaged()) fail("is damaged");
      if (!advance()) fail("is truncated");
    }
    while (!segment_.starts_with(kBlockMagic)) {
      const std::int64_t end = segment_.begin + kMagicBits + kCrcBits;
      if (end > segment_.known_end()) fail("is truncated");
      if (!segment_.starts_with(kEndMagic)) fail("is damaged");
      if (segment_.crc() != stream_crc_) fail("fails its checksum");
      if (!start_stream((end + 7) / 8 * 8)) return false;
    }
    stream_crc_ = std::rotl(stream_crc_, 1) ^ segment_.crc();
    std::swap(decoder_, slot_->decoder);
    while (decoder_->needs_input()) {
      if (!advance()) fail("is damaged or truncated");
      decoder_->resume(segment_);
    }
    return true;
  }

  std::size_t read_some(std::span<char> bytes) override {
    for (;;) {
      if (decoder_) {
        const std::size_t size = decoder_->read(bytes);
        if (decoder_->is_damaged()) fail("is damaged");
        if (size > 0) return size;
      }
      if (!start_block()) return 0;
    }
  }

  RingShape shape_;
  std::vector<Slot> slots_;
  /// The start of the next segment. Only the claims use it.
  std::int64_t cut_ = 0;

  Slot* slot_ = nullptr;
  std::size_t next_segment_ = 0;
  Segment segment_;
  std::unique_ptr<BlockDecoder> decoder_;
  std::uint32_t stream_crc_ = 0;
  // The ring comes last, so that its threads end before what they use goes.
  RingCursor ring_;
};

}  // namespace

std::unique_ptr<Decompressor> open_bzip2(CompressedStream stream) {
  return std::make_unique<Bzip2Reader>(std::move(stream));
}

}  // namespace csrforge
