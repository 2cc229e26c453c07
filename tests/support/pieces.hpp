// Reading without building, with the size of the pieces chosen.
#pragma once

#include "core/tuning.hpp"
#include "read/read_edges.hpp"

namespace csrforge::test {

/// Reads files in pieces of that size, or with 0 in those that suit the device.
inline RawEdges read_in_pieces(const Executor& on, const Paths& inputs, const ReadOptions& read,
                               const BuildOptions& build, std::size_t piece_bytes,
                               ReadSummary& summary) {
  std::vector<Source> sources;
  for (const std::filesystem::path& input : inputs) sources.push_back({input});
  Tuning tuning = tuning_of(on);
  tuning.piece_bytes = piece_bytes;
  Workspace workspace(with_tuning(on, tuning));
  // The names outlive the workspace, so they are kept out of its budget.
  return read_edges(workspace, {sources, read, build, {}, false, std::make_shared<NameTable>(on)},
                    summary);
}

}  // namespace csrforge::test
