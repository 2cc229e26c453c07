// The fingerprints of graphs in memory and in files.
#include "core/trace.hpp"
#include "formats/csr/file.hpp"
#include "graph/fingerprint.hpp"
#include "graph/validate.hpp"
#include "jobs/job.hpp"

namespace csrforge {

std::string fingerprint(const Executor& executor, const Graph& graph) {
  const TraceRange trace;
  const Relation local = on_device(executor, to_relation(graph));
  if (const auto fault = layout_fault(local)) throw DataError("the graph is unsound: " + *fault);
  return fingerprint_of(executor, local);
}

std::map<std::string, std::string> stored_fingerprints(const std::filesystem::path& path,
                                                       int threads) {
  const Workspace workspace(Device::cpu(), {.threads = threads});
  const Executor& host = workspace.paged();
  const bool is_folder = std::filesystem::is_directory(path);
  const LoadOptions unchecked{.verify = false};
  workspace.mappings().start_watching();
  if (!is_stored_typed(path))
    return {{"", fingerprint_of(
                     host, is_folder ? load_stored(workspace, path)
                                     : map_csr(host, path, unchecked, &workspace.mappings()))}};
  const TypedRelations graph = is_folder ? load_stored_typed(workspace, path)
                                         : map_typed(host, path, unchecked, &workspace.mappings());
  std::map<std::string, std::string> found;
  for (const auto& [type, relation] : graph.relations)
    found[type.text()] = fingerprint_of(host, relation);
  return found;
}

}  // namespace csrforge
