// Lists of vertices and of rows. Arrays are on the executor's device, and graphs are sound.
#pragma once

#include <cstdint>

#include "core/element_types.hpp"
#include "graph/coo.hpp"
#include "stats/figures.hpp"

namespace csrforge {

/// The lists, counts and labels that one vertex has at a time take at most this many bytes.
inline constexpr std::int64_t kPreparingBytes = 64;

/// Counts the vertices of both sides, if the graph has two.
inline std::int64_t vertex_count(const Relation& graph) {
  return graph.num_sources() + (graph.has_one_vertex_set() ? 0 : graph.num_destinations());
}

/// Returns the place among all the vertices of the first on a side, 0 being the sources.
inline std::int64_t first_vertex(const Relation& graph, int side) {
  return side == 0 || graph.has_one_vertex_set() ? 0 : graph.num_sources();
}

/// Returns the places whose value is `value`, or with `differ` those whose value is not.
Array places_of(const Executor& executor, const Array& values, std::int64_t value,
                bool differ = false);

/// Returns the places of the integer `keys` by rising key, with ties in their old order.
Array ascending_order(const Executor& executor, const Array& keys);

/// Returns each of `count` vertices' place in a list, or -1 if it is not listed.
Array places_in(const Executor& executor, const Array& list, std::int64_t count);

/// The entries of some rows as one sequence of items, so that work on them is shared out evenly.
struct RowList {
  RowList(const Executor& executor, const Relation& graph, const Array& rows);

  [[nodiscard]] Segments segments() const { return {starts, shifts.size(), items}; }

  Array starts;
  /// An item of the listed row `r` is the graph's entry `item + shifts[r]`.
  Array shifts;
  std::int64_t items = 0;
};

/// On a CPU, this asks for what the table holds for the neighbour some entries after this one.
CSRFORGE_HOST_DEVICE inline void prefetch_ahead([[maybe_unused]] IntegerReader table,
                                                [[maybe_unused]] IntegerReader indices,
                                                [[maybe_unused]] std::int64_t entry,
                                                [[maybe_unused]] std::int64_t num_entries) {
#ifndef __CUDA_ARCH__
  constexpr std::int64_t kAhead = 32;
  if (entry + kAhead < num_entries) table.prefetch(indices[entry + kAhead]);
#endif
}

struct FlagValue {
  IntegerReader values;
  std::int64_t value;
  bool differ;
  IntegerWriter flags;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t at) const {
    flags.set(at, (values[at] == value) != differ ? 1 : 0);
  }
};

struct ListFlagged {
  IntegerReader places;
  IntegerWriter list;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t at) const {
    if (places[at + 1] > places[at]) list.set(places[at], at);
  }
};

struct ShiftRows {
  IntegerReader offsets;
  IntegerReader rows;
  IntegerReader starts;
  IntegerWriter shifts;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t at) const {
    shifts.set(at, offsets[rows[at]] - starts[at]);
  }
};

}  // namespace csrforge
