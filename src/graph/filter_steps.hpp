// The steps that decide which edges stay. steps.cu instantiates them for the GPU.
#pragma once

#include <cstdint>

#include "graph/order_keys.hpp"
#include "table/columns.hpp"

namespace csrforge {

/// The keys from `low` to `high`, or with `is_negated` all the others. `missing` is never among
/// them.
struct KeyRange {
  std::int64_t low = INT64_MIN;
  std::int64_t high = INT64_MAX;
  bool is_negated = false;
  bool has_missing = false;
  std::int64_t missing = 0;

  [[nodiscard]] CSRFORGE_HOST_DEVICE bool holds(std::int64_t key) const {
    return (key >= low && key <= high) != is_negated && (!has_missing || key != missing);
  }
};

struct FlagPassingEdges {
  OrderKeys keys;
  KeyRange range;
  /// The first test sets every flag, and later ones only clear some.
  bool is_first;
  /// If set, an edge passes in any case where this has an odd value.
  const std::int32_t* spared;
  IntegerWriter flags;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t edge) const {
    const bool passes = range.holds(keys[edge]) || (spared != nullptr && spared[edge] % 2 != 0);
    if (is_first || !passes) flags.set(edge, passes ? 1 : 0);
  }
};

struct FlagLoops {
  IntegerReader sources;
  IntegerReader destinations;
  IntegerWriter flags;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t edge) const {
    flags.set(edge, sources[edge] == destinations[edge] ? 1 : 0);
  }
};

/// Whether an edge that has passed the tests has a presence from `least` up, but is not whole.
struct IsIncomplete {
  IntegerReader flags;
  IntegerReader presence;
  int least;

  CSRFORGE_HOST_DEVICE bool operator()(std::int64_t edge) const {
    return flags[edge] != 0 && presence[edge] >= least && presence[edge] != kIsWhole;
  }
};

/// Gives one id to all the rows that lack an end.
struct FillLackingEnds {
  IntegerReader presence;
  std::int64_t id;
  IntegerWriter ids;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t edge) const {
    if (presence[edge] == kLacksEnd) ids.set(edge, id);
  }
};

}  // namespace csrforge
