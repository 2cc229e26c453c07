// The parts of `write_graph` that a job calls by themselves.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/export.hpp"
#include "formats/format.hpp"

namespace csrforge {

struct ExportOptions {
  Transposer transposer;
  bool exact_labels = false;
  ProgressCallback progress{};
  /// Says whether the job has read a file, which must then be neither replaced nor removed.
  std::function<bool(const std::filesystem::path&)> is_input = [](const std::filesystem::path&) {
    return false;
  };
  OutputSpace* space = nullptr;
};

/// Writes any format but .csr. The graph is as `WriteJob` describes it. Returns the number of names
/// that were guarded.
std::int64_t export_graph(const Executor& host, const Relation& graph,
                          const std::filesystem::path& path, const Target& target,
                          const ExportOptions& options);

[[noreturn]] void refuse_overwriting(const std::filesystem::path& input);

/// Returns the format that an output's name asks for. Throws UsageError if it asks for none.
CSRFORGE_EXPORT OutputFormat output_format_of(const std::filesystem::path& path);

}  // namespace csrforge
