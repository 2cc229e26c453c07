// An input that csrforge wrote, with the files beside it: finding them, and reading the input as
// they say.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "formats/export_manifest.hpp"

namespace csrforge {

/// Lists each folder once, however many inputs lie in it.
class FolderListings {
 public:
  /// Lists the files that exist and are named as those beside this path would be.
  Paths side_files_beside(const std::filesystem::path& path);

 private:
  std::map<std::filesystem::path, std::vector<std::string>> names_;
};

struct Export {
  std::filesystem::path path;
  /// Release 0.2 wrote none.
  std::optional<ExportManifest> manifest;
  /// What follows the export's name in those of the files beside it.
  std::vector<std::string> suffixes;
  /// The file holds its own labels and attributes.
  bool is_table = false;

  [[nodiscard]] bool has(std::string_view suffix) const {
    return std::ranges::count(suffixes, suffix) > 0;
  }
  [[nodiscard]] bool has_labels() const {
    return std::ranges::any_of(kLabelSuffixes,
                               [&](std::string_view suffix) { return has(suffix); });
  }
};

/// Returns nothing for a file that has neither a manifest nor the files of release 0.2 beside it.
/// With `by_extension`, such files count only beside a name that csrforge gives its outputs.
std::optional<Export> find_export(const std::filesystem::path& path, FolderListings& listings,
                                  bool by_extension);

/// Throws DataError unless the files are those that the manifest lists.
void verify_export(const Export& found, int threads);

/// Says whether the options give a table's columns other uses than csrforge wrote them for.
bool reinterprets_table(const ReadOptions& read);

/// Sets whatever the request leaves open, so that the file itself is read as it was written.
void follow_manifest(const Executor& host, const Export& found, text::Request& request);

struct SideJob {
  const Executor& executor;
  /// An executor on the CPU, within the job's limits.
  const Executor& host;
  /// The options as they were given.
  const text::Request& asked;
  unsigned& marks;
};

/// The edges are all those of the export, in its order, and are not yet numbered.
void take_side_files(const Export& found, const SideJob& job, RawEdges& edges);

/// Reads a file of labels. They are names, unless `may_be_ids` and each is an integer as csrforge
/// writes one.
Labels read_label_file(const Executor& host, const std::filesystem::path& path, bool may_be_ids);

/// Reads a user's own file of labels, which may have a byte-order mark and blank lines.
Labels read_order_file(const Executor& host, const std::filesystem::path& path);

}  // namespace csrforge
