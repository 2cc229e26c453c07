// The parts of `write_graph` that a job calls by themselves, and the files beside an output.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/export.hpp"
#include "formats/format.hpp"

namespace csrforge {

/// Lists the files for the graph's labels and further columns, in any format but .csr.
std::vector<std::filesystem::path> files_written_beside(const Relation& graph,
                                                        const std::filesystem::path& path,
                                                        const Target& target);

/// Writes any format but .csr, and returns warnings. The graph is as `WriteJob` describes it.
std::vector<std::string> export_graph(const Executor& host, const Relation& graph,
                                      const std::filesystem::path& path, const Target& target,
                                      const Transposer& transposer, bool exact_labels,
                                      const ProgressCallback& progress);

/// Returns the format that an output's name asks for. Throws UsageError if it asks for none.
CSRFORGE_EXPORT OutputFormat output_format_of(const std::filesystem::path& path);

/// With neither labels nor values, this graph has no such file.
struct SideFile {
  std::filesystem::path path;
  std::optional<Labels> labels{};
  std::optional<Array> values{};
  bool is_time = false;

  [[nodiscard]] bool is_needed() const { return labels || values; }
};

std::vector<SideFile> side_files(const Relation& graph, const std::filesystem::path& path,
                                 const Format& format);

void write_side_file(Output& output, const SideFile& file);

}  // namespace csrforge
