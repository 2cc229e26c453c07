// The work of the steps that need a whole graph: pruning, reordering and random weights. Graphs are
// on the executor's device.
#pragma once

#include "prepare/subgraph.hpp"

namespace csrforge {

Selection select_core(const Executor& executor, const Relation& graph, Shape least_degrees);
Selection select_largest_component(const Executor& executor, const Relation& graph);

/// Returns the selected vertices in their new order.
Selection reordered(const Executor& executor, const Relation& graph, Selection selection,
                    Reorder order, std::uint64_t seed);

/// Returns the `selected` vertices in the order in which their labels or ids are listed. Only a
/// graph that `is_pruned` may lack some that are.
Array in_listed_order(const Executor& executor, const VertexSet& set, const Array& selected,
                      const Labels& listed, bool is_pruned);

/// Returns a weight for each entry, which follows from the `first_numbers` of its ends.
Array draw_weights(const Executor& executor, const Relation& graph, const Selection& first_numbers,
                   WeightRange range, std::uint64_t seed);

struct DrawWeights {
  IntegerReader indices;
  /// The numbers that the vertices had before any was removed or moved.
  IntegerReader first_rows;
  IntegerReader first_columns;
  std::uint64_t salt;
  WeightRange range;
  std::int32_t* weights;
  std::int64_t num_entries;

  struct Entry {
    std::int64_t place;
    std::int64_t column;
  };

  [[nodiscard]] CSRFORGE_HOST_DEVICE Entry fetch(std::int64_t entry) const {
    prefetch_ahead(first_columns, indices, entry, num_entries);
    return {entry, first_columns[indices[entry]]};
  }
  CSRFORGE_HOST_DEVICE void finish(const Entry& entry, std::int64_t row) const {
    const std::int64_t a = first_rows[row];
    const std::int64_t b = entry.column;
    const std::uint64_t bits = mix_bits(mix_bits(salt + (a < b ? a : b)) + (a < b ? b : a));
    weights[entry.place] = static_cast<std::int32_t>(
        range.low + scale_down(bits, std::int64_t{range.high} - range.low + 1));
  }
};

/// The keys are distinct, since mixing is a bijection.
struct DrawKeys {
  std::uint64_t salt;
  IntegerWriter keys;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t at) const {
    keys.set(at, static_cast<std::int64_t>(mix_bits(salt + at)));
  }
};

struct SubtractDegrees {
  IntegerReader degrees;
  IntegerReader vertices;
  std::int64_t* keys;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t at) const { keys[at] -= degrees[vertices[at]]; }
};

}  // namespace csrforge
