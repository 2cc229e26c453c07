// Encoding and checking the JSON header of a .csr file.
#include "formats/csr/header.hpp"

#include <fmt/core.h>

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
#include "graph/attributes.hpp"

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

/// A way in which a header breaks the format.
class Malformed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

const char* spell(bool value) { return value ? "true" : "false"; }

std::int64_t integer_at(const json& metadata, const char* key) {
  const std::string text = metadata.at(key);
  if (const std::optional<std::int64_t> value = whole_number(text)) return *value;
  throw Malformed(fmt::format("{} is {}", key, excerpt(text)));
}

/// Whether the key holds `second` rather than `first`.
bool choice_at(const json& metadata, const char* key, std::string_view first,
               std::string_view second) {
  const std::string text = metadata.at(key);
  if (text != first && text != second) throw Malformed(fmt::format("{} is {}", key, excerpt(text)));
  return text == second;
}

Order decode_order(const json& metadata, int version) {
  if (version >= 2 && metadata.at("order") == "attribute") return Order::attribute;
  return choice_at(metadata, "order", "sorted", "input") ? Order::input : Order::sorted;
}

GraphProperties decode_properties(const json& metadata, int version) {
  const Order order = decode_order(metadata, version);
  return {
      .num_sources = integer_at(metadata, "num_sources"),
      .num_destinations = integer_at(metadata, "num_destinations"),
      .rows =
          choice_at(metadata, "rows", "destination", "source") ? Rows::source : Rows::destination,
      .order = order,
      .base = metadata.contains("base") ? integer_at(metadata, "base") : 0,
      .bipartite = choice_at(metadata, "bipartite", "false", "true"),
      .symmetric = choice_at(metadata, "symmetric", "false", "true"),
      .unique = choice_at(metadata, "unique", "false", "true"),
      .order_by = order == Order::attribute ? metadata.at("order_by").get<std::string>() : "",
  };
}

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

/// The length of a known array, if the file has it.
std::optional<std::int64_t> length_of(const CsrInfo& info, std::string_view name) {
  const auto array = std::ranges::find(info.arrays, name, &StoredArray::name);
  if (array == info.arrays.end()) return std::nullopt;
  if (std::ranges::count(kTypeNames, array->type) > 0) {
    const ElementType type = element_type_in(*array);
    const auto width = static_cast<std::int64_t>(size_of(type));
    std::vector<std::int64_t> shape{array->bytes / width};
    if (type == ElementType::complex128) shape.push_back(2);
    if (array->bytes % width == 0 && array->shape == shape &&
        (array->bytes == 0 || array->offset % width == 0))
      return shape.front();
  }
  throw Malformed(fmt::format("the {} have a wrong type, shape or alignment", printable(name)));
}

/// Sets the attributes' types, and returns the names of their arrays.
std::vector<std::string> decode_attributes(const json& metadata, CsrInfo& info) {
  std::vector<std::string> arrays;
  for (const StoredArray& array : info.arrays) {
    if (!array.name.starts_with(kAttributePrefix)) continue;
    if (info.attributes.size() == kMaxAttributes) throw Malformed("it has too many attributes");
    const std::string name = array.name.substr(std::strlen(kAttributePrefix));
    length_of(info, array.name);
    if (!is_real(element_type_in(array)))
      throw Malformed(fmt::format("the attribute {} has a wrong type", excerpt(name)));
    arrays.push_back(array.name);
    AttributeType& type = info.attributes[name] =
        static_cast<AttributeType>(element_type_in(array));
    if (!metadata.contains("type." + name)) continue;
    const bool is_category = choice_at(metadata, ("type." + name).c_str(), "time", "category");
    type = is_category ? AttributeType::category : AttributeType::time;
    if (is_category) arrays.insert(arrays.end(), {kCategoryOffsets + name, kCategoryBytes + name});
  }
  return arrays;
}

ColumnList describe_attributes(const json& metadata, const CsrInfo& info) {
  ColumnList columns;
  for (const auto& [name, type] : info.attributes) {
    const ColumnType raw =
        raw_column({Role::attribute, name}, type,
                   metadata.value("zone." + name, info.version < 3 ? "UTC" : ""));
    const bool is_nullable = raw.meaning == Meaning::number && is_integer(raw.type) &&
                             metadata.contains("nullable." + name);
    columns.push_back({.key = raw.key,
                       .meaning = is_nullable ? Meaning::nullable : raw.meaning,
                       .zone = raw.zone});
  }
  return columns;
}

/// A record that nests deeply loses those parts, and then has the wrong type.
OptionRecord decode_options(const json& metadata) {
  return json::parse(metadata.value("options", "{}"),
                     [](int depth, json::parse_event_t, json&) { return depth < kDeepestNesting; });
}

