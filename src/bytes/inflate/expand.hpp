// From symbols to bytes. The output is divided into tiles, and each is expanded as if the history
// before it were unknown, leaving markers for those bytes (Kerbiriou and Chikhi's pugz, 2019). In
// an edge list the markers never die out, so the tiles' tails are composed, in groups and then
// group by group.
#pragma once

#include <algorithm>
#include <cstdint>

#include "bytes/inflate/symbols.hpp"
#include "primitives/teams.hpp"

namespace csrforge::inflate {

/// A batch's symbols. The kHistory symbols before the first are literals, of the bytes before the
/// batch.
struct Tiles {
  Symbol* symbols;
  int size;
  /// A tile has 2^tile_bits symbols, and at least kHistory. A group has 2^group_bits.
  int tile_bits;
  int group_bits;

  /// Replaces a marker by what stands at its place in the history before `start`.
  [[nodiscard]] CSRFORGE_HOST_DEVICE Symbol follow(Symbol symbol, int start) const {
    return symbol >= kLiteral ? symbol : symbols[start - kHistory + symbol];
  }
};

/// Turns a tile's distances into literals and markers, a step at a time. References inside a step
/// are resolved by pointer jumping, so that even a run takes only a few rounds.
struct ExpandTiles {
  static constexpr int kMembers = 512;
  static constexpr int kEach = 4;
  static constexpr int kStep = kMembers * kEach;
  /// A symbol from this value up points at a place in the same step.
  static constexpr Symbol kPointer = 0xc000;

  struct Shared {
    Symbol cells[2][kStep];
  };

  Tiles tiles;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t tile, Team<kMembers> team,
                                       Shared& shared) const {
    const int begin = static_cast<int>(tile) << tiles.tile_bits;
    const int end = std::min(tiles.size, begin + (1 << tiles.tile_bits));
    for (int step = begin; step < end; step += kStep) {
      int side = 0;
      for (bool points = team.any(
               [&](int member) { return load(member, begin, step, end, shared.cells[0]); });
           points; side = 1 - side)
        points = team.any(
            [&](int member) { return jump(member, shared.cells[side], shared.cells[1 - side]); });
      team.each([&](int member) {
        for (int item = 0; item < kEach; ++item) {
          if (const int cell = member + (item * kMembers); step + cell < end)
            tiles.symbols[step + cell] = shared.cells[side][cell];
        }
      });
    }
  }

 private:
  /// `load` and `jump` say whether they left any pointer.
  CSRFORGE_HOST_DEVICE bool load(int member, int begin, int step, int end, Symbol* cells) const {
    // Each loop asks for all its symbols before any is used, so that their loads overlap.
    Symbol symbols[kEach];
    for (int item = 0; item < kEach; ++item) {
      const int at = step + member + (item * kMembers);
      symbols[item] = at < end ? tiles.symbols[at] : kLiteral;
    }
    for (int item = 0; item < kEach; ++item) {
      const int source = step + member + (item * kMembers) - 1 - symbols[item];
      const bool is_match = symbols[item] < kLiteral;
      if (is_match)
        symbols[item] = source < begin ? source - begin + kHistory : kPointer + (source - step);
      if (is_match && source >= begin && source < step) symbols[item] = tiles.symbols[source];
    }
    bool points = false;
    for (int item = 0; item < kEach; ++item) {
      cells[member + (item * kMembers)] = symbols[item];
      points |= symbols[item] >= kPointer;
    }
    return points;
  }

  CSRFORGE_HOST_DEVICE static bool jump(int member, const Symbol* __restrict__ from,
                                        Symbol* __restrict__ into) {
    bool points = false;
    for (int item = 0; item < kEach; ++item) {
      Symbol symbol = from[member + (item * kMembers)];
      if (symbol >= kPointer) symbol = from[symbol - kPointer];
      into[member + (item * kMembers)] = symbol;
      points |= symbol >= kPointer;
    }
    return points;
  }
};

/// Takes the whole spans in each stretch in turn, and rewrites the markers in each span's last
/// kHistory symbols so that they refer to the history before the stretch.
struct ComposeTails {
  static constexpr int kMembers = 1024;
  static constexpr int kEach = kHistory / kMembers;

  struct Shared {};

  Tiles tiles;
  int span;
  std::int64_t stretch;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t index, Team<kMembers> team,
                                       Shared& /*shared*/) const {
    const std::int64_t end = std::min<std::int64_t>(tiles.size, (index + 1) * stretch);
    // The first span's markers refer to that history already.
    for (std::int64_t begin = (index * stretch) + span; begin + span <= end; begin += span) {
      team.each([&](int member) {
        Symbol* const tail = tiles.symbols + begin + span - kHistory + member;
        Symbol symbols[kEach];
        for (int item = 0; item < kEach; ++item) symbols[item] = tail[item * kMembers];
        for (Symbol& symbol : symbols) symbol = tiles.follow(symbol, static_cast<int>(begin));
        for (int item = 0; item < kEach; ++item) tail[item * kMembers] = symbols[item];
      });
    }
  }
};

/// Writes kEach bytes, once the tails of the tiles and of the groups have been composed.
struct ResolveMarkers {
  static constexpr int kEach = 8;

  struct alignas(kEach * sizeof(Symbol)) [[gnu::may_alias]] Symbols {
    Symbol items[kEach];
  };
  using Bytes [[gnu::may_alias]] = std::uint64_t;

  Tiles tiles;
  /// Both this and the symbols have room up to a multiple of kEach.
  std::uint8_t* text;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t index) const {
    const int first = static_cast<int>(index) * kEach;
    const int tile = first >> tiles.tile_bits << tiles.tile_bits;
    const int group = first >> tiles.group_bits << tiles.group_bits;
    const auto is_in_tail = [&](int start, int bits) {
      return first >= start + (1 << bits) - kHistory && start + (1 << bits) <= tiles.size;
    };
    // A marker leads to the tail of the tile before, then of the group before, then to the batch's
    // history.
    const bool is_of_batch = group == 0 || is_in_tail(group, tiles.group_bits);
    const bool is_of_group = tile == group || is_in_tail(tile, tiles.tile_bits);
    Symbols symbols = *reinterpret_cast<const Symbols*>(tiles.symbols + first);
    if (!is_of_group) {
      for (Symbol& symbol : symbols.items) symbol = tiles.follow(symbol, tile);
    }
    if (!is_of_batch) {
      for (Symbol& symbol : symbols.items) symbol = tiles.follow(symbol, group);
    }
    std::uint64_t bytes = 0;
    for (int item = 0; item < kEach; ++item)
      bytes |= std::uint64_t{tiles.follow(symbols.items[item], 0) & 0xffU} << (8 * item);
    *reinterpret_cast<Bytes*>(text + first) = bytes;
  }
};

/// Writes the history that the next batch starts with.
struct KeepHistory {
  Tiles tiles;
  const std::uint8_t* text;
  Symbol* history;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t index) const {
    const std::int64_t at = tiles.size - kHistory + index;
    history[index] = at < 0 ? tiles.symbols[at] : kLiteral | text[at];
  }
};

}  // namespace csrforge::inflate
