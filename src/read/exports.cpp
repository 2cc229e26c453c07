// Finding the files of an export, and turning its manifest into options.
#include "read/exports.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "builder/conditions.hpp"
#include "core/messages.hpp"
#include "formats/id_pairs.hpp"

namespace csrforge {
namespace {

namespace fs = std::filesystem;

/// `a.mtx.gz.time.npy` starts as the files beside `a.mtx` do, but lies beside `a.mtx.gz`.
bool belongs_to_another(const fs::path& file, std::size_t prefix_size) {
  const std::string name = file.filename();
  for (std::size_t dot = name.find('.', prefix_size); dot < name.size();
       dot = name.find('.', dot + 1)) {
    if (std::error_code absent;
        fs::exists(fs::path(file).replace_filename(name.substr(0, dot)), absent))
      return true;
  }
  return false;
}

/// Returns the format that csrforge writes under such a name, if it does.
const Format* format_written_as(const fs::path& path) {
  const std::string extension = extension_of(without_compression(path));
  const auto found = std::ranges::find_if(formats(), [&](const Format* format) {
    return format->write != nullptr && format->extensions[0] == extension;
  });
  return found != formats().end() ? *found : nullptr;
}

void follow_vertices_of_table(const Executor& host, const Export& found,
                              const ExportManifest& manifest, text::Request& request) {
  ReadOptions& read = request.read;
  BuildOptions& build = request.build;
  const GraphProperties& graph = manifest.graph;
  if (gives_labels(read) || request.keeps_ids() ||
      build.bipartite.value_or(graph.bipartite) != graph.bipartite)
    return;
  const bool has_no_labels = manifest.ids == std::array{Ids::keep, Ids::keep};
  if (build.ids.value_or(Ids::automatic) != Ids::automatic &&
      (has_no_labels || build.ids != manifest.ids[0]))
    return;
  build.bipartite = graph.bipartite;
  if (has_no_labels) {
    build.vertices = {graph.num_sources, graph.num_destinations};
    read.base = graph.base;
  } else if (!found.has_labels()) {
    build.ids = manifest.ids[0];
  } else {
    const auto labels_on = [&](int side) -> std::optional<Labels> {
      const std::string_view suffix = kLabelSuffixes.at(graph.bipartite ? side + 1 : 0);
      if (!found.has(suffix)) return std::nullopt;
      return read_label_file(host, with_suffix(found.path, suffix),
                             manifest.ids.at(side) != Ids::names);
    };
    Graph vertices{graph};
    vertices.source_labels = labels_on(0);
    vertices.destination_labels = graph.bipartite ? labels_on(1) : vertices.source_labels;
    read.numbering = std::make_shared<const Graph>(vertices);
  }
}

void follow_columns_of_table(const ExportManifest& manifest, text::Request& request) {
  ReadOptions& read = request.read;
  read.source = 1;
  read.target = 2;
  if (manifest.format->is_text()) {
    read.header = true;
    read.delimiter = manifest.format == &kTsv ? '\t' : ',';
  }
  // An attribute may well be called `type`, and say `undirected`.
  if (!request.build.symmetrize) request.build.symmetrize = false;
  const bool takes_all =
      read.attributes.empty() && (!read.weight || read.weight == Column("weight"));
  for (int number = 3; ColumnType column : manifest.columns) {
    if (column.key == kWeights && !read.weight && !read.drop_weights) read.weight = number;
    if (column.key != kWeights && takes_all)
      read.attributes.push_back({number, column.key.name, column.attribute_type()});
    if (column.meaning == Meaning::nullable) column.meaning = Meaning::number;
    request.columns.push_back(column);
    ++number;
  }
}

/// What the files beside an input will bring cannot be asked of the input itself.
void spare_side_files(const Export& found, text::Request& request) {
  const auto is_beside = [&](const std::string& name) {
    return found.has(suffix_for({Role::attribute, name}, kArraySuffix));
  };
  std::erase_if(request.build.where,
                [&](const std::string& text) { return is_beside(parse_condition(text).column); });
  std::erase_if(request.read.attributes, [&](const AttributeColumn& asked) {
    const std::string* const name = std::get_if<std::string>(&asked.column);
    return name != nullptr && (is_beside(*name) || *name == "all");
  });
  request.build.order_by.reset();
  if (found.has_labels() && renumbers(request.build.ids)) request.build.ids.reset();
}

}  // namespace

Paths FolderListings::side_files_beside(const fs::path& path) {
  const fs::path folder = path.has_parent_path() ? path.parent_path() : ".";
  const auto [listing, is_new] = names_.try_emplace(folder);
  std::vector<std::string>& names = listing->second;
  if (std::error_code error; is_new) {
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error))
      names.push_back(entry->path().filename());
    std::ranges::sort(names);
  }
  const std::string prefix = path.filename().string() + '.';
  Paths files;
  for (auto name = std::ranges::lower_bound(names, prefix);
       name != names.end() && name->starts_with(prefix); ++name) {
    const std::string_view suffix = std::string_view(*name).substr(prefix.size() - 1);
    const auto has_name_before = [&](std::string_view ending) {
      return suffix.size() > ending.size() + 1 && suffix.ends_with(ending);
    };
    const fs::path file = with_suffix(path, suffix);
    const bool is_so_named = std::ranges::count(kLabelSuffixes, suffix) > 0 ||
                             has_name_before(kArraySuffix) || has_name_before(kCategoriesSuffix);
    if (std::error_code absent; is_so_named && fs::is_regular_file(file, absent) &&
                                !belongs_to_another(file, prefix.size()))
      files.push_back(file);
  }
  return files;
}

