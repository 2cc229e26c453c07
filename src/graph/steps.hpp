// The element-wise steps on a graph, for both devices. steps.cu instantiates them for the GPU.
#pragma once

#include <cstdint>
#include <cstring>

#include "core/element_types.hpp"
#include "core/host_device.hpp"

namespace csrforge {

struct ExpandRows {
  IntegerWriter rows;

  CSRFORGE_HOST_DEVICE static std::int64_t fetch(std::int64_t entry) { return entry; }
  CSRFORGE_HOST_DEVICE void finish(std::int64_t entry, std::int64_t row) const {
    rows.set(entry, row);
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

/// Whether a row falls anywhere, or stands still where entries are to be distinct.
struct IsDisordered {
  IntegerReader offsets;
  IntegerReader indices;
  bool unique;

  CSRFORGE_HOST_DEVICE bool operator()(std::int64_t row) const {
    return indices.visit([&](const auto* ids) {
      // With no early exit, a CPU compares several entries at once.
      int falls = 0;
      int repeats = 0;
      for (std::int64_t at = offsets[row] + 1, end = offsets[row + 1]; at < end; ++at) {
        falls |= int{ids[at - 1] > ids[at]};
        repeats |= int{ids[at - 1] == ids[at]};
      }
      return falls != 0 || (unique && repeats != 0);
    });
  }
};

/// Counts the values that the next one falls below, or equals where they are to be distinct.
struct CountFalls {
  using Value = std::int64_t;
  IntegerReader values;
  bool unique;

  CSRFORGE_HOST_DEVICE static Value identity() { return 0; }
  [[nodiscard]] CSRFORGE_HOST_DEVICE Value load(std::int64_t at) const {
    return values.visit([&](const auto* all) {
      return int{all[at] > all[at + 1]} | (int{unique} & int{all[at] == all[at + 1]});
    });
  }
  CSRFORGE_HOST_DEVICE static Value combine(Value a, Value b) { return a + b; }
};

/// Counts those falls that come just before a row's first entry.
struct CountFallsBetweenRows : CountFalls {
  IntegerReader offsets;

  [[nodiscard]] CSRFORGE_HOST_DEVICE Value load(std::int64_t row) const {
    const std::int64_t first = offsets[row];
    return first > 0 && first < offsets[row + 1] ? CountFalls::load(first - 1) : 0;
  }
};

/// Adds a hash of each entry above the diagonal, and subtracts that of each one below it. Entries
/// that mirror each other with equal weights cancel out, in whatever order they stand.
struct Asymmetry {
  using Value = std::uint64_t;
  IntegerReader offsets;
  IntegerReader indices;
  const std::uint8_t* weights;
  std::int64_t weight_bytes;

  CSRFORGE_HOST_DEVICE static Value identity() { return 0; }
  [[nodiscard]] CSRFORGE_HOST_DEVICE Value load(std::int64_t row) const {
    Value sum = 0;
    for (std::int64_t at = offsets[row], end = offsets[row + 1]; at < end; ++at) {
      const std::int64_t column = indices[at];
      const bool is_above = row < column;
      Value hash = mix_bits(mix_bits(is_above ? row : column) + (is_above ? column : row));
      for (std::int64_t byte = 0; byte < weight_bytes; byte += sizeof(std::uint32_t)) {
        std::uint32_t word = 0;
        memcpy(&word, weights + (at * weight_bytes) + byte, sizeof word);
        hash = mix_bits(hash + word);
      }
      if (row != column) sum += is_above ? hash : -hash;
    }
    return sum;
  }
  CSRFORGE_HOST_DEVICE static Value combine(Value a, Value b) { return a + b; }
};

}  // namespace csrforge
