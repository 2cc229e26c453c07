// What every way of building shares: checks on the edges, the choice of widths, and the sort.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "csrforge/build.hpp"

namespace csrforge {

/// Edges on the executor's device.
struct EdgeArrays {
  Array sources;
  Array destinations;

  [[nodiscard]] std::int64_t size() const { return sources.size(); }
};

/// Throws unless the options could build some graph.
void require_valid(const BuildOptions& options);

/// The caller's edges, copied to the executor's device if they are not there.
EdgeArrays accept_edges(const Executor& executor, ArrayView sources, ArrayView destinations);

/// The largest id, or -1. Throws DataError for the first edge with an id outside `vertices`, or
/// outside kMaxVertices if there is no count, calling the first of these edges `first_position`.
std::int64_t check_ids(const Executor& executor, const EdgeArrays& edges,
                       const std::optional<Shape>& vertices, std::int64_t first_position);

/// `ids` itself if it has that type, else a copy that has. The values must fit.
Array with_type(const Executor& executor, const Array& ids, ElementType type);

/// The graph of the batches in order, or nothing if an id is outside `options.vertices`, which must
/// be set. With `options.edge_ids`, edges take `given_edge_ids` if there are any, else their
/// positions.
std::optional<Graph> assemble(const Executor& executor, std::vector<EdgeArrays> batches,
                              const BuildOptions& options,
                              const std::optional<Array>& given_edge_ids = std::nullopt);

}  // namespace csrforge
