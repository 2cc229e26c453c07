// Reading a graph one vertex at a time, on the host or in a kernel.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "csrforge/detail/common.hpp"
#include "csrforge/graph.hpp"

namespace csrforge {

/// A graph's rows with their true types. It owns nothing, and is cheap to pass to a kernel. Use it
/// where the graph is, for as long as that lives.
template <class Offset, class Index>
struct GraphView {
  struct Row {
    const Index* first;
    const Index* last;

    [[nodiscard]] CSRFORGE_HOST_DEVICE const Index* begin() const { return first; }
    [[nodiscard]] CSRFORGE_HOST_DEVICE const Index* end() const { return last; }
    [[nodiscard]] CSRFORGE_HOST_DEVICE std::int64_t size() const { return last - first; }
    CSRFORGE_HOST_DEVICE Index operator[](std::int64_t at) const { return first[at]; }
  };

  /// Throws UsageError unless the graph's offsets and indices have these two types.
  explicit GraphView(const Graph& graph)
      : offsets(graph.offsets.as<Offset>().data()),
        indices(graph.indices.as<Index>().data()),
        num_rows(graph.num_rows()) {}

  /// With rows by source these are the vertex's successors, and otherwise its predecessors. The
  /// weight and the attributes of `neighbors(row)[i]` are at the place `offsets[row] + i`.
  [[nodiscard]] CSRFORGE_HOST_DEVICE Row neighbors(std::int64_t row) const {
    return {indices + offsets[row], indices + offsets[row + 1]};
  }
  [[nodiscard]] CSRFORGE_HOST_DEVICE std::int64_t degree(std::int64_t row) const {
    return offsets[row + 1] - offsets[row];
  }

  const Offset* offsets;
  const Index* indices;
  std::int64_t num_rows;
};

/// Calls the generic `function` with the view that suits the graph, and returns its result.
template <class Function>
decltype(auto) visit(const Graph& graph, Function&& function) {
  using Narrow = std::int32_t;
  using Wide = std::int64_t;
  const bool has_wide_indices = graph.indices.type() == ElementType::int64;
  if (graph.offsets.type() == ElementType::int64) {
    if (has_wide_indices) return function(GraphView<Wide, Wide>(graph));
    return function(GraphView<Wide, Narrow>(graph));
  }
  if (has_wide_indices) return function(GraphView<Narrow, Wide>(graph));
  return function(GraphView<Narrow, Narrow>(graph));
}

namespace detail {

/// Throws UsageError unless the rows go by that end, or the graph is symmetric.
inline void require_direction(const Graph& graph, Rows rows) {
  if (graph.rows == rows || graph.symmetric) return;
  throw UsageError(rows == Rows::source ? "the rows list predecessors; for successors, transpose "
                                          "the graph or pass `.rows = Rows::source`"
                                        : "the rows list successors; for predecessors, transpose "
                                          "the graph or pass `.rows = Rows::destination`");
}

}  // namespace detail

/// As `visit`, but the view's `neighbors` are sure to follow the edges. Throws UsageError unless
/// the rows go by source, or the graph is symmetric.
template <class Function>
decltype(auto) visit_successors(const Graph& graph, Function&& function) {
  detail::require_direction(graph, Rows::source);
  return csrforge::visit(graph, std::forward<Function>(function));
}

/// The same for the sources of the edges into each vertex.
template <class Function>
decltype(auto) visit_predecessors(const Graph& graph, Function&& function) {
  detail::require_direction(graph, Rows::destination);
  return csrforge::visit(graph, std::forward<Function>(function));
}

/// Returns what the input called a vertex: its label, or else its id. The graph is in host memory.
/// If it has two sides, `side` says which one is meant.
[[gnu::visibility("default")]] Label label_of(const Graph& graph, std::int64_t vertex,
                                              Rows side = Rows::source);

/// Does the reverse, and returns nothing if there is no such vertex. It takes a binary search if
/// that finds the label, as it does unless the vertices were reordered or added to. Otherwise it
/// tries them all.
[[gnu::visibility("default")]] std::optional<std::int64_t> vertex_of(const Graph& graph,
                                                                     const Label& label,
                                                                     Rows side = Rows::source);

}  // namespace csrforge
