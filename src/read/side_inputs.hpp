// Reading back the files that csrforge wrote beside a graph: its labels, attributes and edge ids.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "csrforge/read.hpp"
#include "ids/raw_edges.hpp"

namespace csrforge {

/// Lists, by name, the files that exist and are named as those beside this path would be.
std::vector<std::filesystem::path> side_files_beside(const std::filesystem::path& path);

struct SideJob {
  const Executor& executor;
  /// An executor on the CPU, within the job's limits.
  const Executor& host;
  const ReadOptions& read;
  const BuildOptions& build;
  /// A file that does not fit the graph is an error, and not only a warning.
  bool is_strict = false;
};

/// The edges are all those of the file at `path`, in its order, and are not yet numbered. Whatever
/// the options set by themselves is not taken.
void take_side_files(const std::filesystem::path& path, const SideJob& job, RawEdges& edges,
                     std::vector<std::string>& warnings);

}  // namespace csrforge
