// Edges in, rows out. Both back ends treat an edge as one key, its row above its column, and
// partition on the key's leading bits (bincount, scan, scatter) until a bucket fits fast memory. A
// bucket is then sorted there, and writes its own stretch of the indices and of the row offsets.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/backend.hpp"
#include "core/element_types.hpp"
#include "core/host_device.hpp"
#include "csrforge/array.hpp"
#include "csrforge/graph.hpp"
#include "primitives/key_scale.hpp"

namespace csrforge {

/// The two integer arrays have one size.
struct EdgeBatch {
  Array rows;
  Array columns;
};

/// Calls `function` with pointers to the batch's rows and columns.
template <class Function>
decltype(auto) with_ends(const EdgeBatch& batch, Function function) {
  return with_integers(batch.rows, [&](const auto* rows) {
    return with_integers(batch.columns,
                         [&](const auto* columns) { return function(rows, columns); });
  });
}

/// Values that follow their edges, moved as opaque words.
struct Payload {
  /// If there is no input array, an edge's value is its position among the edges.
  std::optional<Array> input;
  MutableArrayView output;
};

inline constexpr int kMaxPayloads = 2;

/// Every array is on the back end's device, and there is at least one edge, row and column.
struct SortJob {
  std::int64_t num_columns = 0;
  Order order = Order::sorted;
  MutableArrayView offsets;
  MutableArrayView indices;
  std::vector<Payload> payloads;
  /// The columns that come in and the indices that go out are keys on this scale, which has
  /// `num_columns` steps. So times are sorted as they are, with no pass to convert them.
  KeyScale scale{};

  [[nodiscard]] std::int64_t num_rows() const { return offsets.size() - 1; }
  [[nodiscard]] std::int64_t num_edges() const { return indices.size(); }
  [[nodiscard]] int column_bits() const { return bits_for(num_columns); }
  [[nodiscard]] int key_bits() const { return bits_for(num_rows()) + column_bits(); }
  /// Key bits below this one ride along unsorted.
  [[nodiscard]] int first_sorted_bit() const { return order == Order::sorted ? 0 : column_bits(); }
};

/// Ties keep their input order. All batches have the same types, and are let go as soon as they
/// have been read. Returns false, leaving the outputs meaningless, if an id is out of range. Waits
/// for the stream.
bool sort_edges(Cpu backend, std::vector<EdgeBatch> batches, const SortJob& job);
/// The GPU's sort takes a single batch.
bool sort_edges(Cuda backend, std::vector<EdgeBatch> batches, const SortJob& job);

}  // namespace csrforge

namespace csrforge::cpu {

// Edges that are in order already, such as those of a stored graph that grows, need no sorting.
// Only the others are sorted, and the two lists are merged in one pass.

/// Counts the edges at the start of the batch that are in range and in the job's order.
std::int64_t count_ordered(Cpu backend, const EdgeBatch& batch, const SortJob& job);

/// Does as `sort_edges`, given that the first batch starts with `ordered` such edges, at least one.
bool merge_edges(Cpu backend, std::vector<EdgeBatch> batches, std::int64_t ordered,
                 const SortJob& job);

}  // namespace csrforge::cpu
