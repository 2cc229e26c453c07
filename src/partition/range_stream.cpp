// A stream must know its size and types before its first entry. Counting the entries as they are
// split gives those, unless repeats are merged: then all the ranges are built first, and wait
// again.
#include <algorithm>
#include <deque>
#include <utility>

#include "core/transfer.hpp"
#include "partition/partitioner.hpp"

namespace csrforge {
namespace {

/// The figures of some entries that decide their arrays' types.
struct EntryTally {
  std::int64_t entries = 0;
  std::int64_t largest_id = -1;

  void add(const Executor& executor, std::int64_t size, const ColumnList& columns) {
    entries += size;
    largest_id = std::max(largest_id, largest_edge_id(executor, columns));
  }
};

class RangeStream {
 public:
  RangeStream(const RangeStore& store, const Plan& plan, const RawEdges& numbered,
              std::int64_t capacity, Relation head)
      : store_(store),
        plan_(plan),
        partitioner_(store, plan, numbered, capacity),
        head_(std::move(head)) {}

  /// Does all that must be done before the number of entries is known.
  BuildCounts start(std::vector<EdgeTable> edges, Partitioner::Numbering numbering,
                    const ProgressCallback& progress) {
    const std::int64_t total = size_of(edges);
    BuildCounts counts;
    partitioner_.start(std::move(edges), numbering, [&](const Build& made) {
      const EdgeTable& entries = made.edges.batches.front();
      counts.self_loops_dropped += made.counts.self_loops_dropped;
      counts.edges_filtered += made.counts.edges_filtered;
      counts.edges_skipped += made.counts.edges_skipped;
      tally_.add(store_.executor(), entries.size(), entries.columns);
      if (progress) progress({Stage::build, made.first_edge, total});
    });
    // The vocabularies that it may hold are large, and of no more use.
    numbering = {};
    if (!plan_.drops_entries()) return counts;
    const std::int64_t unmerged = std::exchange(tally_, {}).entries;
    head_.unique |= plan_.merges_equal;
    build_ranges([&](Entries entries) {
      tally_.add(executor_for(entries), entries.indices.size(), entries.columns);
      std::vector<Array*> arrays{&entries.indices};
      for (TableColumn& column : entries.columns) arrays.push_back(&column.values);
      store_.put(arrays);
      merged_.push_back(entries);
      if (progress) progress({Stage::build, total, total});
    });
    counts.duplicates_merged = unmerged - tally_.entries;
    return counts;
  }

  /// Returns the stream, but for its `run`.
  GraphStream describe() {
    const Executor& executor = store_.executor();
    const IndexWidth width = plan_.layout.index_width;
    const ElementType offset_type = choose_type(executor, width, tally_.entries, "offsets");
    head_.indices = {store_.keeper(), 0,
                     choose_type(executor, width, head_.num_columns() - 1, "indices")};
    // The steps themselves say which columns they leave, when they build a range with no entries.
    Schema schema = schema_of(partitioner_.build(executor, {}).columns);
    for (ColumnType& column : schema) {
      if (column.key == kEdgeIds)
        column.type = choose_type(executor, width, tally_.largest_id, "edge ids");
    }
    const ColumnList described =
        std::exchange(head_.columns, allocate_columns(store_.keeper(), schema, 0));
    describe_columns(head_.columns, described);

    return {head_, offset_type, tally_.entries};
  }

  void run(const EntryVisitor& visit) {
    const auto pass_on = [&](const Entries& entries) {
      visit(with_types(executor_for(entries), entries, head_));
    };
    if (!plan_.drops_entries()) build_ranges(pass_on);
    for (; !merged_.empty(); merged_.pop_front()) pass_on(merged_.front());
  }

 private:
  [[nodiscard]] const Executor& executor_for(const Entries& entries) const {
    return entries.indices.device().is_cuda() ? store_.executor() : store_.keeper();
  }

  void build_ranges(const EntryVisitor& visit) {
    OffsetsWriter offsets(store_.keeper(), head_.offsets);
    partitioner_.run([&](std::int64_t first_row, const Relation& rows) {
      offsets.add(first_row, copy_into(store_.executor(), rows.offsets, store_.keeper()));
      if (plan_.merges_equal && !rows.unique) head_.unique = false;
      visit({rows.indices, rows.columns});
    });
    offsets.finish();
  }

  RangeStore store_;
  Plan plan_;
  Partitioner partitioner_;
  Relation head_;
  EntryTally tally_;
  std::deque<Entries> merged_;
};

}  // namespace

StreamedBuild stream_ranges(const RangeStore& store, const Plan& plan, RawEdges edges,
                            std::int64_t capacity, const Relation& head,
                            Partitioner::Numbering numbering, const ProgressCallback& progress) {
  const auto ranges = std::make_shared<RangeStream>(store, plan, edges, capacity, head);
  const BuildCounts counts =
      ranges->start(std::move(edges.batches), std::move(numbering), progress);
  GraphStream stream = ranges->describe();
  stream.run = [ranges](const EntryVisitor& visit) { ranges->run(visit); };
  return {stream, counts};
}

}  // namespace csrforge
