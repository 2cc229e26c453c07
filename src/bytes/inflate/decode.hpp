// Decoding a chunk, which is the blocks from one likely start up to the next that the data really
// reaches. One pass counts each chunk's bytes, and a second pass over the true chunks writes
// symbols.
//
// A team shares each Huffman block. Every member guesses that a token starts some way before its
// own segment of the bits, since a decoder that starts at a wrong bit soon falls into step
// (Weissenberger and Schmidt, 2018). The segments are then checked end to start, and any wrong one
// is done again.
#pragma once

#include <algorithm>
#include <cstdint>

#include "bytes/inflate/find_blocks.hpp"
#include "bytes/inflate/members.hpp"
#include "bytes/inflate/tokens.hpp"
#include "primitives/teams.hpp"

namespace csrforge::inflate {

/// What a team has found in its chunk so far, and in the end.
struct Chunk {
  enum class State : std::uint8_t {
    between_blocks,
    in_stored_block,
    in_huffman_block,
    complete,
    ends_the_data,
    declined
  };

  Bit end;
  State state;
  std::uint32_t members_ended;
  std::int64_t bytes;
  /// The chunk's bytes before its last member, if a member ends in it.
  std::int64_t last_member_start;
};

/// Where a true chunk's results go in its batch.
struct Placement {
  Bit start;
  std::uint32_t first_byte;
  std::uint32_t first_member_end;
  /// The member that is open at the chunk's start began at this byte, perhaps before the batch.
  std::int64_t member_start;
};

struct ChunkInput {
  Window window;
  Starts starts;
  /// Whether a member's header stands at bit 0, in place of a block.
  bool opens_with_header;
};

/// The counting pass has no output.
struct ChunkOutput {
  Placement place{};
  Symbol* symbols = nullptr;
  MemberEnd* member_ends = nullptr;
  /// A flag that is raised if a match reaches back past its member's start.
  std::uint64_t* failed = nullptr;
};

template <bool Writes>
class ChunkDecoder {
 public:
  static constexpr int kMembers = 128;

  struct Segment {
    Bit entry;
    Bit exit;
    std::uint32_t bytes;
    /// The length of the token that stopped it early; positive if none did.
    std::int16_t last_length;
    bool is_stale;
  };

  struct Shared {
    Chunk chunk;
    BlockCodes codes;
    bool is_final_block;
    Bit start;
    int steps;
    /// A stored block has this many bytes. In a Huffman block, a segment has this many bits.
    std::uint32_t size;
    Segment segments[kMembers];
    /// The first `checked` segments follow one another, and each starts at its offset.
    int checked;
    bool is_round_over;
    std::uint32_t offsets[kMembers + 1];
  };

  CSRFORGE_HOST_DEVICE ChunkDecoder(const ChunkInput& input, const ChunkOutput& output,
                                    Team<kMembers> team, Shared& shared)
      : input_(input), output_(output), team_(team), shared_(shared) {}

  CSRFORGE_HOST_DEVICE void decode(Bit start) const {
    team_.one([&] {
      shared_.chunk = {start, State::between_blocks, 0, 0, 0};
      shared_.start = start;
      shared_.steps = 0;
      if (start == 0 && input_.opens_with_header) open_member(0);
      if (chunk().state == State::between_blocks) open_block();
    });
    while (chunk().state == State::in_stored_block || chunk().state == State::in_huffman_block) {
      if (chunk().state == State::in_stored_block) {
        copy_stored_block();
      } else {
        decode_huffman_block();
      }
      team_.one([&] {
        if (chunk().state != State::declined) close_block();
        if (chunk().state == State::between_blocks) open_block();
      });
    }
  }

 private:
  using State = Chunk::State;

  // A chunk that is longer, or takes more blocks and rounds, would be faster on the host.
  static constexpr Bit kLongestChunk = 8 * (Bit{4} << 20);
  static constexpr int kMostSteps = 1024;
  // A segment is much longer than a token, and a round takes in a usual block.
  static constexpr Bit kShortestSegment = 512;
  static constexpr Bit kLongestSegment = 4096;
  // A guess falls into step within this many bits, all but once in thousands of times.
  static constexpr Bit kRunUp = 1024;

  [[nodiscard]] CSRFORGE_HOST_DEVICE Chunk& chunk() const { return shared_.chunk; }
  CSRFORGE_HOST_DEVICE void decline() const { chunk().state = State::declined; }

  [[nodiscard]] CSRFORGE_HOST_DEVICE bool is_too_slow() const {
    return shared_.steps > kMostSteps || chunk().end - shared_.start > kLongestChunk;
  }

  CSRFORGE_HOST_DEVICE void open_member(std::uint32_t at) const {
    chunk().end = 8 * pass_member_header(input_.window, at);
    if (chunk().end == 0) decline();
  }

