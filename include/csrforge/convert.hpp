// Calls that start from files and choose their own device, as the commands do.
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

#pragma GCC visibility push(default)
namespace csrforge {

struct Resources {
  /// Unset: whichever should finish first, and the CPU where the GPU is unusable or too small.
  std::optional<Device> device{};
  /// As in ExecutorOptions.
  int threads = 0;
  /// In bytes. Unset: nine tenths of what is free. A graph that does not fit is built in ranges.
  std::optional<std::size_t> memory_limit{};
  std::optional<std::size_t> device_memory_limit{};
  /// For what host memory cannot hold. Unset: `$TMPDIR`, else `/var/tmp`.
  std::optional<std::filesystem::path> temp_dir{};
};

struct ConvertOptions {
  ReadOptions read{};
  BuildOptions build{};
  OutputFormat output_format = OutputFormat::automatic;
  Resources resources{};
  /// As in `write_graph`.
  bool exact_labels = false;
  /// The output is a folder of at most this many shards.
  std::optional<std::int64_t> shards{};
  /// For OutputFormat::arrays. Automatic: as `build.index_width` says.
  IndexWidth offset_width = IndexWidth::automatic;
  /// The summary gets the graph's `fingerprint`, which costs a pass over it.
  bool fingerprint = false;
};

/// `read_graph` on the device that `resources` name or choose, with the result in host memory.
ReadResult read_to_host(const std::vector<std::filesystem::path>& inputs,
                        const ReadOptions& read = {}, const BuildOptions& build = {},
                        const Resources& resources = {}, const ProgressCallback& progress = {});

/// `build_graph` within the limits of `resources`, with the edges and the result in host memory. It
/// runs on the CPU unless they name a device.
BuildResult build_to_host(const EdgeArrays& edges, const BuildOptions& options,
                          const Resources& resources);

struct ConvertSummary : ReadSummary {
  GraphProperties graph;
  std::int64_t num_edges = 0;
  Device device;
  /// The names in a CSV or TSV output that got an apostrophe, so that no spreadsheet runs them.
  std::int64_t names_guarded = 0;
  std::string fingerprint{};
  /// For a typed graph, each relation has a summary with its type. The counts above are their sums.
  std::vector<ConvertSummary> relations{};
  std::string edge_type{};
};

/// `read_graph`, then `write_graph`. An output that cannot be written is refused before any
/// reading. A folder of shards is joined as it is, unless something in `read` or `build` is set.
/// A typed graph is written whole to a `.csr` file, unless `read.edge_type` picks one relation.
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
  /// Adds the `structure_statistics`, and to the CSV file each vertex's component, core and
  /// triangles.
  bool structure = false;
};

struct StatsSummary : ConvertSummary {
  GraphStatistics statistics;
};

/// `read_graph`, then `graph_statistics`. The files appear whole or not at all.
StatsSummary stats(const std::vector<std::filesystem::path>& inputs,
                   const StatsOptions& options = {}, const ProgressCallback& progress = {});

}  // namespace csrforge
#pragma GCC visibility pop
