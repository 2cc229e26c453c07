// The calls that build a graph from a program's arrays, or from another graph.
#include <algorithm>
#include <utility>

#include "builder/edge_store.hpp"
#include "core/trace.hpp"
#include "csrforge/build.hpp"
#include "graph/validate.hpp"
#include "ids/raw_columns.hpp"
#include "partition/ranged_build.hpp"

namespace csrforge {
namespace {

void require_valid_for_arrays(const BuildOptions& options) {
  require_valid(options);
  if (options.ids == Ids::names)
    throw UsageError("arrays of integers cannot be read as names; use compact");
}

Declaration declare(const BuildOptions& options, const ColumnList& columns) {
  const IdKind kind = options.vertices || options.ids.value_or(Ids::keep) == Ids::keep
                          ? IdKind::vertex
                          : IdKind::integer;
  return {.ids = {kind, kind}, .vertices = options.vertices, .columns = schema_of(columns)};
}

Graph build_graph(const Executor& executor, RawEdges edges, const BuildOptions& options) {
  const Plan plan = make_plan(options, edges);
  return to_graph(build_on_device(executor, plan, std::move(edges)).rows);
}

/// Returns the largest id, once the ids are known to suit the declaration.
std::int64_t inspect(const Executor& executor, const EdgeTable& edges, const Declaration& declared,
                     std::int64_t first_position) {
  if (declared.ids[0] == IdKind::vertex)
    return check_ids(executor, edges, declared.vertices, first_position);
  return std::max(largest_id_of(executor, edges.sources),
                  largest_id_of(executor, edges.destinations));
}

/// Returns a caller's arrays as one batch, whose ids are not checked yet.
RawEdges accept(const Executor& executor, EdgeTable edges, const std::vector<Attribute>& attributes,
                const BuildOptions& options, const std::shared_ptr<NameTable>& names) {
  Declaration declared = declare(options, edges.columns);
  accept_attributes(executor, attributes, kAttributePrefix, *names, edges, declared.columns);
  return {.batches = {edges}, .declared = declared, .names = names};
}

Graph build_from(const Executor& executor, RawEdges raw, const BuildOptions& options) {
  const EdgeTable edges = raw.batches.front();
  // With known counts the sort checks the ids as it reads them, unless some never reach it.
  if (options.vertices && !options.drop_self_loops && options.where.empty() && !options.order_by) {
    try {
      return build_graph(executor, raw, options);
    } catch (const IdOutOfRange&) {
      inspect(executor, edges, raw.declared, 0);
      throw;
    }
  }
  raw.largest_id = inspect(executor, edges, raw.declared, 0);
  return build_graph(executor, std::move(raw), options);
}

}  // namespace

Graph build_csr(const Executor& executor, ArrayView sources, ArrayView destinations,
                const BuildOptions& options) {
  return build_csr(executor, sources, destinations, std::nullopt, {}, options);
}

Graph build_csr(const Executor& executor, ArrayView sources, ArrayView destinations,
                ArrayView weights, const BuildOptions& options) {
  return build_csr(executor, sources, destinations, weights, {}, options);
}

Graph build_csr(const Executor& executor, ArrayView sources, ArrayView destinations,
                const std::optional<ArrayView>& weights, const std::vector<Attribute>& attributes,
                const BuildOptions& options) {
  const TraceRange trace;
  require_valid_for_arrays(options);
  return build_from(executor,
                    accept(executor, accept_edges(executor, sources, destinations, weights),
                           attributes, options, std::make_shared<NameTable>(executor)),
                    options);
}

Graph build_csr(const Executor& executor, const Graph& graph, const BuildOptions& options) {
  const TraceRange trace;
  require_valid(options);
  if (options.vertices || renumbers(options.ids))
    throw UsageError(
        "a graph keeps its vertices when it is built again; leave out `.vertices` and `.ids`");
  const Graph local = checked_on_device(executor, graph);
  const auto names = std::make_shared<NameTable>(executor);
  return build_graph(executor,
                     {.batches = {raw_entries(executor, local, *names)},
                      .declared = declaration_of(local),
                      .names = names,
                      .labels = {local.source_labels, local.destination_labels}},
                     options);
}

struct GraphBuilder::State {
  State(const Executor& executor, const BuildOptions& options)
      : executor(executor), options(options), store(executor) {}

  Executor executor;
  BuildOptions options;
  EdgeStore store;
  /// The first batch sets this.
  std::optional<Declaration> declared;
  std::shared_ptr<NameTable> names = std::make_shared<NameTable>(executor);
};

GraphBuilder::GraphBuilder(const Executor& executor, const BuildOptions& options)
    : state_(std::make_unique<State>(executor, options)) {
  require_valid_for_arrays(options);
}

GraphBuilder::GraphBuilder(GraphBuilder&&) noexcept = default;
GraphBuilder& GraphBuilder::operator=(GraphBuilder&&) noexcept = default;
GraphBuilder::~GraphBuilder() = default;

void GraphBuilder::add(ArrayView sources, ArrayView destinations,
                       const std::optional<ArrayView>& weights,
                       const std::vector<Attribute>& attributes) {
  const TraceRange trace;
  auto& [executor, options, store, declared, names] = *state_;
  const RawEdges batch = accept(executor, accept_edges(executor, sources, destinations, weights),
                                attributes, options, names);
  const EdgeTable& edges = batch.batches.front();
  const Declaration& own = batch.declared;
  if (declared && declared != own)
    throw UsageError("all batches must have weights of one type, or none, and the same attributes");
  store.append(store.reserve_copy(edges, inspect(executor, edges, own, store.size())));
  declared = own;
  executor.synchronize();
}

Graph GraphBuilder::finish() {
  const TraceRange trace;
  auto& [executor, options, store, declared, names] = *state_;
  RawEdges edges = store.take(std::exchange(declared, std::nullopt).value_or(declare(options, {})));
  edges.names = std::exchange(names, std::make_shared<NameTable>(executor));
  return build_graph(executor, std::move(edges), options);
}

}  // namespace csrforge
