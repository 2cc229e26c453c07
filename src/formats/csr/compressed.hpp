// A compressed .csr file. Its arrays are written and mapped in a plain copy that has no name for
// long.
#pragma once

#include <filesystem>

#include "core/file.hpp"

namespace csrforge::csr {

/// Goes by the name, such as `graph.csr.zst`.
bool is_compressed(const std::filesystem::path& path);

/// Reads no more than the header of such a file.
bool is_compressed_typed(const std::filesystem::path& path);

/// Opens a plain file, or unpacks a compressed one in the folder. Messages name the `path`.
File open_plain(const std::filesystem::path& path, const std::filesystem::path& temp_folder);

}  // namespace csrforge::csr
