// The one way to build a graph in ranges of its rows: sample the entries, choose splitters, split,
// and run the plan on each range. On one machine `start` and `run` take these turns in order. On
// Dask each is a task, and the workers hold the ranges between them.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <limits>
#include <vector>

#include "builder/steps.hpp"
#include "csrforge/progress.hpp"
#include "graph/stream.hpp"
#include "partition/range_store.hpp"

namespace csrforge {

/// The entries whose keys are `first` up to before `end`, in input order.
struct Range {
  EdgeKey first;
  EdgeKey end;
  std::vector<EdgeTable> batches{};

  [[nodiscard]] std::int64_t end_row() const { return end.row + (end.column > 0 ? 1 : 0); }
};

class Partitioner {
 public:
  /// Turns the ids of some edges into vertex numbers.
  using Numbering = std::function<void(EdgeTable&)>;
  /// Sees what each chunk of the edges became.
  using ChunkVisitor = std::function<void(const Build&)>;
  using RangeVisitor = std::function<void(std::int64_t first_row, Relation rows)>;

  /// `numbered` declares the vertex counts and has the categories, but its edges are not used.
  /// `capacity` is the most entries, and the most rows, that can be built at once.
  Partitioner(RangeStore store, const Plan& plan, const RawEdges& numbered,
              std::int64_t capacity = std::numeric_limits<std::int64_t>::max());

  /// Runs the plan's steps on edges, for numbered edges that start at `first_edge` of the input.
  [[nodiscard]] Build make_entries(EdgeTable edges, std::int64_t first_edge) const;
  /// Returns a table of no entries, with the columns that entries have.
  [[nodiscard]] EdgeTable no_entries() const;

  /// Returns about `count` keys of the waiting entries, with their columns only in sorted rows.
  [[nodiscard]] std::vector<EdgeKey> sample(const std::vector<EdgeTable>& batches,
                                            std::int64_t count) const;
  /// Returns a range between each two splitters, and one before and after them.
  [[nodiscard]] std::vector<Range> split(Range range, const std::vector<EdgeKey>& splitters) const;
  /// Runs the plan's steps on rows. The result numbers the range's rows from 0.
  [[nodiscard]] Relation build(const Executor& executor, Range range) const;

  /// Makes entries of the waiting edges, and splits them for the first time.
  void start(std::vector<EdgeTable> edges, const Numbering& numbering, const ChunkVisitor& visit);
  /// Builds the ranges in order, after splitting again any that is still too large.
  void run(const RangeVisitor& visit);

 private:
  /// Turns a chunk of what waits into entries, which only the first split needs. An edge becomes up
  /// to `growth` of them.
  using Prepare = std::function<EdgeTable(EdgeTable chunk, bool is_sample)>;

  [[nodiscard]] EdgeKey after(EdgeKey key) const;
  [[nodiscard]] std::vector<EdgeKey> keys_of(const EdgeTable& entries) const;
  [[nodiscard]] std::vector<EdgeKey> plan_splitters(const Range& range, const Prepare& prepare,
                                                    int growth) const;
  [[nodiscard]] std::vector<Range> split(Range range, const std::vector<EdgeKey>& splitters,
                                         const Prepare& prepare, int growth) const;
  void split_and_queue(Range range, const Prepare& prepare, int growth);

  RangeStore store_;
  Plan plan_;
  Declaration declared_;
  std::array<std::optional<Labels>, 2> labels_;
  std::map<ColumnKey, Labels> categories_;
  std::int64_t capacity_;
  std::deque<Range> waiting_;
};

struct StreamedBuild {
  GraphStream stream;
  BuildCounts counts;
};

/// The edges wait in the store. `head` has the graph's properties and labels, and room for its
/// offsets in the same place. Unless repeats are merged, the stream does the building as it runs.
StreamedBuild stream_ranges(const RangeStore& store, const Plan& plan, RawEdges edges,
                            std::int64_t capacity, const Relation& head,
                            Partitioner::Numbering numbering, const ProgressCallback& progress);

}  // namespace csrforge
