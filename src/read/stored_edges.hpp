// A built graph among the inputs: by itself, or as the first edges of a graph that grows.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "formats/reading.hpp"

namespace csrforge {

/// Puts the entries of a graph before the edges. They go to the device if they fit
/// there, and otherwise count as spilled. If the graph `grows`, the known ids are its vertices.
void prepend_entries(Workspace& workspace, const Relation& stored, bool grows, RawEdges& edges);

/// Returns the graph as its growth starts from it, with warnings of what will not be as it was.
Relation start_growing(Relation stored, const std::filesystem::path& path,
                       const BuildOptions& options, std::vector<std::string>& warnings);

/// Returns what the stored graph and the further inputs declare together. Throws DataError unless
/// their weights and attributes match.
Declaration declare_growth(const Relation& stored, const std::filesystem::path& path,
                           const InputResult& added, const BuildOptions& options,
                           std::vector<std::string>& warnings);

}  // namespace csrforge
