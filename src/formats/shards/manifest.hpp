// The manifest of a folder of shards, as docs/shards.md lays it down.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "csrforge/build.hpp"
#include "csrforge/shards.hpp"

namespace csrforge::shards {

inline constexpr const char* kManifestFile = "manifest.json";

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
