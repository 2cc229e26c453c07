// Encoding and checking the manifest of a folder of shards.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "bytes/atomic_file.hpp"
#include "formats/csr/checksum.hpp"
#include "formats/csr/header.hpp"
#include "formats/shards/folder.hpp"
#include "graph/attributes.hpp"

namespace csrforge::shards {
namespace {

namespace fs = std::filesystem;
// Its objects keep their keys sorted, which is the form that the checksum is taken of.
using nlohmann::json;

constexpr const char* kFormat = "csrforge-shards";
constexpr std::int64_t kLongestManifest = std::int64_t{256} << 20;

json describe_file(const fs::path& folder, const std::string& name) {
  return {{"file", name},
          {"checksum", csr::read_header(File::open_to_read(folder / name)).own_checksum}};
}

/// Reads what version 2 adds. Returns false if that breaks the format.
bool decode_attributes(const json& document, ShardsInfo& info) {
  if (document.at("order") == "attribute") {
    info.order = Order::attribute;
    info.order_by = document.at("order_by");
  }
  const std::vector<std::string_view>& types = attribute_type_names();
  for (const auto& [name, type] : document.at("attributes").items()) {
    const auto found = std::ranges::find(types, type.get<std::string>());
    if (found == types.end()) return false;
    info.attributes[name] = static_cast<AttributeType>(found - types.begin());
  }
  return true;
}

/// Returns nothing if the document breaks the format.
std::optional<Manifest> decode(json document) {
  const std::string claimed = document.at("checksum");
  document.erase("checksum");
  if (claimed != csr::checksum_of(document.dump())) return std::nullopt;
  Manifest manifest;
  ShardsInfo& info = manifest.info;
  static_cast<GraphProperties&>(info) = {
      document.at("num_sources"),
      document.at("num_destinations"),
      document.at("rows") == "source" ? Rows::source : Rows::destination,
      document.at("order") == "input" ? Order::input : Order::sorted,
      document.at("base"),
      document.at("bipartite"),
      document.at("symmetric"),
      document.at("unique")};
  info.version = document.at("version");
  if (info.version >= 2 && !decode_attributes(document, info)) return std::nullopt;
  if (info.version >= 3) info.options = document.at("options");
  const json& width = document.at("index_width");
  if (width != "auto")
    manifest.index_width = width == "64" ? IndexWidth::bits64 : IndexWidth::bits32;
  bool is_sound = info.version >= 1 && info.num_columns() >= 0 && info.num_rows() <= kMaxVertices;
  const auto file_in = [&](const json& entry) {
    std::string name = entry.at("file");
    is_sound &= name.find('/') == std::string::npos;
    manifest.checksums[name] = entry.at("checksum");
    return name;
  };
  if (!document.at("labels").is_null()) info.labels_file = file_in(document.at("labels"));
  std::int64_t rows = 0;
  for (const json& entry : document.at("shards")) {
    const ShardInfo& shard = info.shards.emplace_back(ShardInfo{
        file_in(entry), entry.at("first_row"), entry.at("num_rows"), entry.at("num_edges")});
    is_sound &= shard.first_row == rows && std::min(shard.num_rows, shard.num_edges) >= 0 &&
                !__builtin_add_overflow(rows, shard.num_rows, &rows) &&
                !__builtin_add_overflow(info.num_edges, shard.num_edges, &info.num_edges);
  }
  is_sound &=
      !info.shards.empty() && rows == info.num_rows() && document.at("num_edges") == info.num_edges;
  return is_sound ? std::optional(manifest) : std::nullopt;
}

}  // namespace

bool is_shard_folder(const fs::path& path) {
  std::error_code absent;
  return fs::exists(path / kManifestFile, absent);
}

void write_manifest(const fs::path& folder, const ShardsInfo& info, IndexWidth index_width) {
  constexpr std::array kWidths{"auto", "32", "64"};
  json document{
      {"format", kFormat},
      {"version", csr::kVersion},
      {"attributes", json::object()},
      {"options", info.options},
      {"num_sources", info.num_sources},
      {"num_destinations", info.num_destinations},
      {"num_edges", info.num_edges},
      {"rows", name_of(info.rows)},
      {"order", name_of(info.order)},
      {"base", info.base},
      {"bipartite", info.bipartite},
      {"symmetric", info.symmetric},
      {"unique", info.unique},
      {"index_width", kWidths.at(static_cast<std::size_t>(index_width))},
      {"labels", info.labels_file.empty() ? json() : describe_file(folder, info.labels_file)}};
  for (const auto& [name, type] : info.attributes) document["attributes"][name] = name_of(type);
  if (info.order == Order::attribute) document["order_by"] = info.order_by;
  for (const ShardInfo& shard : info.shards) {
    json entry = describe_file(folder, shard.file);
    entry.update({{"first_row", shard.first_row},
                  {"num_rows", shard.num_rows},
                  {"num_edges", shard.num_edges}});
    document["shards"].push_back(entry);
  }
  document["checksum"] = csr::checksum_of(document.dump());
  const std::string text = document.dump(2) + "\n";
  AtomicFile file(folder / kManifestFile);
  file.write_at(0, std::as_bytes(std::span(text)));
  file.sync();
  file.commit();
}

Manifest read_manifest(const fs::path& folder) {
  if (!is_shard_folder(folder))
    throw DataError(
        folder,
        fmt::format("it is a directory, but has no {} as complete shards do; name the files in it",
                    kManifestFile));
  const File file = File::open_to_read(folder / kManifestFile);
  std::string text(std::min(file.size().value_or(0), kLongestManifest), '\0');
  file.read_at(0, text);
  try {
    // Dumping it again recurses, so what nests deeply is dropped, and then fails the checksum.
    const json document =
        json::parse(text, [](int depth, json::parse_event_t, json&) { return depth < 16; });
    if (document.value("format", "") != kFormat)
      throw DataError(file.name(), "this is not a manifest that csrforge wrote");
    if (const std::int64_t version = document.at("version"); version > csr::kVersion) {
      throw DataError(file.name(), fmt::format("these shards are version {} and this csrforge "
                                               "reads up to version {}; update csrforge",
                                               version, csr::kVersion));
    }
    if (std::optional<Manifest> manifest = decode(document)) return *std::move(manifest);
  } catch (const json::exception&) {
    csr::refuse_damaged(file, "it is not the JSON that the format lays down");
  }
  csr::refuse_damaged(file, "it fails its checksum, or its shards do not add up");
}

}  // namespace csrforge::shards
