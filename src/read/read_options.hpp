// Checking the options for reading before anything is read.
#pragma once

#include <filesystem>
#include <vector>

#include "csrforge/read.hpp"

namespace csrforge {

/// Throws UsageError unless the options could read some input.
void require_valid(const ReadOptions& options, const BuildOptions& build);
void require_valid(const std::vector<std::filesystem::path>& inputs, const ReadOptions& options,
                   const BuildOptions& build);

/// Lists the files that the options for labels name.
std::vector<std::filesystem::path> label_files(const ReadOptions& options);

}  // namespace csrforge
