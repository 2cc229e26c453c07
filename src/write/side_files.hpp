// The files beside an output, which hold what its format has no place for.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "formats/format.hpp"

namespace csrforge {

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
