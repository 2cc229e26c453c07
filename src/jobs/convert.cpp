// The job that reads files and writes their graph.
#include "csrforge/convert.hpp"

#include <algorithm>

#include "bytes/file_lock.hpp"
#include "bytes/output_space.hpp"
#include "bytes/patterns.hpp"
#include "core/process.hpp"
#include "core/stage_clock.hpp"
#include "core/trace.hpp"
#include "formats/csr/file.hpp"
#include "formats/format.hpp"
#include "formats/shards/folder.hpp"
#include "formats/shards/writing.hpp"
#include "graph/assemble.hpp"
#include "graph/fingerprint.hpp"
#include "jobs/job.hpp"
#include "jobs/typed_route.hpp"
#include "options/options.hpp"
#include "options/schema.hpp"
#include "partition/ranged_build.hpp"
#include "primitives/ids.hpp"
#include "read/read_edges.hpp"
#include "write/write_graph.hpp"

namespace csrforge {
namespace {

JobResult open_shards(Workspace& workspace, const std::filesystem::path& folder) {
  workspace.mappings().start_watching();
  const GraphStream stream = shards::stream_folder(workspace.host(), folder, &workspace.mappings());
  return {stream, {{stream.num_edges}, stream.head.properties(), stream.num_edges}};
}

Target target_for(const std::filesystem::path& output, const ConvertOptions& options) {
  if (options.shards &&
      (options.shards < 1 || output == "-" || options.output_format > OutputFormat::csr))
    throw UsageError("`.shards` is at least 1, and writes a folder of .csr files");
  const Target target =
      options.shards ? Target{kCsr, Compression::none} : target_of(output, options.output_format);
  if (options.offset_width != IndexWidth::automatic && &target.format != &kBareArrays)
    throw UsageError("`.offset_width` needs `.output_format = OutputFormat::arrays`");
  return target;
}

BuildOptions options_for(const Format& format, BuildOptions build) {
  // Every other format has a row for each source, and building so spares a transposition.
  if (&format != &kCsr) build.rows = Rows::source;
  if (format.sorts_rows)
    std::tie(build.order, build.order_by) = std::pair(Order::sorted, std::nullopt);
  // Bare arrays get their two widths as they are written.
  if (&format == &kBareArrays) build.index_width = IndexWidth::automatic;
  return build;
}

/// Returns about how many bytes the edges that have been read will take in the output.
std::int64_t expected_bytes(const Workspace& workspace, const Format& format,
                            const BuildOptions& build) {
  const std::int64_t edges = workspace.edges_stored;
  const std::int64_t values = workspace.value_bytes + (build.random_weights ? 4 * edges : 0);
  // SciPy's matrices always have weights, and GAP stores each edge in both directions.
  const std::int64_t bytes = (4 * edges) + (&format == &kNpz && values == 0 ? 8 * edges : values);
  // The sixteenth is for the rows' offsets.
  return bytes / 16 * 17 * (&format == &kGap || &format == &kWeightedGap ? 2 : 1);
}

void set_bare_widths(const Executor& host, const ConvertOptions& options, Relation& graph) {
  const auto set = [&](Array& array, IndexWidth width, std::int64_t largest, const char* name) {
    if (width != IndexWidth::automatic)
      array = with_type(host, array, choose_type(host, width, largest, name));
  };
  const IndexWidth width = options.build.index_width;
  set(graph.indices, width, graph.num_columns() - 1, "indices");
  set(graph.offsets, options.offset_width == IndexWidth::automatic ? width : options.offset_width,
      graph.num_edges(), "offsets");
}

class Conversion {
 public:
  Conversion(const Paths& inputs, const std::filesystem::path& output,
             const ConvertOptions& options, const ProgressCallback& progress)
      : files_(expand_patterns(inputs)), output_(output), options_(options), progress_(progress) {}

  ConvertSummary run() {
    require_valid(files_, options_.read, options_.build);
    const Target target = target_for(output_, options_);
    const BuildOptions build = options_for(target.format, options_.build);
    const bool is_native = &target.format == &kCsr;
    claim_output(is_native);
    if (std::optional<TypedJob> typed =
            is_native && !staged_ ? whole_typed_job(files_, options_.read, build) : std::nullopt) {
      typed->progress = progress_;
      return run_typed_job(*typed, options_.resources, [&](Workspace& workspace) {
        const std::unique_ptr<OutputSpace> space =
            make_space(workspace, target, tables_in(typed->schema));
        TypedJobResult result = run_typed_route(workspace, *typed);
        write_typed(workspace, result, space.get());
        return result.summary;
      });
    }
    const bool only_joins = is_native && files_.size() == 1 && shards::is_shard_folder(files_[0]) &&
                            options_.read == ReadOptions{} && build == BuildOptions{};
    return run_job(files_, {options_.read, build, {}, options_.resources}, progress_,
                   [&](Workspace& workspace, const Job& job) {
                     const std::unique_ptr<OutputSpace> space =
                         make_space(workspace, target, files_);
                     JobResult result =
                         only_joins ? open_shards(workspace, files_[0]) : run_route(workspace, job);
                     std::optional<Relation> whole;
                     time_stage(workspace.executor(), "write", result.summary.timings,
                                [&] { whole = write(workspace, target, result, space.get()); });
                     if (options_.fingerprint)
                       result.summary.fingerprint = fingerprint_written(workspace, whole);
                     return result.summary;
                   });
  }

