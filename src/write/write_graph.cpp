// Writing a graph in any format, with files beside it for what the format has no place for.
#include "write/write_graph.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "core/backend.hpp"
#include "core/messages.hpp"
#include "core/trace.hpp"
#include "csrforge/build.hpp"
#include "csrforge/csr_file.hpp"
#include "formats/writing.hpp"
#include "graph/coo.hpp"
#include "graph/relation.hpp"
#include "graph/validate.hpp"
#include "read/exports.hpp"
#include "write/side_files.hpp"

namespace csrforge {

namespace fs = std::filesystem;

namespace {

/// Returns the files that an earlier export of this name has left, and that are still as it left
/// them.
Paths files_left_by(const fs::path& path, int threads) try {
  Paths files;
  for (const ListedFile& listed : read_export_manifest(path).value_or(ExportManifest{}).files) {
    const fs::path file = with_suffix(path, listed.suffix);
    if (std::error_code absent;
        !listed.suffix.empty() && fs::is_regular_file(file, absent) &&
        describe_file(File::open_to_read(file), listed.suffix, threads) == listed)
      files.push_back(file);
  }
  return files;
} catch (const DataError&) {
  // A damaged manifest is about to be replaced, and vouches for no file.
  return {};
}

/// Standard output has no files beside it.
void require_no_side_files(const ExportPlan& plan, const Format& format) {
  for (const SideFile& file : plan.files) {
    if (file.suffix == suffix_for(kEdgeIds, kArraySuffix))
      throw DataError("standard output has no place for the edge ids; name a file");
    if (file.values && format.is_table && !format.is_document) {
      throw DataError(
          "a table of edges has no place for the attributes of the vertices, and standard output "
          "has no files beside it; name a file, or pass `.output_format = OutputFormat::graphml`");
    }
    if (!format.is_table) {
      throw DataError(
          fmt::format("{} has no place for labels or attributes, and standard output has no files "
                      "beside it; name a file, or pass `.output_format = OutputFormat::csv`",
                      format.extensions[0]));
    }
  }
}

}  // namespace

void refuse_overwriting(const fs::path& input) {
  throw UsageError(fmt::format("{} is an input and would be lost; name another output",
                               excerpt(input.string())));
}

OutputFormat output_format_of(const fs::path& path) {
  return target_of(path, OutputFormat::automatic).format.output;
}

std::vector<std::string> write_graph(const Executor& executor, const Graph& graph,
                                     const fs::path& path, OutputFormat format,
                                     const ProgressCallback& progress, bool exact_labels) {
  const TraceRange trace;
  const Target target = target_of(path, format);
  if (target.format.output == OutputFormat::csr) {
    save_csr(executor, graph, path, progress);
    return {};
  }
  const Executor host = host_executor(executor);
  Graph by_source = graph.rows == Rows::source ? graph : transpose(executor, graph);
  if (target.format.sorts_rows && by_source.order != Order::sorted)
    by_source = to_graph(regroup(executor, checked_on_device(executor, by_source), Rows::source));
  const Relation local =
      checked_on_device(host, to_graph(copy_into(executor, to_relation(by_source), host)));
  export_graph(
      host, local, path, target,
      {[&](const Relation& rows) { return transpose(host, rows); }, exact_labels, progress});
  return {};
}

std::int64_t export_graph(const Executor& host, const Relation& whole, const fs::path& path,
                          const Target& target, const ExportOptions& options) {
  const std::optional<Relation> half =
      target.format.is_document ? undirected_half(host, whole) : std::nullopt;
  const Relation& graph = half ? *half : whole;
  ExportPlan plan = plan_export(host, graph, path, target.format, options.exact_labels);
  const std::int64_t names_guarded = plan.names_guarded;
  const fs::path manifest = with_suffix(path, kManifestSuffix);
  Paths stale;
  if (path == "-") {
    require_no_side_files(plan, target.format);
    plan = {};
  } else {
    // Older files beside the output would be read with it, unless a manifest leaves them out.
    std::error_code absent;
    plan.needs_manifest |=
        fs::exists(manifest, absent) || !FolderListings().side_files_beside(path).empty();
    stale = files_left_by(path, host.threads());
  }

  // The manifest is the first to take its name and the graph's file the last, so a reader that
  // comes between finds files that do not match.
  std::deque<Output> outputs;
  const auto open = [&](const fs::path& file, Compression compression) -> Output& {
    if (file != path && options.is_input(file)) refuse_overwriting(file);
    std::erase(stale, file);
    return outputs.emplace_front(
        file, Output::Options{host.threads(), compression, options.progress, options.space});
  };
  const auto list_newest = [&](const std::string& suffix) {
    outputs.front().sync();
    plan.manifest.files.push_back(describe_file(outputs.front().file(), suffix, host.threads()));
  };
  target.format.write({host, graph, open(path, target.compression), options.transposer,
                       options.exact_labels, half.has_value()});
  if (plan.needs_manifest) list_newest("");
  for (const SideFile& file : plan.files) {
    write_side_file(open(with_suffix(path, file.suffix), Compression::none), file);
    list_newest(file.suffix);
  }
  if (plan.needs_manifest)
    open(manifest, Compression::none).write(encode_manifest(plan.manifest, path));
  commit_together(outputs);
  for (const fs::path& file : stale) {
    if (std::error_code ignored; !options.is_input(file)) fs::remove(file, ignored);
  }
  return names_guarded;
}

}  // namespace csrforge
