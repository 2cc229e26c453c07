// Undoing Snappy with a team of threads, a window at a time.
//
// A stream is a chain of tags, each of which brings literal bytes or copies earlier ones. Each
// member works out, for every byte of its own segment of the window, where a chain that entered
// there would leave. One member then links the segments, and all run their true tags side by side.
// A copy from the same window is first a reference, and references are followed at the end.
#pragma once

#include "formats/parquet/encodings.hpp"
#include "primitives/teams.hpp"

namespace csrforge::parquet {

class SnappyTeam {
 public:
  static constexpr int kMembers = 256;
  static constexpr int kSegmentBytes = 16;
  static constexpr int kWindowBytes = kMembers * kSegmentBytes;
  static constexpr int kCells = 8192;

  /// Where a chain leaves a segment, and the bytes that its tags there give.
  struct Exit {
    std::uint16_t place;
    std::uint16_t bytes;
  };

  struct Shared {
    union {
      Exit exits[kWindowBytes];
      /// A byte of the output, or kReference plus the earlier cell that it repeats.
      std::uint16_t cells[kCells];
    };
    /// For each segment its first true tag, or kUnreached, and the first cell of that.
    Exit entries[kMembers];
    Exit end;
  };

  CSRFORGE_HOST_DEVICE SnappyTeam(Team<kMembers> team, Shared& shared)
      : team_(team), shared_(shared) {}

  CSRFORGE_HOST_DEVICE void copy(const std::uint8_t* from, std::int64_t size,
                                 std::uint8_t* into) const {
    team_.each([&](int member) {
      Member<kMembers>{member}.share(size, [&](std::int64_t at) { into[at] = from[at]; });
    });
  }

  /// Fills `size` bytes, or returns false if the stream is damaged. The stream has the slack.
  CSRFORGE_HOST_DEVICE bool undo(ByteSpan stream, std::uint8_t* plain, std::int64_t size) {
    std::uint64_t stated = 0;
    if (!take_varint(stream, stated) || stated != static_cast<std::uint64_t>(size)) return false;
    for (done_ = 0; stream.size() > 0;) {
      window_ = stream.at;
      left_ = static_cast<int>(stream.size());
      if (const Tag first = tag_at(0); first.stops) {
        if (!first.is_literal || first.bytes > size - done_ || first.head + first.bytes > left_)
          return false;
        copy(window_ + first.head, first.bytes, plain + done_);
        stream.at += first.head + first.bytes;
        done_ += first.bytes;
        continue;
      }
      team_.each([&](int member) { find_exits(member); });
      team_.one([&] { link_segments(); });
      const Exit end = shared_.end;
      if (end.bytes > size - done_ ||
          team_.any([&](int member) { return !run_tags(member, plain); }))
        return false;
      team_.each([&](int member) { resolve(member, end.bytes, plain + done_); });
      stream.at += end.place;
      done_ += end.bytes;
    }
    return done_ == size;
  }

 private:
  static constexpr int kReference = 256;
  static constexpr std::uint16_t kUnreached = 0xffff;
  // The whole team copies a longer literal.
  static constexpr int kLongestLiteral = 1024;

  struct Tag {
    /// The bytes of the tag itself, and those that it gives.
    int head = 1;
    std::int64_t bytes = 0;
    std::uint32_t distance = 0;
    bool is_literal = false;
    /// The tag is a long literal, or runs past the stream. A window ends before it.
    bool stops = false;

    [[nodiscard]] CSRFORGE_HOST_DEVICE int stored() const {
      return head + (is_literal ? static_cast<int>(bytes) : 0);
    }
  };