 private:
  /// Throws if the output cannot be written, or would replace a file that is read.
  void claim_output(bool is_native) {
    Paths others = with_order_file(files_, options_.build);
    std::error_code absent;
    if (options_.shards) {
      for (const auto& entry : std::filesystem::recursive_directory_iterator(output_, absent)) {
        if (is_read(others, options_.read, entry)) refuse_overwriting(entry);
      }
      staged_.emplace(output_);
      return;
    }
    // A stored graph may be changed on its own path, since the old file stays whole until the new
    // one is.
    const auto is_replaced = [&](const std::filesystem::path& input) {
      return is_native && std::filesystem::equivalent(input, output_, absent) &&
             is_stored_graph(input);
    };
    const bool changes_in_place =
        std::filesystem::exists(output_, absent) && std::erase_if(others, is_replaced) > 0;
    if (output_ != "-") require_valid_output(others, options_.read, output_);
    if (changes_in_place)
      lock_.emplace(output_, [&] { progress_ ? progress_({Stage::read}) : poll_cancel(); });
  }

  /// Returns null where the job is short, has no threads or memory to spare, or may write far less
  /// than it reads.
  [[nodiscard]] std::unique_ptr<OutputSpace> make_space(const Workspace& workspace,
                                                        const Target& target,
                                                        const Paths& inputs) const {
    constexpr std::int64_t kLeastInput = std::int64_t{32} << 20;
    const BuildOptions& build = options_.build;
    if (workspace.host().threads() < kThreadsWorthMapping || options_.resources.memory_limit ||
        staged_ || output_ == "-" || target.compression != Compression::none ||
        compression_of(output_) != Compression::none || !build.where.empty() || build.min_degree ||
        (inputs.size() == 1 && stored_bytes(inputs[0]) < kLeastInput))
      return nullptr;
    return std::make_unique<OutputSpace>(
        output_,
        [&workspace, &format = target.format, &build] {
          return expected_bytes(workspace, format, build);
        },
        workspace.budget().host()->limit() / 16);
  }

  /// A graph that was never whole in memory is mapped from its new file.
  [[nodiscard]] std::string fingerprint_written(const Workspace& workspace,
                                                const std::optional<Relation>& whole) const {
    if (whole && whole->device().is_cuda()) return fingerprint_of(workspace.executor(), *whole);
    const Executor& host = workspace.paged();
    workspace.mappings().start_watching();
    return fingerprint_of(
        host, whole ? *whole : map_csr(host, output_, {.verify = false}, &workspace.mappings()));
  }

  [[nodiscard]] ProgressCallback watching_lock() const {
    return [this](const Progress& done) {
      if (lock_ && done.done == done.total) lock_->require_unchanged();
      if (progress_) progress_(done);
    };
  }

  void write_typed(Workspace& workspace, TypedJobResult& result, OutputSpace* space) const {
    const Executor& host = workspace.paged();
    time_stage(host, "write", result.summary.timings,
               [&] { save_csr(host, result.graph, output_, watching_lock(), space); });
    auto summary = result.summary.relations.begin();
    for (const auto& [type, relation] : result.graph.relations) {
      if (options_.fingerprint) (summary++)->fingerprint = fingerprint_of(host, relation);
    }
  }

  /// Returns the graph, if it is whole in memory.
  std::optional<Relation> write(Workspace& workspace, const Target& target, JobResult& result,
                                OutputSpace* space) const {
    const Executor& host = workspace.paged();
    if (&target.format == &kCsr && !staged_) {
      save_csr(workspace.executor(), stream_of(result.graph), output_, watching_lock(), space);
      const auto* const whole = std::get_if<Relation>(&result.graph);
      return whole != nullptr ? std::optional(*whole) : std::nullopt;
    }
    Relation graph = gather(workspace, std::move(result.graph), host);
    if (staged_) {
      shards::write_shards(host, graph, options_.shards.value_or(1), staged_->path(), progress_);
      shards::publish_folder(staged_->path(), output_);
      return graph;
    }
    if (&target.format == &kBareArrays) set_bare_widths(host, options_, graph);
    const auto transposer = [&](const Relation& rows) { return transpose_within(workspace, rows); };
    const auto is_input = [&](const std::filesystem::path& file) {
      return is_read(with_order_file(files_, options_.build), options_.read, file);
    };
    result.summary.names_guarded =
        export_graph(host, graph, output_, target,
                     {transposer, options_.exact_labels, progress_, is_input, space});
    return graph;
  }

  Paths files_;
  const std::filesystem::path& output_;
  const ConvertOptions& options_;
  const ProgressCallback& progress_;
  std::optional<FileLock> lock_;
  std::optional<shards::StagedFolder> staged_;
};

}  // namespace

ConvertSummary convert(const Paths& inputs, const std::filesystem::path& output,
                       const ConvertOptions& options, const ProgressCallback& progress) {
  const TraceRange trace;
  return Conversion(inputs, output, options, progress).run();
}

}  // namespace csrforge
