// The size of a build, and the memory that its work takes. Each figure counts the input, the output
// and the working memory, in bytes.
#pragma once

#include <algorithm>
#include <cstdint>

namespace csrforge {

struct Load {
  std::int64_t entries = 0;
  /// The size of both ends and all the columns.
  std::int64_t entry_bytes = 0;
  std::int64_t rows = 0;
  /// 0 unless the vertices are renumbered.
  std::int64_t distinct_ids = 0;
  int threads = 0;
};

inline constexpr std::int64_t kWidestOffset = 8;

/// A copy holds the entries before and after, and a place for each.
inline std::int64_t bytes_to_copy(const Load& load) {
  return load.entries * ((2 * load.entry_bytes) + kWidestOffset);
}

inline std::int64_t bytes_to_sort(const Load& load) {
  // Beside the entries before and after there are their keys, and a CPU thread sorts up to 2^19 of
  // those in a buffer of its own.
  const std::int64_t buffers = 16 * std::min(load.entries, std::int64_t{load.threads} << 19);
  return (load.entries * ((2 * load.entry_bytes) + 10)) + buffers + (2 * kWidestOffset * load.rows);
}

}  // namespace csrforge
