// Folders of shards, which the Python package's csrforge.distributed writes. `convert` joins one.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "csrforge/csr_file.hpp"

#pragma GCC visibility push(default)
namespace csrforge {

struct ShardInfo {
  /// Inside the folder.
  std::string file;
  std::int64_t first_row = 0;
  std::int64_t num_rows = 0;
  std::int64_t num_edges = 0;
};

/// The properties are those of the whole graph.
struct ShardsInfo : GraphProperties {
  int version = 0;
  std::int64_t num_edges = 0;
  /// In the order of their rows.
  std::vector<ShardInfo> shards;
  /// A `.csr` file with the graph's vertices and labels but no edges; empty if it has no labels.
  std::string labels_file;
  std::map<std::string, AttributeType> attributes{};
  OptionRecord options{};
};

/// Reads and checks the manifest alone.
ShardsInfo read_shards_info(const std::filesystem::path& folder);

struct Shard {
  /// Its row r is the whole graph's row `first_row + r`. Its indices are the whole graph's.
  Graph graph;
  std::int64_t first_row = 0;
};

/// As `load_csr`. A file that is not the one the manifest lists is a DataError.
Shard load_shard(const Executor& executor, const std::filesystem::path& folder, std::int64_t index,
                 const LoadOptions& options = {});

}  // namespace csrforge
#pragma GCC visibility pop
