// Mirroring and dropping loops, in one pass: each edge becomes none, itself, or itself and its
// reverse. A reverse stands right behind its original, so ties keep the order of the input in both
// directions.
#pragma once

#include <cstdint>

#include "core/element_types.hpp"
#include "graph/edge_table.hpp"

namespace csrforge {

inline const ColumnKey kIsReverse{Role::scratch, "reverse"};
/// Where built graphs are joined with other edges, an int32 of the bits below for each edge.
inline const ColumnKey kOrigin{Role::scratch, "origin"};
/// The edge has passed the tests that its graph was built with.
inline constexpr int kIsTested = 1;
/// The edge gets no reverse, and stands for no reverse of another.
inline constexpr int kIsSettled = 2;

/// Returns the values of kOrigin, or null if there is no such column.
inline const std::int32_t* origins_of(const EdgeTable& edges) {
  return column_values(edges.columns, kOrigin).value_or(Array{}).as<std::int32_t>().data();
}

struct MirrorOptions {
  bool adds_reverses = false;
  /// The column kIsReverse tells the reverses from the edges that were given.
  bool marks_reverses = false;

  bool drops_loops = false;

  [[nodiscard]] bool changes_edges() const { return adds_reverses || drops_loops; }
};

struct Mirrored {
  EdgeTable edges;
  std::int64_t loops_dropped = 0;
};

/// Both ends of `edges` have one type. A column's values are copied to the reverse unless the
/// schema says otherwise. May return with work queued.
Mirrored mirror(const Executor& executor, EdgeTable edges, const MirrorOptions& options,
                const Schema& schema);

struct CountCopies {
  MirrorOptions options;
  const std::int32_t* origins;
  IntegerReader sources;
  IntegerReader destinations;
  IntegerWriter copies;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t edge) const {
    const int of_loop = options.drops_loops ? 0 : 1;
    const bool is_mirrored =
        options.adds_reverses && (origins == nullptr || (origins[edge] & kIsSettled) == 0);
    copies.set(edge, sources[edge] == destinations[edge] ? of_loop : 1 + int{is_mirrored});
  }
};

struct MirrorEnds {
  IntegerReader places;
  IntegerReader sources;
  IntegerReader destinations;
  IntegerWriter new_sources;
  IntegerWriter new_destinations;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t edge) const {
    const std::int64_t first = places[edge];
    for (std::int64_t place = first, end = places[edge + 1]; place < end; ++place) {
      new_sources.set(place, place > first ? destinations[edge] : sources[edge]);
      new_destinations.set(place, place > first ? sources[edge] : destinations[edge]);
    }
  }
};

struct MirrorValues {
  IntegerReader places;
  ValueArray values;
  ValueArray new_values;
  /// The reverse gets the value with these sign bits flipped, or the negative of an integer.
  ValueBits flipped;
  bool negates_integer;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t edge) const {
    const std::int64_t first = places[edge];
    const std::int64_t copies = places[edge + 1] - first;
    const ValueBits value = values[edge];
    if (copies > 0) new_values.set(first, value);
    if (copies > 1)
      new_values.set(first + 1, {negates_integer ? 0 - value.low : value.low ^ flipped.low,
                                 value.high ^ flipped.high});
  }
};

}  // namespace csrforge
