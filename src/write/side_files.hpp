// What an export needs beside its own file to give the graph back.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "formats/export_manifest.hpp"

namespace csrforge {

/// Holds labels or values.
struct SideFile {
  std::string suffix;
  std::optional<Labels> labels{};
  std::optional<Array> values{};
  bool is_time = false;
  /// The values get no header.
  bool is_bare = false;
};

void write_side_file(Output& output, const SideFile& file);

struct ExportPlan {
  std::vector<SideFile> files;
  /// Its list of files is still empty.
  ExportManifest manifest;
  /// The format alone would give another graph.
  bool needs_manifest = false;
  std::int64_t names_guarded = 0;
};

/// The graph is as `WriteJob` describes it.
ExportPlan plan_export(const Executor& host, const Relation& graph,
                       const std::filesystem::path& path, const Format& format, bool exact_labels);

}  // namespace csrforge
