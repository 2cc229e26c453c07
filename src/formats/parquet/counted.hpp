// Finding the values of a page, each of which follows its length, with a team of threads.
//
// Only the length before it says where a length stands, and one thread would take milliseconds to
// walk a page. So each member guesses the first length in its own segment, and walks from there. A
// member whose neighbour ended elsewhere walks again, until all agree with the first one.
#pragma once

#include "formats/parquet/encodings.hpp"
#include "primitives/teams.hpp"

namespace csrforge::parquet {

class CountedTeam {
 public:
  static constexpr int kMembers = 256;

  struct Shared {
    /// For each member, the place of its first length, and of the one after its last value.
    int starts[kMembers];
    int ends[kMembers];
    /// For each member the number of its values, and later the index of its first.
    int counts[kMembers];
    int total;
  };

  /// There are fewer than 2^31 bytes.
  CSRFORGE_HOST_DEVICE CountedTeam(Team<kMembers> team, Shared& shared, ByteSpan bytes)
      : team_(team),
        shared_(shared),
        bytes_(bytes),
        segment_(kLeastSegment + (bytes.size() / kMembers)) {}

  /// Calls `put(index, span)` for the first `count` values. Returns false if there are fewer.
  template <class Put>
  [[nodiscard]] CSRFORGE_HOST_DEVICE bool read(std::int64_t count, Put put) const {
    find_starts();
    team_.one([&] { number_values(); });
    if (shared_.total < count) return false;
    team_.each([&](int member) {
      std::int64_t index = shared_.counts[member];
      (void)walk(member, [&](ByteSpan value) {
        if (index < count) put(index++, value);
      });
    });
    return true;
  }

 private:
  /// Stands for a start that was not found, an end that damage hides, or a count still to be taken.
  static constexpr int kUnknown = -1;
  static constexpr std::int64_t kLeastSegment = 64;

  [[nodiscard]] CSRFORGE_HOST_DEVICE std::int64_t end_of(int member) const {
    const std::int64_t end = (member + 1) * segment_;
    return end < bytes_.size() ? end : bytes_.size();
  }

  /// Most values are short and hold no zeros, so three zeros show their length.
  [[nodiscard]] CSRFORGE_HOST_DEVICE int guess_start(int member) const {
    if (member * segment_ >= bytes_.size()) return static_cast<int>(bytes_.size());
    for (std::int64_t at = member * segment_; at < end_of(member); ++at) {
      if (static_cast<std::uint32_t>(word_at(bytes_.at + at)) <= UINT8_MAX)
        return static_cast<int>(at);
    }
    return kUnknown;
  }

  /// Visits the values whose lengths stand in the member's segment, and returns their end.
  template <class Visit>
  [[nodiscard]] CSRFORGE_HOST_DEVICE int walk(int member, Visit visit) const {
    if (shared_.starts[member] == kUnknown) return kUnknown;
    ByteSpan rest{bytes_.at + shared_.starts[member], bytes_.end};
    for (ByteSpan value; rest.at < bytes_.at + end_of(member); visit(value)) {
      if (!take_counted(rest, value)) return kUnknown;
    }
    return static_cast<int>(rest.at - bytes_.at);
  }

  /// Each round settles at least one more member, and the first nearly always settles all.
  CSRFORGE_HOST_DEVICE void find_starts() const {
    const auto start_at = [&](int member, int start) {
      shared_.starts[member] = start;
      shared_.counts[member] = kUnknown;
    };
    const auto count_values = [&](int member) {
      if (shared_.counts[member] != kUnknown) return;
      int count = 0;
      shared_.ends[member] = walk(member, [&](ByteSpan /*value*/) { ++count; });
      shared_.counts[member] = count;
    };
    const auto follow_neighbour = [&](int member) {
      const int start = member > 0 ? shared_.ends[member - 1] : kUnknown;
      if (start == kUnknown || start == shared_.starts[member]) return false;
      start_at(member, start);
      return true;
    };
    team_.each([&](int member) { start_at(member, member > 0 ? guess_start(member) : 0); });
    do {
      team_.each(count_values);
    } while (team_.any(follow_neighbour));
  }

  /// What members found behind damage is only a guess, and does not count.
  CSRFORGE_HOST_DEVICE void number_values() const {
    int total = 0;
    bool is_reached = true;
    for (int member = 0; member < kMembers; ++member) {
      const int count = is_reached ? shared_.counts[member] : 0;
      shared_.counts[member] = total;
      total += count;
      is_reached &= shared_.ends[member] != kUnknown;
    }
    shared_.total = total;
  }

  Team<kMembers> team_;
  Shared& shared_;
  ByteSpan bytes_;
  std::int64_t segment_;
};

}  // namespace csrforge::parquet
