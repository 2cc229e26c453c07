// Finding the Parquet files among the inputs.
#pragma once

#include "formats/format.hpp"

namespace csrforge {

struct ParquetPart {
  std::filesystem::path path;
  /// The place of its file or folder among the inputs.
  std::size_t input = 0;
  /// The columns that Hive's partitioning has moved to the folders' names, with any value.
  std::vector<std::pair<std::string, std::optional<std::string>>> keys{};
};

/// Lists the Parquet files among the inputs, those of a folder in order of name.
std::vector<ParquetPart> parquet_parts(const Paths& inputs);

bool is_parquet(const std::filesystem::path& path);

}  // namespace csrforge
