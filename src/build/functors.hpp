// The element-wise steps of building, for both devices. functors.cu instantiates them for the GPU.
#pragma once

#include <cstdint>

#include "core/element_types.hpp"
#include "core/host_device.hpp"

namespace csrforge {

/// Carries one edge as an argument, which reaches a GPU sooner than a copy does.
struct PutEdge {
  std::int64_t source;
  std::int64_t destination;
  WeightBits weight;
  IntegerWriter sources;
  IntegerWriter destinations;
  WeightArray weights;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t index) const {
    sources.set(index, source);
    destinations.set(index, destination);
    weights.set(index, weight);
  }
};

/// Finds the row of each entry. Work is split by entry, a few to an index, so a hub slows nothing.
struct ExpandRows {
  static constexpr std::int64_t kEntries = 8;
  IntegerReader offsets;
  std::int64_t num_rows;
  std::int64_t num_edges;
  IntegerWriter rows;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t index) const {
    const std::int64_t begin = index * kEntries;
    std::int64_t row = row_of(begin, 0, num_rows);
    for (std::int64_t entry = begin; entry < begin + kEntries && entry < num_edges; ++entry) {
      // Galloping: the next row is usually adjacent, but may lie beyond millions of empty ones.
      std::int64_t reach = 1;
      while (row + reach < num_rows && offsets[row + reach] <= entry) reach *= 2;
      row = row_of(entry, row + (reach / 2), row + reach < num_rows ? row + reach : num_rows);
      rows.set(entry, row);
    }
  }

 private:
  /// The last of the rows `low` up to `high - 1` that starts at or before `entry`.
  [[nodiscard]] CSRFORGE_HOST_DEVICE std::int64_t row_of(std::int64_t entry, std::int64_t low,
                                                         std::int64_t high) const {
    while (high - low > 1) {
      const std::int64_t middle = low + ((high - low) / 2);
      (offsets[middle] <= entry ? low : high) = middle;
    }
    return low;
  }
};

/// Whether an offset breaks the rise from 0 to the number of edges.
struct IsBadOffset {
  IntegerReader offsets;
  std::int64_t num_rows;
  std::int64_t num_edges;

  CSRFORGE_HOST_DEVICE bool operator()(std::int64_t row) const {
    const std::int64_t offset = offsets[row];
    return (row == 0 && offset != 0) ||
           (row == num_rows ? offset != num_edges : offset > offsets[row + 1]);
  }
};

}  // namespace csrforge
