// Inputs that are named by a pattern, as a shell would have expanded it.
#pragma once

#include <filesystem>
#include <vector>

#include "core/export.hpp"

namespace csrforge {

/// Replaces each name that has a wildcard, and is no file's own, by its matches in order. One that
/// has none stays, and so is reported as missing.
CSRFORGE_EXPORT std::vector<std::filesystem::path> expand_patterns(
    const std::vector<std::filesystem::path>& inputs);

}  // namespace csrforge
