// The job that reads files and writes their graph.
#include "csrforge/convert.hpp"

#include <algorithm>

#include "core/stage_clock.hpp"
#include "core/trace.hpp"
#include "formats/csr/file.hpp"
#include "formats/format.hpp"
#include "formats/shards/folder.hpp"
#include "jobs/job.hpp"
#include "options/options.hpp"
#include "partition/ranged_build.hpp"
#include "read/read_edges.hpp"
#include "write/write_graph.hpp"

namespace csrforge {
namespace {

JobResult open_shards(Workspace& workspace, const std::filesystem::path& folder) {
  workspace.mappings().start_watching();
  const GraphStream stream = shards::stream_folder(workspace.host(), folder, &workspace.mappings());
  return {stream, {{stream.num_edges}, stream.head.properties(), stream.num_edges}};
}

}  // namespace

ConvertSummary convert(const Paths& inputs, const std::filesystem::path& output,
                       const ConvertOptions& options, const ProgressCallback& progress) {
  const TraceRange trace;
  require_valid(inputs, options.read, options.build);
  const Target target = target_of(output, options.output_format);
  const bool is_native = target.format.output == OutputFormat::csr;
  BuildOptions build = options.build;
  // Every other format has a row for each source, and building so spares a transposition.
  if (!is_native) build.rows = Rows::source;
  // A graph may grow onto its own path, since the old file stays whole until the new one is.
  std::error_code absent;
  const bool replaces_first = is_native && inputs.size() > 1 && is_stored_graph(inputs[0]) &&
                              std::filesystem::equivalent(inputs[0], output, absent);
  if (output != "-")
    require_valid_output({inputs.begin() + int{replaces_first}, inputs.end()}, options.read,
                         output);
  const bool only_joins = is_native && inputs.size() == 1 && shards::is_shard_folder(inputs[0]) &&
                          options.read == ReadOptions{} && build == BuildOptions{};
  const auto work = [&](Workspace& workspace, const Job& job) {
    const Executor& executor = workspace.executor();
    JobResult result = only_joins ? open_shards(workspace, inputs[0]) : run_route(workspace, job);
    time_stage(executor, "write", result.summary.timings, [&] {
      if (is_native) return save_csr(executor, stream_of(result.graph), output, progress);
      const Relation graph = gather(workspace, std::move(result.graph), workspace.paged());
      for (const std::filesystem::path& beside : files_written_beside(graph, output, target))
        require_valid_output(inputs, options.read, beside);
      const auto transposer = [&](const Relation& rows) {
        return transpose_within(workspace, rows);
      };
      std::ranges::move(export_graph(workspace.paged(), graph, output, target, transposer,
                                     options.exact_labels, progress),
                        std::back_inserter(result.summary.warnings));
    });
    return result.summary;
  };
  return run_job(inputs, {options.read, build, {}, options.resources}, progress, work);
}

}  // namespace csrforge
