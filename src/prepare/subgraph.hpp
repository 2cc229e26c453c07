// Taking some of a graph's vertices, in any order, with the entries between them.
#pragma once

#include <array>

#include "core/atomics.hpp"
#include "csrforge/build.hpp"
#include "prepare/vertices.hpp"

namespace csrforge {

/// Distinct sources, and then distinct destinations. One set of vertices is in both.
using Selection = std::array<Array, 2>;

Selection all_vertices(const Executor& executor, const Relation& graph);

/// Divides an ascending list of the vertices of both sides.
Selection by_sides(const Executor& executor, const Relation& graph, const Array& vertices);

/// Each selected vertex gets its place in the selection as its number, and its old label or id as
/// its label. Entries keep their order inside a row, so sorted rows stay so only if the selection
/// ascends.
Relation take_vertices(const Executor& executor, Relation graph, const Selection& selection);

/// Gives offsets, indices and edge ids the types that a graph built at this width has.
void fit_widths(const Executor& executor, Relation& graph, IndexWidth width);

struct TakeEntries {
  IntegerReader shifts;
  IntegerReader indices;
  IntegerReader new_numbers;
  IntegerWriter new_indices;
  bool notes_entries;
  IntegerWriter entries;
  std::int64_t num_entries;

  CSRFORGE_HOST_DEVICE static std::int64_t fetch(std::int64_t item) { return item; }
  CSRFORGE_HOST_DEVICE void finish(std::int64_t item, std::int64_t row) const {
    const std::int64_t entry = item + shifts[row];
    prefetch_ahead(new_numbers, indices, entry, num_entries);
    new_indices.set(item, new_numbers[indices[entry]]);
    if (notes_entries) entries.set(item, entry);
  }
};

struct WidenMask {
  const std::uint8_t* mask;
  IntegerWriter flags;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t at) const { flags.set(at, mask[at]); }
};

struct FlagListed {
  IntegerReader list;
  SharedIntegers flags;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t at) const { flags.set(list[at], 1); }
};

struct IsAtLeast {
  IntegerReader values;
  std::int64_t least;

  CSRFORGE_HOST_DEVICE bool operator()(std::int64_t at) const { return values[at] >= least; }
};

}  // namespace csrforge
