// The commands `convert` and `stats`, from files to files.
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
#include "csrforge/stats.hpp"
#include "csrforge/write.hpp"

namespace csrforge {

struct Resources {
  /// Unset: whichever should finish first, and the CPU where the GPU is unusable or too small.
  std::optional<Device> device{};
  /// As in ExecutorOptions.
  int threads = 0;
};

struct ConvertOptions {
  ReadOptions read{};
  BuildOptions build{};
  OutputFormat output_format = OutputFormat::automatic;
  Resources resources{};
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

struct StatsOptions {
  ReadOptions read{};
  BuildOptions build{};
  /// A CSV file for the `vertex_statistics` of both directions.
  std::optional<std::filesystem::path> per_vertex{};
  /// Put no apostrophe there before a name that a spreadsheet would run as a formula.
  bool exact_labels = false;
  /// An SVG file for the degree distributions.
  std::optional<std::filesystem::path> plot{};
  Resources resources{};
};

struct StatsSummary : ConvertSummary {
  GraphStatistics statistics;
};

/// `read_graph`, then `graph_statistics`. The files appear whole or not at all.
StatsSummary stats(const std::vector<std::filesystem::path>& inputs,
                   const StatsOptions& options = {}, const ProgressCallback& progress = {});

}  // namespace csrforge
