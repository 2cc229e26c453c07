// The sort carries a few columns along with their edges. Where there are more, it carries each
// edge's position, and the columns are gathered by that afterwards.
#include "graph/assemble.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "primitives/ids.hpp"
#include "primitives/sort_edges.hpp"

namespace csrforge {
namespace {

/// The CPU sorts plain batches where they lie. Anything else is concatenated first.
bool needs_concatenating(const Executor& executor, const std::vector<EdgeTable>& batches) {
  return executor.device().is_cuda() || std::ranges::any_of(batches, [&](const EdgeTable& batch) {
           const ElementType type = batches.front().sources.type();
           return !batch.columns.empty() || batch.sources.type() != type ||
                  batch.destinations.type() != type;
         });
}

std::vector<EdgeBatch> orient(const std::vector<EdgeTable>& batches, int row_side) {
  std::vector<EdgeBatch> oriented;
  oriented.reserve(batches.size());
  for (const EdgeTable& batch : batches)
    oriented.push_back({batch.side(row_side), batch.side(1 - row_side)});
  return oriented;
}

Relation allocate_rows(const Executor& executor, const std::vector<EdgeTable>& batches,
                       Shape vertices, const RowLayout& layout) {
  const std::int64_t edges = size_of(batches);
  Relation graph(
      GraphProperties{vertices.sources, vertices.destinations, layout.rows, layout.order});
  require_row_count(graph.num_rows());
  const ElementType offset_type = choose_type(executor, layout.index_width, edges, "offsets");
  const ElementType index_type =
      layout.scale ? batches.front().side(1 - layout.row_side()).type()
                   : choose_type(executor, layout.index_width, graph.num_columns() - 1, "indices");
  graph.offsets = edges > 0 ? Array(executor, graph.num_rows() + 1, offset_type)
                            : zeros(executor, graph.num_rows() + 1, offset_type);
  graph.indices = {executor, edges, index_type};
  return graph;
}

}  // namespace

void require_row_count(std::int64_t rows) {
  if (rows > kMaxVertices)
    throw DataError(
        fmt::format("{} rows are more than any memory holds; the limit is {}", rows, kMaxVertices));
}

ElementType choose_type(const Executor& executor, IndexWidth width, std::int64_t largest,
                        std::string_view array) {
  const ElementType narrowest = integer_type_for(executor, largest);
  if (width == IndexWidth::bits32 && narrowest != ElementType::int32) {
    throw DataError(
        fmt::format("the {} reach {}, which 32 bits do not hold; use `.index_width = "
                    "IndexWidth::automatic` or `IndexWidth::bits64`",
                    array, largest));
  }
  return width == IndexWidth::bits64 ? ElementType::int64 : narrowest;
}

std::int64_t largest_edge_id(const Executor& executor, const ColumnList& columns) {
  return id_range(executor, column_values(columns, kEdgeIds).value_or(Array{})).max;
}

void fit_edge_ids(const Executor& executor, ColumnList& columns, IndexWidth width) {
  TableColumn* const ids = find_key(columns, kEdgeIds);
  if (ids == nullptr) return;
  ids->values =
      with_type(executor, ids->values,
                choose_type(executor, width, largest_edge_id(executor, columns), "edge ids"));
  executor.synchronize();
}

Relation assemble(const Executor& executor, std::vector<EdgeTable> batches, Shape vertices,
                  const RowLayout& layout) {
  if (!layout.scale && needs_concatenating(executor, batches))
    batches = {concatenate(executor, std::exchange(batches, {}))};
  const std::int64_t edges = size_of(batches);
  Relation graph = allocate_rows(executor, batches, vertices, layout);
  ColumnList columns = std::exchange(batches.front().columns, {});
  const bool carries_columns = std::ssize(columns) + int{layout.adds_edge_ids} <= kMaxPayloads;

  SortJob job{graph.num_columns(), graph.order, graph.offsets,
              graph.indices,       {},          layout.scale.value_or(KeyScale{})};
  for (TableColumn& column : columns) {
    if (!carries_columns) break;
    const Array input = std::exchange(column.values, {executor, edges, column.values.type()});
    job.payloads.push_back({input, column.values});
  }
  Array positions;
  if (layout.adds_edge_ids || !carries_columns) {
    const IndexWidth width = layout.adds_edge_ids ? layout.index_width : IndexWidth::automatic;
    positions = {executor, edges, choose_type(executor, width, edges - 1, "edge ids")};
    job.payloads.push_back({std::nullopt, positions});
  }

  std::vector<EdgeBatch> oriented = orient(std::exchange(batches, {}), layout.row_side());
  const auto sort = [&](auto backend) { return sort_edges(backend, std::move(oriented), job); };
  if (edges > 0 &&
      (graph.num_rows() == 0 || graph.num_columns() == 0 || !on_backend(executor, sort)))
    throw IdOutOfRange();

  if (!carries_columns)
    columns = map_columns(std::move(columns),
                          [&](const Array& values) { return gather(executor, values, positions); });
  if (layout.adds_edge_ids) columns.push_back({kEdgeIds, positions});
  // The sort has waited for the stream already, if it was the last to use it.
  if (edges == 0 || !carries_columns) executor.synchronize();
  graph.columns = std::move(columns);
  return graph;
}

}  // namespace csrforge
