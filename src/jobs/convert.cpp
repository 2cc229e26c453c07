// The job that reads files and writes their graph.
#include "csrforge/convert.hpp"

#include <algorithm>

#include "bytes/file_lock.hpp"
#include "bytes/patterns.hpp"
#include "core/process.hpp"
#include "core/stage_clock.hpp"
#include "core/trace.hpp"
#include "formats/csr/file.hpp"
#include "formats/format.hpp"
#include "formats/shards/folder.hpp"
#include "jobs/job.hpp"
#include "jobs/typed_route.hpp"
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
  const Paths files = expand_patterns(inputs);
  require_valid(files, options.read, options.build);
  const Target target = target_of(output, options.output_format);
  const bool is_native = target.format.output == OutputFormat::csr;
  BuildOptions build = options.build;
  // Every other format has a row for each source, and building so spares a transposition.
  if (!is_native) build.rows = Rows::source;
  if (target.format.sorts_rows)
    std::tie(build.order, build.order_by) = std::pair(Order::sorted, std::nullopt);
  // A stored graph may be changed on its own path, since the old file stays whole until the new one
  // is.
  Paths others = files;
  const auto is_replaced = [&](const std::filesystem::path& input) {
    std::error_code absent;
    return is_native && std::filesystem::equivalent(input, output, absent) &&
           is_stored_graph(input);
  };
  const bool changes_in_place = std::erase_if(others, is_replaced) > 0;
  if (output != "-") require_valid_output(others, options.read, output);
  std::optional<FileLock> lock;
  if (changes_in_place)
    lock.emplace(output, [&] { progress ? progress({Stage::read}) : poll_cancel(); });
  const auto report_writing = [&](const Progress& done) {
    if (lock && done.done == done.total) lock->require_unchanged();
    if (progress) progress(done);
  };
  if (std::optional<TypedJob> typed =
          is_native ? whole_typed_job(files, options.read, build) : std::nullopt) {
    typed->progress = progress;
    return run_typed_job(
        *typed, options.resources, [&](Workspace& workspace, TypedJobResult& result) {
          time_stage(workspace.paged(), "write", result.summary.timings,
                     [&] { save_csr(workspace.paged(), result.graph, output, report_writing); });
        });
  }
  const bool only_joins = is_native && files.size() == 1 && shards::is_shard_folder(files[0]) &&
                          options.read == ReadOptions{} && build == BuildOptions{};
  const auto work = [&](Workspace& workspace, const Job& job) {
    const Executor& executor = workspace.executor();
    JobResult result = only_joins ? open_shards(workspace, files[0]) : run_route(workspace, job);
    time_stage(executor, "write", result.summary.timings, [&] {
      if (is_native) return save_csr(executor, stream_of(result.graph), output, report_writing);
      const Relation graph = gather(workspace, std::move(result.graph), workspace.paged());
      const auto transposer = [&](const Relation& rows) {
        return transpose_within(workspace, rows);
      };
      const auto is_input = [&](const std::filesystem::path& file) {
        return is_read(files, options.read, file);
      };
      ExportResult written = export_graph(workspace.paged(), graph, output, target,
                                          {transposer, options.exact_labels, progress, is_input});
      std::ranges::move(written.warnings, std::back_inserter(result.summary.warnings));
      result.summary.names_guarded = written.names_guarded;
    });
    return result.summary;
  };
  return run_job(files, {options.read, build, {}, options.resources}, progress, work);
}

}  // namespace csrforge
