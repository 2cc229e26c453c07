// OUTPUT.csrforge.json, which says what an export's format cannot. docs/exports.md lays it down.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "formats/format.hpp"

namespace csrforge {

inline constexpr std::string_view kManifestSuffix = ".csrforge.json";
/// For one set of vertices, for the sources, and for the destinations.
inline constexpr std::array<std::string_view, 3> kLabelSuffixes{".labels.txt", ".source_labels.txt",
                                                                ".destination_labels.txt"};
inline constexpr std::string_view kArraySuffix = ".npy";
inline constexpr std::string_view kCategoriesSuffix = ".categories.txt";

/// Returns what follows the output's name in that of a column's file.
std::string suffix_for(const ColumnKey& column, std::string_view ending);

/// Does the same for an attribute of the sources, or of the one set, and of the destinations.
std::string vertex_suffix_for(int side, const ColumnKey& column, std::string_view ending);

struct ListedFile {
  /// What follows the output's name. The output itself has none.
  std::string suffix;
  std::int64_t bytes = 0;
  std::string checksum;

  friend bool operator==(const ListedFile&, const ListedFile&) = default;
};

ListedFile describe_file(const File& file, std::string suffix, int threads);

struct ExportManifest {
  const Format* format = nullptr;
  /// The layout is not recorded.
  GraphProperties graph{};
  /// `keep` for a side without labels.
  std::array<Ids, 2> ids{};
  /// The weights and the attributes, with the types that they have as they are read.
  Schema columns{};
  /// The type of the weights in the file.
  std::optional<ElementType> stored_weights{};
  bool is_guarded = false;
  std::vector<ListedFile> files{};
  /// The attributes of the vertices. One set has only the first list.
  std::array<Schema, 2> vertex_columns{};
};

inline std::filesystem::path with_suffix(std::filesystem::path path, std::string_view suffix) {
  return path += suffix;
}

std::string encode_manifest(const ExportManifest& manifest, const std::filesystem::path& output);

/// Returns nothing if the output has no manifest. The files are not looked at.
std::optional<ExportManifest> read_export_manifest(const std::filesystem::path& output);

}  // namespace csrforge
