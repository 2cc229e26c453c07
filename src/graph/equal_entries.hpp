// Finding the entries of a graph that agree in their ends, their weight and every attribute.
#pragma once

#include <cstdint>

#include "core/element_types.hpp"
#include "graph/relation.hpp"

namespace csrforge {

/// Returns a flag for each entry, and room for their total. Among equal entries, each one that is
/// no reverse clears the flag of one that is. The graph has sorted rows.
Array flag_unmatched(const Executor& executor, const Relation& graph, const Array& is_reverse);

/// Returns flags in the same way, which are set for the first of equal entries.
Array flag_distinct(const Executor& executor, const Relation& graph);

struct FlagFirstOfGroups {
  IntegerReader order;
  IntegerReader groups;
  IntegerWriter flags;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t place) const {
    flags.set(order[place], groups[place + 1] - groups[place]);
  }
};

struct FlagNewValues {
  ValueArray values;
  IntegerReader order;
  IntegerWriter flags;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t place) const {
    if (place == 0) return;
    const ValueBits own = values[order[place]];
    const ValueBits before = values[order[place - 1]];
    if (own.low != before.low || own.high != before.high) flags.set(place, 1);
  }
};

struct HashValues {
  ValueArray values;
  std::int64_t* hashes;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t entry) const {
    const ValueBits value = values[entry];
    const std::uint64_t hash = mix_bits(mix_bits(hashes[entry] ^ value.low) ^ value.high);
    // One pass of the sort takes this many bits, and entries are compared in full afterwards.
    hashes[entry] = static_cast<std::int64_t>(hash >> 2);
  }
};

struct FlagUnmatched {
  IntegerReader order;
  /// The exclusive sums of the flags that start a group, and where each group starts.
  IntegerReader groups;
  IntegerReader starts;
  IntegerReader reverses_before;
  IntegerWriter flags;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t place) const {
    const std::int64_t begin = starts[groups[place + 1] - 1];
    const std::int64_t end = starts[groups[place + 1]];
    const std::int64_t given = end - begin - (reverses_before[end] - reverses_before[begin]);
    const bool is_matched = reverses_before[place + 1] > reverses_before[place] &&
                            reverses_before[place] - reverses_before[begin] < given;
    flags.set(order[place], is_matched ? 0 : 1);
  }
};

}  // namespace csrforge
