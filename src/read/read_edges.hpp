// Reading a job's inputs into one list of edges.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <vector>

#include "csrforge/read.hpp"
#include "read/read_file.hpp"

namespace csrforge {

struct ReadJob {
  std::vector<std::filesystem::path> inputs;
  ReadOptions options{};
  BuildOptions build{};
  ProgressCallback progress{};
  /// This limits the pieces of text, or is 0 for the size that suits the device.
  std::size_t piece_bytes = 0;
  /// If there is a workspace, edges that do not fit its device are spilled.
  Workspace* workspace = nullptr;
};

/// Returns the size of a regular file, and 0 for anything else.
std::int64_t stored_bytes(const std::filesystem::path& input);

/// Says whether the input is a regular file, as opposed to a pipe.
bool can_be_read_again(const std::filesystem::path& input);

void add_to_summary(const InputResult& result, ReadSummary& summary);
/// Takes `later` into `all`, or throws DataError if they cannot be one list.
void combine(InputResult& all, const InputResult& later, const std::filesystem::path& path);

/// Returns the inputs' edges in order. Several inputs are read side by side, and the
/// error thrown is that of the first one to have any, unless that is a pipe and has stalled.
RawEdges read_edges(const Executor& executor, const ReadJob& job, ReadSummary& summary);

}  // namespace csrforge