  CSRFORGE_HOST_DEVICE void open_block() const {
    const Window& window = input_.window;
    ++shared_.steps;
    if (is_too_slow() || chunk().end >= window.end) return decline();
    BitReader bits(window, chunk().end);
    shared_.is_final_block = bits.take(1) != 0;
    const int type = bits.take(2);
    if (type == 0) {
      const std::uint32_t at = (bits.position() + 7) / 8;
      shared_.size = window.number(at, 2);
      chunk().end = 8 * (at + 4);
      chunk().state = State::in_stored_block;
      if ((shared_.size ^ window.number(at + 2, 2)) != 0xffff ||
          chunk().end + (8 * shared_.size) > window.end)
        decline();
      return;
    }
    if (type == 1) {
      shared_.codes.assign_fixed();
    } else {
      const auto keep = [&](int index, int length) { shared_.codes.lengths[index] = length; };
      const AlphabetSizes sizes = type == 2 ? read_code_lengths(bits, keep) : AlphabetSizes{};
      if (sizes.literals == 0 || bits.position() >= window.end) return decline();
      shared_.codes.assign(sizes);
    }
    chunk().end = bits.position();
    chunk().state = State::in_huffman_block;
    shared_.size = segment_bits();
  }

  /// The block most likely ends at the next start, so the members share the bits up to there.
  [[nodiscard]] CSRFORGE_HOST_DEVICE Bit segment_bits() const {
    const Bit at = chunk().end;
    Bit end = std::min(input_.window.end, at + (kMembers * kLongestSegment));
    for (std::uint32_t slot = at / Starts::kStretch;
         slot < input_.starts.count && slot * Starts::kStretch < end; ++slot) {
      if (const Bit start = input_.starts[slot]; start > at) end = std::min(end, start);
    }
    return std::max(Bit{kShortestSegment}, (end - at + kMembers - 1) / kMembers);
  }

  CSRFORGE_HOST_DEVICE void close_block() const {
    if (chunk().state == State::in_stored_block) {
      chunk().end += 8 * shared_.size;
      chunk().bytes += shared_.size;
    }
    chunk().state = State::between_blocks;
    if (shared_.is_final_block) close_member();
    const Bit at = chunk().end;
    if (chunk().state == State::between_blocks &&
        (at >= input_.window.handover || input_.starts.has(at)))
      chunk().state = State::complete;
  }

  CSRFORGE_HOST_DEVICE void close_member() const {
    const Window& window = input_.window;
    const std::uint32_t end = window.end / 8;
    std::uint32_t at = (chunk().end + 7) / 8;
    if constexpr (Writes) {
      output_.member_ends[output_.place.first_member_end + chunk().members_ended] = {
          output_.place.first_byte + static_cast<std::uint32_t>(chunk().bytes),
          window.number(at, 4), window.number(at + 4, 4)};
    }
    ++chunk().members_ended;
    chunk().last_member_start = chunk().bytes;
    if (window.is_gzip) {
      // Tape and block devices pad with zeros.
      for (at += kTrailerBytes; at < end && window.byte(at) == 0;) ++at;
      if (at < end) return open_member(at);
    }
    chunk().state = at == end && window.is_last ? State::ends_the_data : State::declined;
  }

  CSRFORGE_HOST_DEVICE void copy_stored_block() const {
    if constexpr (Writes) {
      team_.each([&](int member) {
        Symbol* const symbols = output_.symbols + output_.place.first_byte + chunk().bytes;
        for (std::uint32_t at = member; at < shared_.size; at += kMembers)
          symbols[at] = kLiteral | input_.window.byte((chunk().end / 8) + at);
      });
    }
  }

  CSRFORGE_HOST_DEVICE void decode_huffman_block() const {
    team_.each([&](int member) {
      shared_.codes.literals.fill_table(member, kMembers);
      shared_.codes.distances.fill_table(member, kMembers);
    });
    while (chunk().state == State::in_huffman_block) {
      team_.each([&](int member) { measure_segment(member, guess_entry(member)); });
      for (team_.one([&] { check_segments(0); }); !shared_.is_round_over;
           team_.one([&] { check_segments(shared_.checked); })) {
        team_.each([&](int member) {
          if (shared_.segments[member].is_stale)
            measure_segment(member, shared_.segments[member].entry);
        });
      }
      if constexpr (Writes) team_.each([&](int member) { write_segment(member); });
      team_.one([&] { close_round(); });
    }
  }

  [[nodiscard]] CSRFORGE_HOST_DEVICE Bit segment_start(int member) const {
    return std::min(input_.window.end, chunk().end + (member * shared_.size));
  }

  /// Returns where the segment's first token seems to start.
  [[nodiscard]] CSRFORGE_HOST_DEVICE Bit guess_entry(int member) const {
    const Bit start = segment_start(member);
    BitReader bits(input_.window, start - std::min(Bit{kRunUp}, start - chunk().end));
    while (bits.position() < start) shared_.codes.next(bits);
    return bits.position();
  }

