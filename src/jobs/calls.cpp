// The public calls that give a graph. Each names its source, and takes the route.
#include <utility>

#include "bytes/patterns.hpp"
#include "core/trace.hpp"
#include "graph/validate.hpp"
#include "jobs/job.hpp"
#include "layout/column_names.hpp"
#include "options/options.hpp"
#include "read/batch_sink.hpp"
#include "read/vertex_table.hpp"
#include "table/arrow.hpp"

namespace csrforge {
namespace {

void require_valid_for_arrays(const BuildOptions& options) {
  require_valid(options);
  if (options.ids == Ids::names)
    throw UsageError("arrays of integers cannot be read as names; use compact");
}

EdgeColumns columns_of(const EdgeArrays& edges) {
  const auto unowned = [](ArrayView view) {
    return Array({const_cast<void*>(view.data()), view.size(), view.type(), view.device()},
                 nullptr);
  };
  return {{unowned(edges.sources)},
          {unowned(edges.destinations)},
          edges.weights ? std::optional(unowned(*edges.weights)) : std::nullopt,
          edges.attributes};
}

Job job_in_memory(Source source, const BuildOptions& options) {
  require_valid_for_arrays(options);
  Job job{.build = options, .times_stages = false};
  job.sources.push_back(std::move(source));
  return job;
}

ReadResult build_arrays(const Executor& executor, const EdgeArrays& edges,
                        const BuildOptions& options) {
  return build_on(executor, job_in_memory(memory_source(columns_of(edges)), options));
}

BuildResult with_counts(ReadResult result) {
  const ReadSummary& all = result.summary;
  return {std::move(result.graph),
          {all.ids, all.self_loops_dropped, all.duplicates_merged, all.edges_filtered,
           all.vertices_removed, all.edges_removed, all.edges_skipped}};
}

ReadResult build_for_host(Workspace& workspace, const Job& job) {
  JobResult result = run_route(workspace, job);
  return {to_graph(gather(workspace, std::move(result.graph), workspace.host())), result.summary};
}

}  // namespace

ReadResult read_graph(const Executor& executor, const Paths& inputs, const ReadOptions& read,
                      const BuildOptions& build, const ProgressCallback& progress) {
  const TraceRange trace;
  const Paths files = expand_patterns(inputs);
  require_valid(files, read, build);
  return build_on(executor, {.read = read, .build = build, .progress = progress, .inputs = files});
}

ReadResult read_batches(const Executor& executor, const BatchReader& next, const ReadOptions& read,
                        const BuildOptions& build, const ProgressCallback& progress) {
  const TraceRange trace;
  return build_on(executor, {{batch_source(next)}, read, build, progress});
}

ReadResult read_table(const Executor& executor, ArrowArrayStream& stream, const ReadOptions& read,
                      const BuildOptions& build, const ProgressCallback& progress) {
  const TraceRange trace;
  Table table = table_of_stream(stream, text::kSampleRows);
  require_valid(read, build);
  // A stream's index is among its columns, or was left out.
  table.pandas.clear();
  const Executor host = host_executor(executor);
  Job job{{}, read, build, progress};
  // The keys say whether the table's integers are names, so they are read first.
  if (read.vertex_table)
    job.read = with_numbering(
        read, std::make_shared<Graph>(numbering_from(host, std::nullopt, {read, build})));
  job.sources = {table_source(table, plan_table(table, request_of(host, job)), {}, progress)};
  return build_on(executor, job);
}

ReadResult read_to_host(const Paths& inputs, const ReadOptions& read, const BuildOptions& build,
                        const Resources& resources, const ProgressCallback& progress) {
  const TraceRange trace;
  const Paths files = expand_patterns(inputs);
  require_valid(files, read, build);
  Graph graph;
  const ReadSummary summary = run_job(files, {read, build, {}, resources}, progress,
                                      [&](Workspace& workspace, const Job& job) {
                                        const ReadResult result = build_for_host(workspace, job);
                                        graph = result.graph;
                                        return ConvertSummary{result.summary};
                                      });
  return {graph, summary};
}

BuildResult build_graph(const Executor& executor, const EdgeArrays& edges,
                        const BuildOptions& options) {
  const TraceRange trace;
  return with_counts(build_arrays(executor, edges, options));
}

BuildResult build_to_host(const EdgeArrays& edges, const BuildOptions& options,
                          const Resources& resources) {
  const TraceRange trace;
  const Job job = job_in_memory(memory_source(columns_of(edges)), options);
  Workspace workspace(resources.device.value_or(Device::cpu()), resources);
  return with_counts(build_for_host(workspace, job));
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
  if (options.vertices || renumbers(options.ids))
    throw UsageError(
        "a graph keeps its vertices when it is built again; leave out `.vertices` and `.ids`");
  return build_on(executor,
                  job_in_memory(graph_source(checked_on_device(executor, graph)), options))
      .graph;
}

struct GraphBuilder::State {
  State(const Executor& executor, const BuildOptions& options)
      : workspace(executor),
        options(options),
        sink({workspace.executor(), {{}, options}, {}, store, *names}, true) {}

  Workspace workspace;
  BuildOptions options;
  EdgeStore store{workspace};
  std::shared_ptr<NameTable> names = std::make_shared<NameTable>(workspace.executor());
  BatchSink sink;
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
                       const std::vector<Attribute>& attributes) try {
  const TraceRange trace;
  state_->sink.add(columns_of({sources, destinations, weights, attributes}));
} catch (const MismatchedBatch&) {
  throw UsageError("all batches must have weights of one type, or none, and the same attributes");
}

Graph GraphBuilder::finish() {
  const TraceRange trace;
  const auto full =
      std::exchange(state_, std::make_unique<State>(state_->workspace.executor(), state_->options));
  const auto hand_over = [&](const InputJob& job) {
    job.store.append_all(full->store);
    return full->sink.result();
  };
  Job job = job_in_memory({{}, hand_over}, full->options);
  job.names = full->names;
  return build_on(full->workspace.executor(), job).graph;
}

}  // namespace csrforge
