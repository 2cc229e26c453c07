// Encoding and checking the JSON header of a .csr file.
#include "formats/csr/header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <tuple>

#include "core/element_types.hpp"
#include "core/host_device.hpp"
#include "core/messages.hpp"
#include "core/words.hpp"
#include "formats/csr/checksum.hpp"

namespace csrforge::csr {
namespace {

// Its objects keep their keys sorted, which is the form that the header's checksum is taken of.
using nlohmann::json;

constexpr std::int64_t kLengthBytes = 8;
constexpr std::int64_t kDataAlignment = 4096;
constexpr std::int64_t kLongestHeader = std::int64_t{16} << 20;
constexpr int kDeepestNesting = 16;
constexpr const char* kMetadata = "__metadata__";
constexpr const char* kHeaderChecksum = "checksum.header";

// Each type's name stands at the place of its enumerator.
constexpr std::array kTypeNames{"I32", "I64", "F32", "F64", "F64", "U64", "U8"};

std::int64_t count_in(const json& value) {
  if (!value.is_number_unsigned() || value.get<std::int64_t>() < 0)
    throw Malformed("a size is not a count");
  return value.get<std::int64_t>();
}

/// The arrays in the file's order. They must follow one another from `start` to the file's end.
std::vector<StoredArray> decode_arrays(const json& header, std::int64_t start,
                                       std::int64_t file_bytes) {
  std::vector<StoredArray> arrays;
  for (const auto& [name, entry] : header.items()) {
    if (name == kMetadata) continue;
    const std::int64_t begin = count_in(entry.at("data_offsets").at(0));
    StoredArray& array = arrays.emplace_back(StoredArray{
        name, entry.at("dtype"), {}, begin, count_in(entry.at("data_offsets").at(1)) - begin});
    for (const json& extent : entry.at("shape")) array.shape.push_back(count_in(extent));
  }
  std::ranges::sort(arrays, {}, [](const StoredArray& array) {
    return std::tie(array.offset, array.bytes, array.name);
  });
  std::int64_t used = 0;
  for (StoredArray& array : arrays) {
    if (array.offset != used || array.bytes < 0)
      throw Malformed("its arrays overlap or leave a gap");
    used += array.bytes;
    if (used > file_bytes - start)
      throw Malformed(fmt::format("it is truncated inside the array {}", excerpt(array.name)));
    array.offset += start;
  }
  if (used < file_bytes - start) throw Malformed("there are bytes after its last array");
  return arrays;
}

Header decode(json header, int version, std::int64_t start, std::int64_t file_bytes) {
  json& metadata = header.at(kMetadata);
  const std::string claimed = metadata.at(kHeaderChecksum);
  metadata.erase(kHeaderChecksum);
  if (claimed != checksum_of(header.dump())) throw Malformed("its header fails its checksum");

  Header result{.version = version,
                .file_bytes = file_bytes,
                .arrays = decode_arrays(header, start, file_bytes),
                .own_checksum = claimed};
  for (const auto& [key, value] : metadata.items()) {
    if (value.is_string()) result.metadata[key] = value;
  }
  for (const StoredArray& array : result.arrays) {
    if (const std::string key = "checksum." + array.name; metadata.contains(key))
      result.checksums[array.name] = metadata.at(key);
  }
  return result;
}

json parse_json(const std::string& text) {
  // Dumping it again recurses, so depth is bounded first.
  return json::parse(text, [](int depth, json::parse_event_t, json&) {
    if (depth > kDeepestNesting) throw Malformed("its header nests too deeply");
    return true;
  });
}

int known_version(const File& file, const json& header) {
  if (!header.contains(kMetadata) || header.at(kMetadata).value("format", "") != "csrforge") {
    throw DataError(file.name(), "this is a safetensors file, but not a graph that csrforge wrote");
  }
  const std::string text = header.at(kMetadata).at("version");
  const std::int64_t version = whole_number(text).value_or(0);
  if (!whole_number(text)) throw Malformed(fmt::format("version is {}", excerpt(text)));
  if (version > kVersion) {
    throw DataError(
        file.name(),
        fmt::format(
            "this is .csr version {} and this csrforge reads up to version {}; update csrforge",
            version, kVersion));
  }
  if (version < 1) throw Malformed(fmt::format("there is no version {}", version));
  return static_cast<int>(version);
}

}  // namespace

StoredArray describe_array(std::string name, ElementType type, std::int64_t size,
                           std::int64_t offset) {
  StoredArray array{std::move(name),
                    kTypeNames.at(static_cast<std::size_t>(type)),
                    {size},
                    offset,
                    size * static_cast<std::int64_t>(size_of(type))};
  if (type == ElementType::complex128) array.shape.push_back(2);
  return array;
}

ElementType element_type_in(const StoredArray& array) {
  if (const auto* const name = std::ranges::find(kTypeNames, array.type);
      name != kTypeNames.end()) {
    const bool is_complex = array.type == "F64" && array.shape.size() == 2;
    const ElementType type =
        is_complex ? ElementType::complex128 : static_cast<ElementType>(name - kTypeNames.begin());
    const auto width = static_cast<std::int64_t>(size_of(type));
    if (array.bytes % width == 0 &&
        array.shape == describe_array("", type, array.bytes / width, 0).shape &&
        (array.bytes == 0 || array.offset % width == 0))
      return type;
  }
  throw Malformed(
      fmt::format("the {} have a wrong type, shape or alignment", printable(array.name)));
}

std::string encode_header(const Header& header) {
  json document;
  json& metadata = document[kMetadata] = header.metadata;
  metadata.update({{"format", "csrforge"}, {"version", std::to_string(kVersion)}});
  for (const StoredArray& array : header.arrays) {
    document[array.name] = {{"dtype", array.type},
                            {"shape", array.shape},
                            {"data_offsets", {array.offset, array.offset + array.bytes}}};
    metadata["checksum." + array.name] = header.checksums.at(array.name);
  }
  metadata[kHeaderChecksum] = checksum_of(document.dump());
  std::string bytes = std::string(kLengthBytes, '\0') + document.dump();
  if (std::ssize(bytes) > kLongestHeader - kDataAlignment)
    throw DataError("the graph has too many relations and attributes for one file's header");
  bytes.resize(ceil_div(std::ssize(bytes), kDataAlignment) * kDataAlignment, ' ');
  const std::int64_t length = std::ssize(bytes) - kLengthBytes;
  std::memcpy(bytes.data(), &length, kLengthBytes);
  return bytes;
}

Header read_header(const File& file) {
  const std::optional<std::int64_t> file_bytes = file.size();
  if (!file_bytes)
    throw DataError(file.name(), "a .csr file is mapped, so it must be a regular file");
  std::array<char, kLengthBytes + 1> opening{};
  if (*file_bytes >= std::ssize(opening)) file.read_at(0, opening);
  std::int64_t length = 0;
  std::memcpy(&length, opening.data(), kLengthBytes);
  if (opening.back() != '{' || !in_range(length, kLongestHeader)) {
    throw DataError(file.name(),
                    "this is not a .csr file; 'csrforge convert' makes one from an edge list");
  }
  if (length > *file_bytes - kLengthBytes)
    refuse_damaged(file, "it is truncated inside its header");
  std::string text(length, '\0');
  file.read_at(kLengthBytes, text);
  try {
    json header = parse_json(text);
    const int version = known_version(file, header);
    return decode(std::move(header), version, kLengthBytes + length, *file_bytes);
  } catch (const Malformed& fault) {
    refuse_damaged(file, fault.what());
  } catch (const json::exception&) {
    refuse_damaged(file, kNotAsLaidDown);
  }
}

void refuse_damaged(const File& file, std::string_view cause) {
  throw DataError(file.name(),
                  fmt::format("the file is damaged: {}; copy or convert it again", cause));
}

}  // namespace csrforge::csr
