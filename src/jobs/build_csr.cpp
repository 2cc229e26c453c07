// The calls that build a graph from a program's arrays, or from another graph.
#include <algorithm>
#include <utility>

#include "builder/edge_store.hpp"
#include "core/trace.hpp"
#include "csrforge/build.hpp"
#include "graph/validate.hpp"
#include "ids/raw_columns.hpp"
#include "jobs/building.hpp"
#include "partition/ranged_build.hpp"
#include "prepare/preparation.hpp"
#include "primitives/ids.hpp"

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

BuildResult build_raw(const Executor& executor, RawEdges edges, const BuildOptions& options) {
  const Plan plan = make_plan(options, edges);
  const Build built = build_on_device(executor, plan, std::move(edges));
  return {to_graph(built.rows), built.counts};
}

/// Returns the largest id, once the ids are known to suit the declaration.
std::int64_t inspect(const Executor& executor, const EdgeTable& edges, const Declaration& declared,
                     std::int64_t first_position) {
  if (declared.ids[0] == IdKind::vertex)
    return check_ids(executor, edges, declared.vertices, first_position);
  return std::max(largest_id_of(executor, edges.sources),
                  largest_id_of(executor, edges.destinations));
}

/// Throws if the other end then has negative ids, whose bits would be taken for large ones.
bool has_uint64_ids(const Executor& executor, const EdgeArrays& arrays, const EdgeTable& edges) {
  const bool of_sources = arrays.sources.type() == ElementType::uint64;
  const bool of_destinations = arrays.destinations.type() == ElementType::uint64;
  if (of_sources != of_destinations && id_range(executor, edges.side(of_sources ? 1 : 0)).min < 0)
    throw DataError("one end has uint64 ids and the other negative ones; give both the same type");
  return of_sources || of_destinations;
}

/// Returns a caller's arrays as one batch, whose ids are not checked yet.
RawEdges accept(const Executor& executor, const EdgeArrays& arrays, const BuildOptions& options,
                const std::shared_ptr<NameTable>& names) {
  EdgeTable edges = accept_edges(executor, arrays.sources, arrays.destinations, arrays.weights);
  Declaration declared = declare(options, edges.columns);
  accept_attributes(executor, arrays.attributes, Role::attribute, *names, edges, declared.columns);
  return {.batches = {edges},
          .declared = declared,
          .is_unsigned = has_uint64_ids(executor, arrays, edges),
          .names = names};
}

BuildResult build_arrays(const Executor& executor, const EdgeArrays& arrays,
                         const BuildOptions& options) {
  require_valid_for_arrays(options);
  RawEdges raw = accept(executor, arrays, options, std::make_shared<NameTable>(executor));
  const EdgeTable edges = raw.batches.front();
  // With known counts the sort checks the ids as it reads them, unless some never reach it.
  if (options.vertices && !options.drop_self_loops && options.where.empty() && !options.order_by) {
    try {
      return build_raw(executor, raw, options);
    } catch (const IdOutOfRange&) {
      inspect(executor, edges, raw.declared, 0);
      throw;
    }
  }
  raw.largest_id = inspect(executor, edges, raw.declared, 0);
  return build_raw(executor, std::move(raw), options);
}

}  // namespace

BuildResult build_graph(const Executor& executor, const EdgeArrays& edges,
                        const BuildOptions& options) {
  const TraceRange trace;
  return build_arrays(executor, edges, options);
}

BuildResult build_to_host(const EdgeArrays& arrays, const BuildOptions& options,
                          const Resources& resources) {
  const TraceRange trace;
  require_valid_for_arrays(options);
  Workspace workspace(resources.device.value_or(Device::cpu()), resources);
  const Executor& executor = workspace.executor();
  const Executor& host = workspace.paged();
  const RawEdges given =
      accept(host, arrays, options, std::make_shared<NameTable>(executor, &workspace.budget()));
  const EdgeTable& all = given.batches.front();
  const std::int64_t batch = std::max<std::int64_t>(
      1, static_cast<std::int64_t>(workspace.budget().for_parsers() / 16) / bytes_per_edge(all));
  EdgeStore store(executor, {&workspace});
  for (std::int64_t begin = 0; begin < all.size(); begin += batch) {
    const EdgeTable some = slice(all, begin, std::min(batch, all.size() - begin));
    store.append_from_host(some, inspect(host, some, given.declared, begin));
  }
  store.flush();
  RawEdges edges = store.take(given.declared);
  edges.names = given.names;
  edges.is_unsigned = given.is_unsigned;
  const Plan plan = make_plan(options, edges);
  JobGraph result;
  const BuildCounts counts = build_within(workspace, plan, std::move(edges), {}, result);
  return {to_graph(gather(workspace, std::move(result.graph), workspace.host())), counts};
}

Graph build_csr(const Executor& executor, ArrayView sources, ArrayView destinations,
                const BuildOptions& options) {
  const TraceRange trace;
  return build_arrays(executor, {sources, destinations}, options).graph;
}

Graph build_csr(const Executor& executor, ArrayView sources, ArrayView destinations,
                ArrayView weights, const BuildOptions& options) {
  const TraceRange trace;
  return build_arrays(executor, {sources, destinations, weights}, options).graph;
}

Graph build_csr(const Executor& executor, const Graph& graph, const BuildOptions& options) {
  const TraceRange trace;
  require_valid(options);
  if (options.vertices || renumbers(options.ids))
    throw UsageError(
        "a graph keeps its vertices when it is built again; leave out `.vertices` and `.ids`");
  const Relation local = checked_on_device(executor, graph);
  if (const Plan plan = make_plan(options, {.declared = declaration_of(local)});
      keeps_rows(plan, local)) {
    Build build{.rows = local};
    run_plan(executor, plan, build, Reach::graph);
    return to_graph(build.rows);
  }
  const auto names = std::make_shared<NameTable>(executor);
  return build_raw(executor,
                   {.batches = {raw_entries(executor, local, *names)},
                    .declared = declaration_of(local),
                    .names = names,
                    .labels = {local.ends[0]->labels, local.ends[1]->labels}},
                   options)
      .graph;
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
  bool is_unsigned = false;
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
  auto& [executor, options, store, declared, names, is_unsigned] = *state_;
  const RawEdges batch =
      accept(executor, {sources, destinations, weights, attributes}, options, names);
  const EdgeTable& edges = batch.batches.front();
  const Declaration& own = batch.declared;
  if (declared && declared != own)
    throw UsageError("all batches must have weights of one type, or none, and the same attributes");
  if (declared && own.ids[0] != IdKind::vertex && is_unsigned != batch.is_unsigned)
    throw UsageError("ids that are renumbered must be uint64 in all batches, or in none");
  store.append(store.reserve_copy(edges, inspect(executor, edges, own, store.size())));
  is_unsigned = batch.is_unsigned;
  declared = own;
  executor.synchronize();
}

Graph GraphBuilder::finish() {
  const TraceRange trace;
  auto& [executor, options, store, declared, names, is_unsigned] = *state_;
  RawEdges edges = store.take(std::exchange(declared, std::nullopt).value_or(declare(options, {})));
  edges.is_unsigned = is_unsigned;
  edges.names = std::exchange(names, std::make_shared<NameTable>(executor));
  return build_raw(executor, std::move(edges), options).graph;
}

}  // namespace csrforge
