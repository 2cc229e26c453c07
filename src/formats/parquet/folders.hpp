// Parquet files and folders. The pages are pyarrow's work, which the Python package lends.
#pragma once

#include "core/export.hpp"
#include "formats/format.hpp"
#include "table/table.hpp"

namespace csrforge {

struct ParquetLibrary {
  std::function<Table(const std::filesystem::path&)> open;
  /// Passes the file's bytes to the second argument. The graph is as WriteJob describes it.
  std::function<void(const Graph&, const std::function<void(std::string_view)>&)> write;
};

/// Empty unless a front end has filled it, which it does before any job runs.
CSRFORGE_EXPORT ParquetLibrary& parquet_library();

struct ParquetPart {
  std::filesystem::path path;
  /// The place of its file or folder among the inputs.
  std::size_t input = 0;
  /// The columns that Hive's partitioning has moved to the folders' names, with any value.
  std::vector<std::pair<std::string, std::optional<std::string>>> keys{};
};

/// Lists the Parquet files among the inputs, those of a folder in order of name.
std::vector<ParquetPart> parquet_parts(const Paths& inputs);

}  // namespace csrforge