Header decode(json header, std::int64_t start, std::int64_t file_bytes) {
  json& metadata = header.at(kMetadata);
  const std::string claimed = metadata.at(kHeaderChecksum);
  metadata.erase(kHeaderChecksum);
  if (claimed != checksum_of(header.dump())) throw Malformed("its header fails its checksum");
  const auto version = static_cast<int>(integer_at(metadata, "version"));
  Header result{{decode_properties(metadata, version), version, 0, file_bytes,
                 decode_arrays(header, start, file_bytes)},
                {},
                claimed};
  CsrInfo& info = result.info;
  for (const StoredArray& array : info.arrays) {
    if (const std::string key = "checksum." + array.name; metadata.contains(key))
      result.checksums[array.name] = metadata.at(key);
  }
  std::vector<std::string> known(kKnownArrays.begin(), kKnownArrays.end());
  if (version >= 2) std::ranges::move(decode_attributes(metadata, info), std::back_inserter(known));
  result.columns = describe_attributes(metadata, info);
  info.options = decode_options(metadata);
  for (const std::string& name : known) {
    if (length_of(info, name) && !result.checksums.contains(name))
      throw Malformed(fmt::format("the {} have no checksum", printable(name)));
  }
  info.num_edges = length_of(info, "indices").value_or(-1);
  if (std::min({info.num_sources, info.num_destinations, info.num_edges}) < 0 ||
      length_of(info, "offsets").value_or(0) - 1 != info.num_rows()) {
    throw Malformed("its arrays do not match its counts");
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

void require_known_format(const File& file, const json& header) {
  if (!header.contains(kMetadata) || header.at(kMetadata).value("format", "") != "csrforge") {
    throw DataError(file.name(), "this is a safetensors file, but not a graph that csrforge wrote");
  }
  const std::int64_t version = integer_at(header.at(kMetadata), "version");
  if (version > kVersion) {
    throw DataError(
        file.name(),
        fmt::format(
            "this is .csr version {} and this csrforge reads up to version {}; update csrforge",
            version, kVersion));
  }
  if (version < 1) throw Malformed(fmt::format("there is no version {}", version));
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
  if (array.type == "F64" && array.shape.size() == 2) return ElementType::complex128;
  return static_cast<ElementType>(std::ranges::find(kTypeNames, array.type) - kTypeNames.begin());
}

std::string encode_header(const Header& header) {
  const CsrInfo& info = header.info;
  json document;
  json& metadata = document[kMetadata] = {
      {"format", "csrforge"},
      {"version", std::to_string(kVersion)},
      {"rows", name_of(info.rows)},
      {"order", name_of(info.order)},
      {"num_sources", std::to_string(info.num_sources)},
      {"num_destinations", std::to_string(info.num_destinations)},

      {"bipartite", spell(info.bipartite)},
      {"symmetric", spell(info.symmetric)},
      {"unique", spell(info.unique)},
  };
  if (info.order == Order::attribute) metadata["order_by"] = info.order_by;
  for (const auto& [name, type] : info.attributes) {
    if (type == AttributeType::time || type == AttributeType::category)
      metadata["type." + name] = name_of(type);
  }
  for (const TableColumn& column : header.columns) {
    if (!column.zone.empty()) metadata["zone." + column.key.name] = column.zone;
    if (column.meaning == Meaning::nullable) metadata["nullable." + column.key.name] = spell(true);
  }
  if (!info.options.empty()) metadata["options"] = json(info.options).dump();
  const auto labelled = std::ranges::count_if(info.arrays, [](const StoredArray& array) {
    return array.name.find('.') == std::string::npos &&
           (array.name.ends_with("labels") || array.name.ends_with("label_bytes"));
  });
  if (labelled < (info.bipartite ? 2 : 1)) metadata["base"] = std::to_string(info.base);
  for (const StoredArray& array : info.arrays) {
    document[array.name] = {{"dtype", array.type},
                            {"shape", array.shape},
                            {"data_offsets", {array.offset, array.offset + array.bytes}}};
    metadata["checksum." + array.name] = header.checksums.at(array.name);
  }
  metadata[kHeaderChecksum] = checksum_of(document.dump());
  std::string bytes = std::string(kLengthBytes, '\0') + document.dump();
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
    require_known_format(file, header);
    return decode(std::move(header), kLengthBytes + length, *file_bytes);
  } catch (const Malformed& fault) {
    refuse_damaged(file, fault.what());
  } catch (const json::exception&) {
    refuse_damaged(file, "its header is not the JSON that the format lays down");
  }
}

void refuse_damaged(const File& file, std::string_view cause) {
  throw DataError(file.name(),
                  fmt::format("the file is damaged: {}; copy or convert it again", cause));
}

}  // namespace csrforge::csr
