#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "csrforge/array.hpp"

namespace csrforge {

/// The end by which edges are grouped. It never changes what they mean: source -> destination.
enum class Rows : std::uint8_t {
  destination,  ///< Row v lists the sources of v's incoming edges.
  source,       ///< Row v lists the destinations of v's outgoing edges.
};

/// The order inside a row.
enum class Order : std::uint8_t {
  sorted,  ///< Neighbours ascending, ties in input order.
  input,
};

std::string_view name_of(Rows rows);
std::string_view name_of(Order order);

/// What is known of a graph besides its arrays.
struct GraphProperties {
  std::int64_t num_sources = 0;
  std::int64_t num_destinations = 0;
  Rows rows = Rows::destination;
  Order order = Order::sorted;
  /// The input's id of vertex 0.
  std::int64_t base = 0;
  /// Guarantees, not findings: `false` means "not known to be".
  bool bipartite = false;
  bool symmetric = false;
  bool unique = false;

  [[nodiscard]] std::int64_t num_rows() const {
    return rows == Rows::source ? num_sources : num_destinations;
  }
  [[nodiscard]] std::int64_t num_columns() const {
    return rows == Rows::source ? num_destinations : num_sources;
  }
  friend bool operator==(const GraphProperties&, const GraphProperties&) = default;
};

/// Compressed sparse rows: row r holds `indices[offsets[r]]` up to `indices[offsets[r + 1] - 1]`.
/// Each array is int32 or int64, and all are on one device. Copies share the arrays.
struct Graph : GraphProperties {
  Array offsets;
  Array indices;
  /// Each entry's position in the input, if it was asked for.
  std::optional<Array> edge_ids;

  [[nodiscard]] std::int64_t num_edges() const { return indices.size(); }
  [[nodiscard]] Device device() const { return offsets.device(); }
};

}  // namespace csrforge
