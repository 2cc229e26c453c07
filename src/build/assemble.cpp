#include "build/assemble.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "build/functors.hpp"
#include "core/transfer.hpp"
#include "primitives/for_each.hpp"
#include "primitives/ids.hpp"
#include "primitives/sort_edges.hpp"

namespace csrforge {
namespace {

ElementType choose_type(IndexWidth width, std::int64_t largest, std::string_view array) {
  const ElementType narrowest = integer_type_for(largest);
  if (width == IndexWidth::bits32 && narrowest != ElementType::int32) {
    throw DataError(
        fmt::format("the {} reach {}, which 32 bits do not hold; use --index-width auto or 64",
                    array, largest));
  }
  return width == IndexWidth::bits64 ? ElementType::int64 : narrowest;
}

Graph allocate_graph(const Executor& executor, std::int64_t edges, const BuildOptions& options,
                     std::int64_t largest_edge_id) {
  const Shape shape = options.vertices.value_or(Shape{});
  Graph graph;
  graph.num_sources = shape.sources;
  graph.num_destinations = shape.destinations;
  graph.rows = options.rows;
  graph.order = options.order;
  if (graph.num_rows() > kMaxVertices) {
    throw DataError(fmt::format("{} rows are more than any memory holds; the limit is {}",
                                graph.num_rows(), kMaxVertices));
  }
  const ElementType offset_type = choose_type(options.index_width, edges, "offsets");
  const ElementType index_type =
      choose_type(options.index_width, graph.num_columns() - 1, "indices");
  graph.offsets = {executor, graph.num_rows() + 1, offset_type};
  graph.indices = {executor, edges, index_type};
  if (options.edge_ids) {
    graph.edge_ids.emplace(executor, edges,
                           choose_type(options.index_width, largest_edge_id, "edge ids"));
  }
  return graph;
}

/// Rows and columns, all of one type.
std::vector<EdgeBatch> orient(const Executor& executor, std::vector<EdgeArrays> batches,
                              Rows rows) {
  ElementType type = ElementType::int32;
  for (const EdgeArrays& batch : batches)
    type = std::max({type, batch.sources.type(), batch.destinations.type()});
  std::vector<EdgeBatch> oriented;
  oriented.reserve(batches.size());
  for (EdgeArrays& batch : batches) {
    if (rows == Rows::destination) std::swap(batch.sources, batch.destinations);
    oriented.push_back(
        {with_type(executor, batch.sources, type), with_type(executor, batch.destinations, type)});
    batch = {};
  }
  return oriented;
}

}  // namespace

void require_valid(const BuildOptions& options) {
  if (options.vertices && std::min(options.vertices->sources, options.vertices->destinations) < 0) {
    throw UsageError("a vertex count cannot be negative");
  }
}

EdgeArrays accept_edges(const Executor& executor, ArrayView sources, ArrayView destinations) {
  require_integers(sources, "sources");
  require_integers(destinations, "destinations");
  if (sources.size() != destinations.size()) {
    throw UsageError(fmt::format("there are {} sources but {} destinations", sources.size(),
                                 destinations.size()));
  }
  return {on_device(executor, sources), on_device(executor, destinations)};
}

std::int64_t check_ids(const Executor& executor, const EdgeArrays& edges,
                       const std::optional<Shape>& vertices, std::int64_t first_position) {
  const Shape limit = vertices.value_or(Shape{kMaxVertices, kMaxVertices});
  const auto sources = id_range(executor, edges.sources);
  const auto destinations = id_range(executor, edges.destinations);
  if (std::min(sources.min, destinations.min) >= 0 && sources.max < limit.sources &&
      destinations.max < limit.destinations) {
    return std::max(sources.max, destinations.max);
  }
  constexpr StrayId kNone{.position = std::numeric_limits<std::int64_t>::max()};
  const StrayId source = first_stray(executor, edges.sources, limit.sources).value_or(kNone);
  const StrayId destination =
      first_stray(executor, edges.destinations, limit.destinations).value_or(kNone);
  const bool at_source = source.position <= destination.position;
  const StrayId& stray = at_source ? source : destination;
  throw DataError(fmt::format("edge {} has the {} {}; ids must be at least 0 and below {}",
                              first_position + stray.position, at_source ? "source" : "destination",
                              stray.id, at_source ? limit.sources : limit.destinations));
}

Array with_type(const Executor& executor, const Array& ids, ElementType type) {
  if (ids.type() == type) return ids;
  Array converted(executor, ids.size(), type);
  for_each(executor, ids.size(), CopyIds{ids, converted});
  return converted;
}

std::optional<Graph> assemble(const Executor& executor, std::vector<EdgeArrays> batches,
                              const BuildOptions& options,
                              const std::optional<Array>& given_edge_ids) {
  std::int64_t edges = 0;
  for (const EdgeArrays& batch : batches) edges += batch.size();
  Graph graph =
      allocate_graph(executor, edges, options,
                     given_edge_ids ? id_range(executor, *given_edge_ids).max : edges - 1);
  if (edges == 0) {
    for_each(executor, graph.offsets.size(), FillZero{graph.offsets});
    executor.synchronize();
    return graph;
  }
  if (graph.num_rows() == 0 || graph.num_columns() == 0) return std::nullopt;

  SortJob job{graph.num_columns(), graph.order, graph.offsets, graph.indices, {}};
  std::optional<Array> edge_ids;
  if (graph.edge_ids) {
    if (given_edge_ids) edge_ids = with_type(executor, *given_edge_ids, graph.edge_ids->type());
    job.payloads.push_back({edge_ids, *graph.edge_ids});
  }
  const bool in_range = on_backend(executor, [&](auto backend) {
    return sort_edges(backend, orient(executor, std::exchange(batches, {}), graph.rows), job);
  });
  if (!in_range) return std::nullopt;
  return graph;
}

}  // namespace csrforge
