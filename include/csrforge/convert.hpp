#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "csrforge/build.hpp"
#include "csrforge/executor.hpp"
#include "csrforge/graph.hpp"
#include "csrforge/progress.hpp"
#include "csrforge/read.hpp"
#include "csrforge/write.hpp"

namespace csrforge {

struct ConvertOptions {
  ReadOptions read{};
  BuildOptions build{};
  OutputFormat output_format = OutputFormat::automatic;
  /// Unset: whichever should finish first, and the CPU where the GPU is unusable or too small.
  std::optional<Device> device{};
  /// As in ExecutorOptions.
  int threads = 0;
};

struct ConvertSummary : ReadSummary {
  GraphProperties graph;
  std::int64_t num_edges = 0;
  Device device;
};

/// `read_graph`, then `write_graph`. An output that cannot be written is refused before any
/// reading.
ConvertSummary convert(const std::vector<std::filesystem::path>& inputs,
                       const std::filesystem::path& output, const ConvertOptions& options = {},
                       const ProgressCallback& progress = {});

}  // namespace csrforge
