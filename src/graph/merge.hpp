// Merging repeats. In sorted rows they stand together, in input order: flag the first of each run,
// scan the flags, and let each run's first entry write the merged one.
#pragma once

#include <cstdint>

#include "core/element_types.hpp"
#include "csrforge/build.hpp"
#include "graph/relation.hpp"

namespace csrforge {

/// The graph has sorted rows. The policy combines the weights. Every other column keeps
/// the value of the repeat that wins, or with `sum` and `mean` of the first. Messages count rows
/// from `first_row`. Waits for the stream.
Relation merge_duplicates(const Executor& executor, const Relation& graph, Duplicates policy,
                          IndexWidth width, std::int64_t first_row);

/// Keeps the first of the entries that agree in their ends and in every column but the edge ids.
Relation merge_equal_entries(const Executor& executor, const Relation& graph, IndexWidth width);

/// Drops one entry with kIsReverse for each entry without it that has the same ends and values, and
/// then the mirror's columns. The graph has sorted rows. Waits for the stream.
Relation drop_listed_reverses(const Executor& executor, Relation graph, IndexWidth width);

/// Returns a flag for each entry, and room for their total. An entry with other ends than the one
/// before it has its flag set. Does not wait.
Array flag_new_pairs(const Executor& executor, const Relation& graph);

struct FlagNewColumns {
  IntegerReader indices;
  IntegerWriter flags;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t entry) const {
    flags.set(entry, entry == 0 || indices[entry] != indices[entry - 1] ? 1 : 0);
  }
};

struct FlagNewRows {
  IntegerReader offsets;
  IntegerWriter flags;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t row) const {
    if (offsets[row] < offsets[row + 1]) flags.set(offsets[row], 1);
  }
};

/// Entry `entries`, one past the last, closes the last run.
struct ListRuns {
  IntegerReader places;
  std::int64_t entries;
  IntegerReader indices;
  IntegerWriter merged_indices;
  bool notes_starts;
  IntegerWriter starts;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t entry) const {
    const std::int64_t run = places[entry];
    if (entry < entries) {
      if (places[entry + 1] == run) return;
      merged_indices.set(run, indices[entry]);
    }
    if (notes_starts) starts.set(run, entry);
  }
};

struct CountRuns {
  IntegerReader starts;
  IntegerWriter counts;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t run) const {
    counts.set(run, starts[run + 1] - starts[run]);
  }
};

}  // namespace csrforge