  CSRFORGE_HOST_DEVICE void measure_segment(int member, Bit entry) const {
    const Bit end = segment_start(member + 1);
    BitReader bits(input_.window, entry);
    std::uint32_t bytes = 0;
    int length = entry < input_.window.end ? 1 : Token::kInvalid;
    while (length > 0 && bits.position() < end) {
      length = shared_.codes.next(bits).length;
      bytes += std::max(length, 0);
    }
    if (bits.position() > input_.window.end) length = Token::kInvalid;
    shared_.segments[member] = {entry, bits.position(), bytes, static_cast<std::int16_t>(length),
                                false};
  }

  /// Follows the segments from `first` for as long as each starts where the one before it ends. The
  /// first segment of a round is always right.
  CSRFORGE_HOST_DEVICE void check_segments(int first) const {
    Segment* const segments = shared_.segments;
    int member = first;
    bool has_stopped = false;
    std::uint32_t offset = first > 0 ? shared_.offsets[first] : 0;
    for (shared_.offsets[0] = 0; member < kMembers && !has_stopped; ++member) {
      if (member > 0 && segments[member].entry != segments[member - 1].exit) break;
      shared_.offsets[member + 1] = offset += segments[member].bytes;
      has_stopped = segments[member].last_length <= 0;
    }
    shared_.checked = member;
    shared_.is_round_over = ++shared_.steps > kMostSteps || has_stopped || member == kMembers;
    if (shared_.is_round_over) return;
    // Later segments that do not follow on are tried again too, since most will then be right.
    for (; member < kMembers; ++member) {
      const Segment& before = segments[member - 1];
      segments[member].is_stale = before.last_length > 0 && segments[member].entry != before.exit;
      if (segments[member].is_stale) segments[member].entry = before.exit;
    }
  }

  CSRFORGE_HOST_DEVICE void write_segment(int member) const {
    if (member >= shared_.checked) return;
    const Placement& place = output_.place;
    const auto first =
        static_cast<std::uint32_t>(place.first_byte + chunk().bytes + shared_.offsets[member]);
    const std::int64_t member_start = chunk().members_ended > 0
                                          ? place.first_byte + chunk().last_member_start
                                          : place.member_start;
    // Only a match in a member's first bytes can reach back too far.
    const auto history =
        static_cast<std::uint32_t>(std::min<std::int64_t>(first - member_start, int{kHistory}));
    BitReader bits(input_.window, shared_.segments[member].entry);
    SymbolWriter writer(output_.symbols, first);
    bool is_sound = true;
    for (const std::uint32_t end = first + shared_.segments[member].bytes;
         writer.position() < end;) {
      const Token token = shared_.codes.next(bits);
      is_sound &= token.symbol >= kLiteral || token.symbol < history + (writer.position() - first);
      writer.append(token.symbol, token.length);
    }
    writer.finish();
    if (!is_sound) raise_to(output_.failed, 1);
  }

  CSRFORGE_HOST_DEVICE void close_round() const {
    const Segment& last = shared_.segments[shared_.checked - 1];
    chunk().end = last.exit;
    chunk().bytes += shared_.offsets[shared_.checked];
    if (last.last_length == Token::kEnd) chunk().state = State::between_blocks;
    if (last.last_length == Token::kInvalid || is_too_slow()) decline();
    if (chunk().state == State::in_huffman_block) shared_.size = segment_bits();
  }

  const ChunkInput& input_;
  const ChunkOutput& output_;
  Team<kMembers> team_;
  Shared& shared_;
};

/// Decodes from the start in each slot, true or false, and writes nothing but what it found.
struct CountChunks {
  using Decoder = ChunkDecoder<false>;
  using Shared = Decoder::Shared;
  static constexpr int kMembers = Decoder::kMembers;

  ChunkInput input;
  Chunk* chunks;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t slot, Team<kMembers> team,
                                       Shared& shared) const {
    const Bit start = input.starts[slot];
    if (start != Starts::kNone) Decoder(input, {}, team, shared).decode(start);
    team.one([&] {
      chunks[slot] = start != Starts::kNone ? shared.chunk : Chunk{.state = Chunk::State::declined};
    });
  }
};

/// Decodes the chunks that were counted in the same way again, so it writes just what they counted.
struct WriteChunks {
  using Decoder = ChunkDecoder<true>;
  using Shared = Decoder::Shared;
  static constexpr int kMembers = Decoder::kMembers;

  ChunkInput input;
  const Placement* placements;
  ChunkOutput output;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t index, Team<kMembers> team,
                                       Shared& shared) const {
    ChunkOutput own = output;
    own.place = placements[index];
    Decoder(input, own, team, shared).decode(own.place.start);
  }
};

}  // namespace csrforge::inflate