  [[nodiscard]] CSRFORGE_HOST_DEVICE Tag tag_at(int place) const {
    const std::uint64_t word = word_at(window_ + place);
    const auto kind = static_cast<int>(word & 3);
    const auto upper = static_cast<int>((word & 0xff) >> 2);
    const auto rest = static_cast<std::uint32_t>(word >> 8);
    Tag tag{.bytes = upper + 1, .is_literal = kind == 0};
    if (kind == 0 && upper >= 60) {
      tag.head = upper - 58;
      tag.bytes = std::int64_t{rest & low_mask<std::uint32_t>(8 * (upper - 59))} + 1;
    } else if (kind == 1) {
      tag = {2, 4 + (upper & 7), (static_cast<std::uint32_t>(upper >> 3) << 8) | (rest & 0xff)};
    } else if (kind != 0) {
      tag.head = (2 * kind) - 1;
      tag.distance = kind == 2 ? rest & 0xffff : rest;
    }
    tag.stops = tag.bytes > kLongestLiteral || tag.stored() > left_ - place;
    return tag;
  }

  /// Neighbouring members use neighbouring words, which lie in different banks.
  [[nodiscard]] CSRFORGE_HOST_DEVICE Exit& exit_of(int place) const {
    const auto at = static_cast<unsigned>(place);
    return shared_.exits[(at % kSegmentBytes * kMembers) + (at / kSegmentBytes)];
  }

  CSRFORGE_HOST_DEVICE void find_exits(int member) const {
    const int end = (member + 1) * kSegmentBytes;
    shared_.entries[member].place = kUnreached;
    for (int place = end - 1; place >= end - kSegmentBytes; --place) {
      Exit exit{static_cast<std::uint16_t>(place), 0};
      if (const Tag tag = place < left_ ? tag_at(place) : Tag{.stops = true}; !tag.stops) {
        const int next = place + tag.stored();
        exit = next < end ? exit_of(next) : Exit{static_cast<std::uint16_t>(next), 0};
        exit.bytes += tag.bytes;
      }
      exit_of(place) = exit;
    }
  }

  CSRFORGE_HOST_DEVICE void link_segments() const {
    int place = 0;
    int bytes = 0;
    while (place < kWindowBytes) {
      const Exit exit = exit_of(place);
      if (exit.bytes == 0 || bytes + exit.bytes > kCells) break;
      shared_.entries[place / kSegmentBytes] = {static_cast<std::uint16_t>(place),
                                                static_cast<std::uint16_t>(bytes)};
      place = exit.place;
      bytes += exit.bytes;
    }
    shared_.end = {static_cast<std::uint16_t>(place), static_cast<std::uint16_t>(bytes)};
  }

  CSRFORGE_HOST_DEVICE bool run_tags(int member, const std::uint8_t* plain) const {
    const int end = (member + 1) * kSegmentBytes;
    int cell = shared_.entries[member].bytes;
    for (int place = shared_.entries[member].place; place < end && place < shared_.end.place;) {
      const Tag tag = tag_at(place);
      if (!tag.is_literal && (tag.distance == 0 || tag.distance > done_ + cell)) return false;
      // Cells count from the window's first, so the bytes of earlier windows lie below 0.
      const int first = tag.is_literal ? place + tag.head : cell - static_cast<int>(tag.distance);
      const std::uint8_t* const known = tag.is_literal ? window_ : plain + done_;
      for (int from = first; from < first + static_cast<int>(tag.bytes); ++from)
        shared_.cells[cell++] = tag.is_literal || from < 0 ? known[from] : kReference + from;
      place += tag.stored();
    }
    return true;
  }

  /// Members read cells that others are changing. That is safe, since each value that a cell ever
  /// holds leads to its byte, and it halves the chains as they are followed.
  CSRFORGE_HOST_DEVICE void resolve(int member, int count, std::uint8_t* into) const {
    volatile std::uint16_t* const cells = shared_.cells;
    for (int cell = member; cell < count; cell += kMembers) {
      std::uint16_t value = cells[cell];
      while (value >= kReference) {
        value = cells[value - kReference];
        cells[cell] = value;
      }
      into[cell] = static_cast<std::uint8_t>(value);
    }
  }

  Team<kMembers> team_;
  Shared& shared_;
  const std::uint8_t* window_ = nullptr;
  /// The stream's bytes from the window on, and the plain ones before it.
  int left_ = 0;
  std::int64_t done_ = 0;
};

}  // namespace csrforge::parquet
