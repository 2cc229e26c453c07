// Ids are int32 or int64, on the host or on the executor's device; graphs are built on that device.
// Each call waits for the stream. The result is the same on every device and at any thread count.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "csrforge/array.hpp"
#include "csrforge/executor.hpp"
#include "csrforge/graph.hpp"

namespace csrforge {

/// The most rows that a graph may have: their offsets alone take a tebibyte.
inline constexpr std::int64_t kMaxVertices = std::int64_t{1} << 38;

enum class IndexWidth : std::uint8_t {
  automatic,  ///< Each array is int32 where its values fit, else int64.
  bits32,     ///< A graph that does not fit is a DataError.
  bits64,
};

/// Vertex counts. They are equal unless the graph is rectangular.
struct Shape {
  std::int64_t sources = 0;
  std::int64_t destinations = 0;
};

struct BuildOptions {
  Rows rows = Rows::destination;
  Order order = Order::sorted;
  /// Without it both counts are the largest id + 1, which costs a pass over the edges.
  std::optional<Shape> vertices{};
  IndexWidth index_width = IndexWidth::automatic;
  bool edge_ids = false;
};

/// The graph of the edges `sources[i] -> destinations[i]`.
/// An id that is negative or past the vertex count is a DataError that names the first such edge.
Graph build_csr(const Executor& executor, ArrayView sources, ArrayView destinations,
                const BuildOptions& options = {});

/// Gives what `build_csr` gives for all the batches joined in order.
class GraphBuilder {
 public:
  explicit GraphBuilder(const Executor& executor, const BuildOptions& options = {});
  GraphBuilder(GraphBuilder&&) noexcept;
  GraphBuilder& operator=(GraphBuilder&&) noexcept;
  ~GraphBuilder();

  /// Checks and copies a batch, so its arrays may be reused at once. A refused batch adds nothing.
  void add(ArrayView sources, ArrayView destinations);
  /// Builds the graph. The builder is empty afterwards, also if this throws.
  Graph finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// The same edges grouped by their other end, with sorted rows. Edge ids follow their edges.
Graph transpose(const Executor& executor, const Graph& graph,
                IndexWidth index_width = IndexWidth::automatic);

}  // namespace csrforge
