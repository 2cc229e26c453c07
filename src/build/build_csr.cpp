#include <utility>

#include "build/assemble.hpp"
#include "build/edge_store.hpp"
#include "csrforge/build.hpp"

namespace csrforge {

Graph build_csr(const Executor& executor, ArrayView sources, ArrayView destinations,
                const BuildOptions& options) {
  require_valid(options);
  const EdgeArrays edges = accept_edges(executor, sources, destinations);
  BuildOptions settled = options;
  if (!settled.vertices) {
    const std::int64_t count = check_ids(executor, edges, std::nullopt, 0) + 1;
    settled.vertices = {count, count};
  }
  if (std::optional<Graph> graph = assemble(executor, {edges}, settled)) return *std::move(graph);
  // The sort checks the ids as it reads them, but does not say which one failed.
  check_ids(executor, edges, settled.vertices, 0);
  throw UsageError("the edges changed while their graph was being built");
}

struct GraphBuilder::State {
  State(const Executor& executor, const BuildOptions& options)
      : executor(executor), options(options), store(executor) {}

  Executor executor;
  BuildOptions options;
  EdgeStore store;
};

GraphBuilder::GraphBuilder(const Executor& executor, const BuildOptions& options)
    : state_(std::make_unique<State>(executor, options)) {
  require_valid(options);
}

GraphBuilder::GraphBuilder(GraphBuilder&&) noexcept = default;
GraphBuilder& GraphBuilder::operator=(GraphBuilder&&) noexcept = default;
GraphBuilder::~GraphBuilder() = default;

void GraphBuilder::add(ArrayView sources, ArrayView destinations) {
  auto& [executor, options, store] = *state_;
  const EdgeArrays edges = accept_edges(executor, sources, destinations);
  const std::int64_t largest_id = check_ids(executor, edges, options.vertices, store.size());
  store.append(store.reserve_copy(edges.sources, edges.destinations, largest_id));
  executor.synchronize();
}

Graph GraphBuilder::finish() { return state_->store.finish(state_->options); }

}  // namespace csrforge
