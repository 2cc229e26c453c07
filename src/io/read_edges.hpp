#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <vector>

#include "build/edge_store.hpp"
#include "csrforge/read.hpp"

namespace csrforge {

struct ReadJob {
  std::vector<std::filesystem::path> inputs;
  ReadOptions options{};
  std::optional<Shape> vertices{};
  ProgressCallback progress{};
  /// As in text::BodyOptions.
  std::size_t piece_bytes = 0;
};

/// Throws UsageError unless the options could read some input.
void require_valid(const std::vector<std::filesystem::path>& inputs, const ReadOptions& options);

/// The size of a regular file; 0 for anything else.
std::int64_t stored_bytes(const std::filesystem::path& input);

/// Appends the inputs' edges to `store` in order. Several inputs are read side by side, and the
/// error thrown is that of the first one to have any.
ReadSummary read_edges(const Executor& executor, const ReadJob& job, EdgeStore& store);

}  // namespace csrforge
