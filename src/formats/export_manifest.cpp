// Encoding and checking an export's manifest.
#include "formats/export_manifest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/parallel.hpp"
#include "core/words.hpp"
#include "formats/csr/checksum.hpp"
#include "graph/attributes.hpp"

namespace csrforge {
namespace {
namespace export_manifest {

// Its objects keep their keys sorted, which is the form that the checksum is taken of.
using nlohmann::json;

constexpr const char* kFormat = "csrforge-export";
constexpr int kVersion = 1;
constexpr std::int64_t kLongest = std::int64_t{16} << 20;

struct Damaged : std::exception {};

/// Returns the enumerator, up to `last`, that has the name.
template <class Enum>
Enum named(const json& name, Enum last) {
  for (int place = 0; place <= static_cast<int>(last); ++place) {
    if (name == name_of(static_cast<Enum>(place))) return static_cast<Enum>(place);
  }
  throw Damaged();
}

const Format& format_named(const json& name) {
  for (const Format* format : formats()) {
    if (format->write != nullptr && name == format->extensions[0].substr(1)) return *format;
  }
  throw Damaged();
}

constexpr std::array kVertexKeys{"vertex_attributes", "destination_attributes"};

json encode_attribute(const ColumnType& column) {
  json attribute{{"type", name_of(column.attribute_type())}};
  if (!column.zone.empty()) attribute["zone"] = column.zone;
  if (column.meaning == Meaning::nullable) attribute["nullable"] = true;
  return attribute;
}

Schema decode_attributes(const json& attributes) {
  Schema columns;
  for (const auto& [name, attribute] : attributes.items()) {
    ColumnType& column = columns.emplace_back(
        raw_column({Role::attribute, name}, named(attribute.at("type"), AttributeType::category),
                   attribute.value("zone", "")));
    if (attribute.value("nullable", false) && column.meaning == Meaning::number)
      column.meaning = Meaning::nullable;
  }
  return columns;
}

ExportManifest decode(json document) {
  const std::string claimed = document.at("checksum");
  document.erase("checksum");
  if (claimed != csr::checksum_of(document.dump())) throw Damaged();
  ExportManifest manifest{.format = &format_named(document.at("output_format")),
                          .graph = {.num_sources = document.at("num_sources"),
                                    .num_destinations = document.at("num_destinations"),
                                    .base = document.at("base"),
                                    .bipartite = document.at("bipartite"),
                                    .symmetric = document.at("symmetric")},
                          .ids = {named(document.at("ids").at(0), Ids::names),
                                  named(document.at("ids").at(1), Ids::names)},
                          .is_guarded = document.at("guarded")};
  if (!in_range(manifest.graph.num_sources, kMaxVertices + 1) ||
      !in_range(manifest.graph.num_destinations, kMaxVertices + 1))
    throw Damaged();
  if (const json& weights = document.at("weights"); !weights.is_null()) {
    manifest.columns = weights_schema(named(weights.at("type"), ElementType::complex128));
    manifest.stored_weights = named(weights.at("stored_as"), ElementType::complex128);
  }
  std::ranges::move(decode_attributes(document.at("attributes")),
                    std::back_inserter(manifest.columns));
  for (const int side : {0, 1})
    manifest.vertex_columns.at(side) =
        decode_attributes(document.value(kVertexKeys.at(side), json::object()));
  const std::string output = document.at("output");
  for (const json& file : document.at("files")) {
    const std::string name = file.at("name");
    if (!name.starts_with(output)) throw Damaged();
    manifest.files.push_back(
        {unescaped(name.substr(output.size())), file.at("bytes"), file.at("checksum")});
    if (manifest.files.back().suffix.find('/') != std::string::npos) throw Damaged();
  }
  return manifest;
}

}  // namespace export_manifest
}  // namespace

std::string suffix_for(const ColumnKey& column, std::string_view ending) {
  // Whatever could pick another folder, or the file of the edge ids, is escaped as in a URL.
  std::string text = ".";
  for (const char letter : column.name) {
    const bool is_plain = letter != '/' && letter != '\\' && letter != '%' &&
                          (text.size() > 1 || column.name != kEdgeIds.name || column == kEdgeIds);
    text += is_plain ? std::string{letter} : fmt::format("%{:02X}", letter);
  }
  return text.append(ending);
}

std::string vertex_suffix_for(int side, const ColumnKey& column, std::string_view ending) {
  return suffix_for(column, (side == 0 ? ".vertices" : ".destinations") + std::string(ending));
}

ListedFile describe_file(const File& file, std::string suffix, int threads) {
  constexpr auto kBlock = static_cast<std::int64_t>(csr::BlockChecksum::kBlockBytes);
  const std::int64_t bytes = file.size().value_or(0);
  csr::BlockChecksum checksum(bytes);
  parallel_ranges(threads, bytes, 16 * kBlock, [&](std::int64_t begin, std::int64_t end) {
    std::string block;
    for (; begin < end; begin += kBlock) {
      block.resize(std::min(kBlock, end - begin));
      file.read_at(begin, block);
      checksum.add(std::as_bytes(std::span(block)), begin);
    }
  });
  return {std::move(suffix), bytes, checksum.finish()};
}

std::string encode_manifest(const ExportManifest& manifest, const std::filesystem::path& output) {
  using namespace export_manifest;
  const GraphProperties& graph = manifest.graph;
  const std::string name = escaped_bytes(output.filename().string());
  json document{{"format", kFormat},
                {"version", kVersion},
                {"output", name},
                {"output_format", manifest.format->extensions[0].substr(1)},
                {"num_sources", graph.num_sources},
                {"num_destinations", graph.num_destinations},
                {"base", graph.base},
                {"bipartite", graph.bipartite},
                {"symmetric", graph.symmetric},
                {"ids", json::array({name_of(manifest.ids[0]), name_of(manifest.ids[1])})},
                {"guarded", manifest.is_guarded},
                {"weights", nullptr},
                {"attributes", json::object()}};
  for (const ColumnType& column : manifest.columns) {
    if (column.key == kWeights) {
      document["weights"] = {{"type", name_of(column.type)},
                             {"stored_as", name_of(manifest.stored_weights.value_or(column.type))}};
      continue;
    }
    document["attributes"][column.key.name] = encode_attribute(column);
  }
  for (const int side : {0, 1}) {
    for (const ColumnType& column : manifest.vertex_columns.at(side))
      document[kVertexKeys.at(side)][column.key.name] = encode_attribute(column);
  }
  for (const auto& [suffix, bytes, checksum] : manifest.files)
    document["files"].push_back(
        {{"name", name + escaped_bytes(suffix)}, {"bytes", bytes}, {"checksum", checksum}});
  document["checksum"] = csr::checksum_of(document.dump());
  return document.dump(2) + "\n";
}

std::optional<ExportManifest> read_export_manifest(const std::filesystem::path& output) {
  using namespace export_manifest;
  const std::filesystem::path path = with_suffix(output, kManifestSuffix);
  if (std::error_code absent; output == "-" || !std::filesystem::is_regular_file(path, absent))
    return std::nullopt;
  const File file = File::open_to_read(path);
  std::string text(std::min(file.size().value_or(0), kLongest), '\0');
  file.read_at(0, text);
  const auto damage = [&] {
    return DataError(
        path,
        "the manifest is damaged; copy it again, or remove it to read the file beside it as it is");
  };
  try {
    // Dumping it again recurses, so what nests deeply is dropped, and then fails the checksum.
    const json document =
        json::parse(text, [](int depth, json::parse_event_t, json&) { return depth < 16; });
    if (document.at("format") != kFormat) throw damage();
    if (const std::int64_t version = document.at("version"); version > kVersion)
      throw DataError(path, fmt::format("this manifest is version {} and this csrforge reads up to "
                                        "version {}; update csrforge",
                                        version, kVersion));
    return decode(document);
  } catch (const json::exception&) {
    throw damage();
  } catch (const Damaged&) {
    throw damage();
  }
}

}  // namespace csrforge
