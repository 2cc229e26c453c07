// The operations on an edge table, each of which treats every column alike.
#include "graph/edge_table.hpp"

#include <algorithm>
#include <cstring>

#include "core/transfer.hpp"
#include "primitives/for_each.hpp"
#include "primitives/id_steps.hpp"
#include "primitives/ids.hpp"

namespace csrforge {
namespace {

void copy_values(const Executor& executor, ArrayView from, MutableArrayView into) {
  if (is_integer(from.type())) {
    for_each_on_this_thread(executor, from.size(), CopyIds{from, into});
  } else if (executor.device().is_cuda()) {
    copy(executor, from, into);
  } else if (from.size() > 0) {
    std::memcpy(into.data(), from.data(), from.bytes());
  }
}

}  // namespace

std::int64_t size_of(const std::vector<EdgeTable>& batches) {
  std::int64_t edges = 0;
  for (const EdgeTable& batch : batches) edges += batch.size();
  return edges;
}

std::int64_t bytes_per_edge(const EdgeTable& edges) {
  std::size_t bytes = size_of(edges.sources.type()) + size_of(edges.destinations.type());
  for (const TableColumn& column : edges.columns) bytes += size_of(column.values.type());
  return static_cast<std::int64_t>(bytes);
}

std::vector<Array*> arrays_of(EdgeTable& edges) {
  std::vector<Array*> arrays{&edges.sources, &edges.destinations};
  for (TableColumn& column : edges.columns) arrays.push_back(&column.values);
  return arrays;
}

std::vector<Array*> sides_of(EdgeTable& edges, const std::vector<int>& sides) {
  std::vector<Array*> arrays(sides.size());
  std::ranges::transform(sides, arrays.begin(), [&](int side) { return &edges.side(side); });
  return arrays;
}

EdgeTable allocate_edges(const Executor& executor, std::int64_t size, ElementType id_type,
                         const Schema& schema) {
  return {{executor, size, id_type},
          {executor, size, id_type},
          allocate_columns(executor, schema, size)};
}

EdgeTable allocate_like(const Executor& executor, const std::vector<EdgeTable>& batches,
                        std::int64_t size) {
  ElementType id_type = ElementType::int32;
  Schema schema = schema_of(batches.front().columns);
  for (const EdgeTable& batch : batches) {
    id_type = wider_of(id_type, wider_of(batch.sources.type(), batch.destinations.type()));
    for (std::size_t at = 0; at < schema.size(); ++at)
      schema[at].type = wider_of(schema[at].type, batch.columns.at(at).values.type());
  }
  return allocate_edges(executor, size, id_type, schema);
}

EdgeTable slice(EdgeTable edges, std::int64_t begin, std::int64_t size) {
  for (Array* array : arrays_of(edges)) *array = shared_slice(*array, begin, size);
  return edges;
}

void copy_edges(const Executor& executor, const EdgeTable& from, const EdgeTable& into) {
  for (const int side : {0, 1}) copy_values(executor, from.side(side), into.side(side));
  for (std::size_t at = 0; at < into.columns.size(); ++at)
    copy_values(executor, from.columns.at(at).values, into.columns[at].values);
}

void upload_edges(const Executor& executor, EdgeTable from, EdgeTable into) {
  // The arrays may be so new that their allocation is still queued.
  executor.synchronize();
  const Executor host = host_executor(executor);
  const std::vector<Array*> sources = arrays_of(from);
  for (std::size_t at = 0; const Array* target : arrays_of(into)) {
    const auto item = static_cast<std::int64_t>(size_of(target->type()));
    fill_pieces(executor, *target, [&](std::span<char> piece, std::size_t offset) {
      const std::int64_t size = std::ssize(piece) / item;
      copy_values(host, slice(*sources[at], offset / item, size),
                  {piece.data(), size, target->type()});
    });
    ++at;
  }
}

void concatenate_into(const Executor& executor, std::vector<EdgeTable> batches,
                      const EdgeTable& all, const std::function<void(const Array&)>& on_copied) {
  std::vector<std::int64_t> starts{0};
  for (const EdgeTable& batch : batches) starts.push_back(starts.back() + batch.size());
  const int threads = executor.device().is_cuda() ? 1 : threads_for(all.size(), executor.threads());
  parallel_tasks(threads, std::ssize(batches), [&](std::int64_t index, int /*thread*/) {
    EdgeTable batch = std::exchange(batches[index], {});
    copy_edges(executor, batch, slice(all, starts[index], batch.size()));
    if (!on_copied) return;
    for (const Array* array : arrays_of(batch)) on_copied(*array);
  });
}

EdgeTable concatenate(const Executor& executor, std::vector<EdgeTable> batches) {
  if (batches.size() == 1) {
    const EdgeTable& only = batches.front();
    const ElementType type = wider_of(only.sources.type(), only.destinations.type());
    return {with_type(executor, only.sources, type), with_type(executor, only.destinations, type),
            only.columns};
  }
  EdgeTable all = allocate_like(executor, batches, size_of(batches));
  concatenate_into(executor, std::move(batches), all);
  return all;
}

EdgeTable copy_into(const Executor& executor, EdgeTable edges, const Executor& target) {
  for (Array* array : arrays_of(edges)) *array = copy_into(executor, *array, target);
  return edges;
}

EdgeTable on_device(const Executor& executor, EdgeTable edges) {
  for (Array* array : arrays_of(edges)) *array = on_device(executor, ArrayView(*array));
  return edges;
}

}  // namespace csrforge
