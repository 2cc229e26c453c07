// Putting a streamed graph's stretches together.
#include "graph/stream.hpp"

#include <algorithm>

#include "primitives/for_each.hpp"
#include "primitives/id_steps.hpp"
#include "primitives/ids.hpp"

namespace csrforge {

Entries with_types(const Executor& executor, Entries entries, const Relation& head) {
  entries.indices = with_type(executor, entries.indices, head.indices.type());
  for (std::size_t at = 0; at < entries.columns.size(); ++at) {
    Array& values = entries.columns[at].values;
    values = with_type(executor, values, head.columns.at(at).values.type());
  }
  return entries;
}

Relation collect(const Executor& executor, const GraphStream& stream, const Executor& target) {
  Relation graph = stream.head;
  graph.indices = {target, stream.num_edges, graph.indices.type()};
  ColumnList& columns = graph.columns;
  for (TableColumn& column : columns)
    column.values = {target, stream.num_edges, column.values.type()};
  std::int64_t done = 0;
  stream.run([&](const Entries& entries) {
    const std::int64_t size = entries.indices.size();
    copy(executor, entries.indices, slice(graph.indices, done, size));
    for (std::size_t at = 0; at < columns.size(); ++at)
      copy(executor, entries.columns.at(at).values, slice(columns[at].values, done, size));
    done += size;
  });
  graph.offsets = with_type(target, graph.offsets, stream.offset_type);
  executor.synchronize();
  return graph;
}

void OffsetsWriter::add(std::int64_t first_row, const Array& local) {
  const std::int64_t rows = local.size() - 1;
  const std::int64_t first_new = std::max(first_row, next_row_);
  for_each(executor_, first_new - next_row_,
           Fill{slice(offsets_, next_row_, first_new - next_row_), entries_});
  next_row_ = first_row + rows;
  const std::int64_t added = next_row_ - first_new;
  for_each(executor_, added,
           CopyIds{slice(local, first_new - first_row, added), slice(offsets_, first_new, added),
                   entries_});
  entries_ += id_at(executor_, local, rows);
}

void OffsetsWriter::finish() {
  const std::int64_t rest = offsets_.size() - next_row_;
  for_each(executor_, rest, Fill{slice(offsets_, next_row_, rest), entries_});
}

}  // namespace csrforge
