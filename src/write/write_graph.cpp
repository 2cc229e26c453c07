// Writing a graph in any format, with files beside it for what the format has no place for.
#include "write/write_graph.hpp"

#include <algorithm>
#include <deque>

#include "core/backend.hpp"
#include "core/messages.hpp"
#include "core/trace.hpp"
#include "csrforge/build.hpp"
#include "csrforge/csr_file.hpp"
#include "graph/coo.hpp"
#include "graph/relation.hpp"
#include "graph/validate.hpp"
#include "read/side_inputs.hpp"

namespace csrforge {

namespace fs = std::filesystem;

std::vector<fs::path> files_written_beside(const Relation& graph, const fs::path& path,
                                           const Target& target) {
  std::vector<fs::path> paths;
  for (const SideFile& file : side_files(graph, path, target.format)) {
    if (file.is_needed() && path != "-") paths.push_back(file.path);
  }
  return paths;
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
  const Graph by_source = graph.rows == Rows::source ? graph : transpose(executor, graph);
  const Relation local =
      checked_on_device(host, to_graph(copy_into(executor, to_relation(by_source), host)));
  return export_graph(
      host, local, path, target, [&](const Relation& rows) { return transpose(host, rows); },
      exact_labels, progress);
}

std::vector<std::string> export_graph(const Executor& host, const Relation& graph,
                                      const fs::path& path, const Target& target,
                                      const Transposer& transposer, bool exact_labels,
                                      const ProgressCallback& progress) {
  // The graph's file is the last to take its name.
  std::deque<Output> outputs;
  target.format.write(
      {host, graph,
       outputs.emplace_front(path, Output::Options{host.threads(), target.compression, progress}),
       transposer, exact_labels});
  std::vector<std::string> warnings;
  if (target.format.review != nullptr) {
    for (const std::string& warning : target.format.review(host, graph))
      warnings.push_back(located(path.string(), 0, warning));
  }
  const std::vector<SideFile> beside = side_files(graph, path, target.format);
  if (path == "-" && std::ranges::any_of(beside, &SideFile::is_needed)) {
    warnings.emplace_back(
        "standard output has no files beside it, so whatever labels, attributes or edge ids the "
        "format has no place for were left out");
  }
  std::vector<fs::path> older = path == "-" ? std::vector<fs::path>{} : side_files_beside(path);
  for (const SideFile& file : beside) {
    if (path == "-" || !file.is_needed()) continue;
    write_side_file(outputs.emplace_front(
                        file.path, Output::Options{host.threads(), Compression::none, progress}),
                    file);
    std::erase(older, file.path);
  }
  for (const fs::path& file : older) {
    warnings.push_back(located(file.string(), 0,
                               "this file is older and does not belong to the new graph; remove "
                               "it, or it may be read with that"));
  }
  commit_together(outputs);
  return warnings;
}

}  // namespace csrforge
