// Writing a folder of shards, on one machine or from many.
#pragma once

#include <filesystem>
#include <string>

#include "core/export.hpp"
#include "csrforge/progress.hpp"
#include "formats/shards/folder.hpp"

namespace csrforge::shards {

CSRFORGE_EXPORT std::string shard_name(std::int64_t index);

/// Makes a hidden folder beside the output, which the caller removes unless it is published. Throws
/// if the output holds anything but shards.
CSRFORGE_EXPORT std::filesystem::path stage_folder(const std::filesystem::path& output);
CSRFORGE_EXPORT void publish_folder(const std::filesystem::path& staged,
                                    const std::filesystem::path& output);

/// Adds the labels and the manifest to the shards that `info` lists. Of `graph`, only the vertices
/// and the properties count.
void complete_folder(const Executor& host, Relation graph, ShardsInfo info, IndexWidth width,
                     const std::filesystem::path& folder);

/// Cuts a graph in host memory into at most that many shards, with about equal entries.
void write_shards(const Executor& host, const Relation& graph, std::int64_t count,
                  const std::filesystem::path& folder, const ProgressCallback& progress);

/// A staged folder for as long as this lives.
class StagedFolder {
 public:
  explicit StagedFolder(const std::filesystem::path& output) : path_(stage_folder(output)) {}
  StagedFolder(const StagedFolder&) = delete;
  StagedFolder& operator=(const StagedFolder&) = delete;
  ~StagedFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace csrforge::shards
