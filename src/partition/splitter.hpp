// Splitting entries into ranges of their keys, a key being a row and then a column. As in sample
// sort (Frazer and McKellar, 1970), the quantiles of a small sample share all the keys about
// evenly.
#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "core/element_types.hpp"
#include "graph/edge_table.hpp"

namespace csrforge {

struct EdgeKey {
  std::int64_t row = 0;
  std::int64_t column = 0;

  friend auto operator<=>(const EdgeKey&, const EdgeKey&) = default;
};

/// Returns `count` of the edges, or of all if there are fewer, as one table for each
/// batch that gave any. The batches are on the executor's device. If `on_read` is set, it sees each
/// array that was read.
std::vector<EdgeTable> sample_edges(const Executor& executor, const std::vector<EdgeTable>& batches,
                                    std::int64_t count,
                                    const std::function<void(const Array&)>& on_read);

/// Returns the first key of all but the first of up to `ranges` ranges that share the sample
/// evenly.
std::vector<EdgeKey> choose_splitters(std::vector<EdgeKey> sample, std::int64_t ranges);

struct Grouped {
  /// The entries stand range by range, and within a range in their old order.
  EdgeTable entries;
  /// Where each range starts, and where the last ends.
  std::vector<std::int64_t> starts;
};

/// `row_side` says which end of an entry is its row.
Grouped group_by_range(const Executor& executor, EdgeTable entries, int row_side,
                       const std::vector<EdgeKey>& splitters);

// Finding each entry's range, by a binary search among the splitters that takes no branch on the
// row.

struct FindRanges {
  IntegerReader rows;
  IntegerReader columns;
  /// The splitters' rows and columns by turns, padded with the largest key to 2^levels keys.
  const std::int64_t* splitters;
  int levels;
  IntegerWriter ranges;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t index) const {
    const std::int64_t row = rows[index];
    std::int64_t range = 0;
    for (std::int64_t step = (std::int64_t{1} << levels) / 2; step > 0; step /= 2)
      range += step & ((splitters[2 * (range + step - 1)] - row) >> 63);
    while (splitters[2 * range] == row && splitters[(2 * range) + 1] <= columns[index]) ++range;
    ranges.set(index, range);
  }
};

}  // namespace csrforge
