// A folder of shards and its manifest, as docs/shards.md lays them down.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "csrforge/build.hpp"
#include "csrforge/shards.hpp"
#include "graph/stream.hpp"
#include "memory/mappings.hpp"

namespace csrforge::shards {

/// Returns the whole graph of a folder, with each shard checked as its turn comes. `host` gives the
/// memory.
GraphStream stream_folder(const Executor& host, const std::filesystem::path& folder,
                          Mappings* mappings);

inline constexpr const char* kManifestFile = "manifest.json";
/// In the folder of a typed graph, the file with its sets and its relations less their edges.
inline constexpr const char* kTypesFile = "types.csr";

struct Manifest {
  ShardsInfo info;
  IndexWidth index_width = IndexWidth::automatic;
  /// By file, the checksum of its header, which covers those of its arrays.
  std::map<std::string, std::string> checksums;
};

bool is_shard_folder(const std::filesystem::path& path);

/// Takes the checksums from the files, which are in the folder already.
void write_manifest(const std::filesystem::path& folder, const ShardsInfo& info,
                    IndexWidth index_width);
Manifest read_manifest(const std::filesystem::path& folder);

}  // namespace csrforge::shards
