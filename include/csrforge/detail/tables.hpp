// The library has no code for Parquet. The Python package lends it pyarrow through these hooks, so
// that such a job has the same options, limits and summary as any other.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "csrforge/convert.hpp"

#pragma GCC visibility push(default)
namespace csrforge::detail {

struct TableReader {
  BatchReader next;
  /// Returns the path of the file that is being read, for an error.
  std::function<std::string()> place;
  /// Adds what only the reader knows, once it has read.
  std::function<void(ReadSummary&)> complete;
};

/// Passes the bytes of a graph's table to the second argument. The graph is in host memory.
using TableWriter = std::function<void(const Graph&, const std::function<void(std::string_view)>&)>;

struct Tables {
  /// Returns nothing if the inputs are no tables. It is asked only if one is a folder or looks like
  /// one.
  std::function<std::optional<TableReader>()> open;
  TableWriter write;
};

/// These do as `convert`, `stats` and `write_graph` do.
ConvertSummary convert_with(const Tables& tables, const std::vector<std::filesystem::path>& inputs,
                            const std::filesystem::path& output, const ConvertOptions& options,
                            const ProgressCallback& progress);
StatsSummary stats_with(const Tables& tables, const std::vector<std::filesystem::path>& inputs,
                        const StatsOptions& options, const ProgressCallback& progress);
std::vector<std::string> write_with(const Tables& tables, const Executor& executor,
                                    const Graph& graph, const std::filesystem::path& path,
                                    const ConvertOptions& options,
                                    const ProgressCallback& progress);

/// Returns the object that `csrforge convert --json` prints, less the device and the times.
std::string summary_json(const ConvertSummary& summary);

}  // namespace csrforge::detail
#pragma GCC visibility pop
