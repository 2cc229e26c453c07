// Reading one file of any format into a store.
#pragma once

#include "formats/reading.hpp"

namespace csrforge {

/// The file that stands for a folder of some format.
struct FolderEntry {
  std::filesystem::path file;
  InputFormat format;
};

std::optional<FolderEntry> enter_folder(const std::filesystem::path& folder);

InputResult read_input(const std::filesystem::path& path, ReadState& state, const InputJob& job);

}  // namespace csrforge
