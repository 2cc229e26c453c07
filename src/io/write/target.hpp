#pragma once

#include <filesystem>

#include "csrforge/write.hpp"
#include "io/write/output.hpp"

namespace csrforge {

struct Target {
  OutputFormat format;
  Compression compression;
};

/// What is to be written under that name. Throws UsageError if that is unclear.
Target target_of(const std::filesystem::path& path, OutputFormat given);

}  // namespace csrforge
