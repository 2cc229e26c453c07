// A graph whose entries arrive a stretch at a time, so that it is never in memory as a whole.
#pragma once

#include <cstdint>
#include <functional>

#include "graph/relation.hpp"

namespace csrforge {

/// Consecutive entries, on the host or the job's device.
struct Entries {
  Array indices;
  ColumnList columns;
};

using EntryVisitor = std::function<void(const Entries&)>;

struct GraphStream {
  /// Only the types of its indices and columns count. Its offsets are complete only after
  /// `run`, and may have another type than the `offset_type` that they are to get.
  Relation head;
  ElementType offset_type = ElementType::int32;
  std::int64_t num_edges = 0;
  /// Shows all the entries in order, with the head's types. It may be called once.
  std::function<void(const EntryVisitor&)> run;
};

/// Returns a whole graph as a stream of one stretch.
inline GraphStream stream_of(const Relation& graph) {
  return {graph, graph.offsets.type(), graph.num_edges(),
          [graph](const EntryVisitor& visit) { visit({graph.indices, graph.columns}); }};
}

/// Returns the entries with their integers as wide as those of `head`.
Entries with_types(const Executor& executor, Entries entries, const Relation& head);

/// Returns the whole graph in the memory of `target`, where the head's offsets are. `executor`
/// reaches the entries. Waits for the stream.
Relation collect(const Executor& executor, const GraphStream& stream, const Executor& target);

/// Fills a graph's offsets from those of its ranges, which come in order and may share a row.
class OffsetsWriter {
 public:
  /// The offsets, and later those of the ranges, are on the executor's device.
  OffsetsWriter(Executor executor, Array offsets)
      : executor_(std::move(executor)), offsets_(std::move(offsets)) {}

  void add(std::int64_t first_row, const Array& local);
  void finish();

 private:
  Executor executor_;
  Array offsets_;
  std::int64_t next_row_ = 0;
  std::int64_t entries_ = 0;
};

}  // namespace csrforge
