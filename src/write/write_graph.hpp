// The parts of `write_graph` that a job calls by themselves.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "formats/format.hpp"

namespace csrforge {

/// Lists the files for the graph's labels and further columns, in any format but .csr.
std::vector<std::filesystem::path> files_written_beside(const Relation& graph,
                                                        const std::filesystem::path& path,
                                                        const Target& target);

/// Writes any format but .csr, and returns warnings. The graph is as `WriteJob` describes it.
std::vector<std::string> export_graph(const Executor& host, const Relation& graph,
                                      const std::filesystem::path& path, const Target& target,
                                      const Transposer& transposer,
                                      const ProgressCallback& progress);

}  // namespace csrforge