std::optional<Export> find_export(const fs::path& path, FolderListings& listings,
                                  bool by_extension) {
  Export found{path, read_export_manifest(path)};
  if (found.manifest) {
    found.is_table = found.manifest->format->is_table;
    for (const ListedFile& file : found.manifest->files) {
      if (!file.suffix.empty()) found.suffixes.push_back(file.suffix);
    }
    return found;
  }
  const Format* const format = format_written_as(path);
  if (path == "-" || (format == nullptr && by_extension)) return std::nullopt;
  found.is_table = format != nullptr && format->is_table;
  for (const fs::path& file : listings.side_files_beside(path)) {
    const std::string suffix = file.string().substr(path.string().size());
    if (!found.is_table || suffix == suffix_for(kEdgeIds, kArraySuffix))
      found.suffixes.push_back(suffix);
  }
  return found.suffixes.empty() ? std::nullopt : std::optional(found);
}

void verify_export(const Export& found, int threads) {
  if (!found.manifest) return;
  const std::string manifest =
      excerpt(with_suffix(found.path.filename(), kManifestSuffix).string());
  for (const ListedFile& listed : found.manifest->files) {
    const fs::path file = with_suffix(found.path, listed.suffix);
    if (std::error_code absent;
        !fs::is_regular_file(file, absent) ||
        describe_file(File::open_to_read(file), listed.suffix, threads) != listed) {
      throw DataError(
          file, fmt::format("it is missing, or is not the file that {} lists; copy or write the "
                            "export again, or remove that manifest to read the files as they are",
                            manifest));
    }
  }
}

bool reinterprets_table(const ReadOptions& read) {
  const auto is_other = [](const std::optional<Column>& column, int number, const char* name) {
    return column && column != Column(number) && column != Column(name);
  };
  return is_other(read.source, 1, "source") || is_other(read.target, 2, "target") ||
         read.header == false || read.skip_rows > 0;
}

void follow_manifest(const Executor& host, const Export& found, text::Request& request) {
  if (!found.is_table) spare_side_files(found, request);
  if (!found.manifest) return;
  const ExportManifest& manifest = *found.manifest;
  const Format& format = *manifest.format;
  ReadOptions& read = request.read;
  request.is_guarded = manifest.is_guarded;
  if (found.is_table && reinterprets_table(read)) return;
  request.is_export = true;
  request.stored_weights = manifest.stored_weights;
  const bool is_list = format.is_text() && format.omits_vertex_count;
  if (read.input_format == InputFormat::automatic)
    read.input_format = is_list ? InputFormat::edgelist : format.input;
  if (&format == &kRawPairs && read.input_format == InputFormat::automatic)
    read.input_format = type_of_pairs(manifest.graph) == ElementType::int32 ? InputFormat::int32
                                                                            : InputFormat::int64;
  const ColumnType* const weights = find_key(manifest.columns, kWeights);
  if (!read.weight && !read.weight_type && !read.drop_weights) {
    read.drop_weights = weights == nullptr;
    if (weights != nullptr && is_real(weights->type)) read.weight_type = weights->type;
  }
  if (format.is_document) {
    request.columns = manifest.columns;
    request.vertex_columns = manifest.vertex_columns[0];
    if (!request.build.ids && !gives_labels(read) && manifest.ids[0] != Ids::keep)
      request.build.ids = manifest.ids[0];
  } else if (found.is_table) {
    follow_columns_of_table(manifest, request);
    follow_vertices_of_table(host, found, manifest, request);
  } else if (format.omits_vertex_count && !read.source && !read.target) {
    if (is_list) std::tie(read.source, read.target, read.header) = std::tuple(1, 2, false);
    if (weights != nullptr && !read.weight && !read.drop_weights) read.weight = 3;
    if (!request.build.vertices && !renumbers(request.build.ids))
      request.build.vertices = {manifest.graph.num_sources, manifest.graph.num_destinations};
    if (!request.build.bipartite) request.build.bipartite = false;
  }
}

}  // namespace csrforge
