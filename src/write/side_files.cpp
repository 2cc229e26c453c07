// Naming and writing the files beside an output.
#include <fmt/core.h>

#include "formats/labels.hpp"
#include "formats/npy.hpp"
#include "formats/writing.hpp"
#include "write/write_graph.hpp"

namespace csrforge {
namespace {

namespace fs = std::filesystem;

/// Escapes as in a URL whatever could pick another folder, or the file of the edge ids.
std::string escaped(std::string_view name) {
  std::string text;
  for (const char letter : name) {
    const bool is_plain =
        letter != '/' && letter != '\\' && letter != '%' && !(text.empty() && name == "edge_ids");
    text += is_plain ? std::string{letter} : fmt::format("%{:02X}", letter);
  }
  return text;
}

}  // namespace

std::vector<SideFile> side_files(const Relation& graph, const fs::path& path,
                                 const Format& format) {
  const auto named = [&](const std::string& suffix) { return fs::path(path) += suffix; };
  std::vector<SideFile> files{
      {named(".edge_ids.npy"), std::nullopt, column_values(graph.columns, kEdgeIds)}};
  if (format.is_table) return files;
  const std::optional<Labels> none;
  files.insert(
      files.begin(),
      {{named(".labels.txt"), graph.bipartite ? none : graph.ends[0]->labels},
       {named(".source_labels.txt"), graph.bipartite ? graph.ends[0]->labels : none},
       {named(".destination_labels.txt"), graph.bipartite ? graph.ends[1]->labels : none}});
  for (const auto& [key, values, meaning, categories] : graph.columns) {
    if (key.role != Role::attribute) continue;
    files.push_back(
        {named(fmt::format(".{}.npy", escaped(key.name))), none, values, meaning == Meaning::time});
    files.push_back({named(fmt::format(".{}.categories.txt", escaped(key.name))), categories});
  }
  return files;
}

void write_side_file(Output& output, const SideFile& file) {
  if (file.labels) write_labels(output, *file.labels);
  if (!file.values) return;
  output.write(
      npy_header(file.is_time ? kNpyTime : npy_type(file.values->type()), {file.values->size()}));
  write_elements(output, *file.values);
}

}  // namespace csrforge
