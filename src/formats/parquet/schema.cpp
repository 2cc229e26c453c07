// An element has a logical type, or in older files a converted one. The numbers of the fields are
// those of the format's parquet.thrift.
#include "formats/parquet/schema.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace csrforge::parquet {
namespace {

constexpr int kRepeated = 2;
// Spelling a decimal takes time by the square of its digits, and no program writes more.
constexpr std::int64_t kMostDigits = 1000;

/// The members of the union LogicalType.
enum Logical : std::uint8_t {
  kNoLogical = 0,
  kString = 1,
  kDecimal = 5,
  kDate = 6,
  kTime = 7,
  kTimestamp = 8,
  kInteger = 10,
  kUuid = 14,
  kFloat16 = 15,
  kInterval = 255
};

/// The enumeration ConvertedType.
enum Converted : std::uint8_t {
  kOldString = 0,
  kOldDecimal = 5,
  kOldDate = 6,
  kTimeMillis = 7,
  kTimeMicros = 8,
  kTimestampMillis = 9,
  kTimestampMicros = 10,
  kUint8 = 11,
  kUint64 = 14,
  kOldInterval = 21
};

struct Element {
  std::string name;
  std::optional<Physical> physical;
  std::int64_t width = 0;
  std::int64_t repetition = 0;
  std::int64_t children = 0;
  std::int64_t logical = kNoLogical;
  std::int64_t scale = 0;
  /// Arrow's letter for milliseconds, microseconds or nanoseconds.
  char unit = '?';
  bool is_utc = true;
  bool is_signed = true;
};

void take_converted(std::int64_t type, Element& element) {
  if (type == kOldDecimal) element.logical = kDecimal;
  if (type == kOldDate) element.logical = kDate;
  if (type == kTimeMillis || type == kTimeMicros) element.logical = kTime;
  if (type == kTimestampMillis || type == kTimestampMicros) element.logical = kTimestamp;
  if (type == kOldInterval) element.logical = kInterval;
  element.unit = type == kTimeMillis || type == kTimestampMillis ? 'm' : 'u';
  element.is_signed = type < kUint8 || type > kUint64;
}

void read_logical(ThriftReader& reader, std::int64_t logical, Element& element) {
  element.logical = logical;
  const bool has_unit = logical == kTime || logical == kTimestamp;
  reader.fields([&](std::int64_t id) {
    if (logical == kDecimal && id == 1) element.scale = reader.count(kMostDigits);
    if (logical == kInteger && id == 2) element.is_signed = reader.truth();
    if (has_unit && id == 1) element.is_utc = reader.truth();
    if (has_unit && id == 2)
      reader.fields(
          [&](std::int64_t unit) { element.unit = "?mun"[in_range(unit, 4) ? unit : 0]; });
  });
}

Element read_element(ThriftReader& reader) {
  Element element;
  reader.fields([&](std::int64_t id) {
    if (id == 1)
      element.physical = static_cast<Physical>(reader.count(static_cast<int>(Physical::fixed)));
    if (id == 2) element.width = reader.integer();
    if (id == 3) element.repetition = reader.count(kRepeated);
    if (id == 4) element.name = reader.text();
    if (id == 5) element.children = reader.count();
    if (id == 6) take_converted(reader.integer(), element);
    if (id == 7 && element.logical == kDecimal) element.scale = reader.count(kMostDigits);
    if (id == 10) reader.fields([&](std::int64_t kind) { read_logical(reader, kind, element); });
  });
  return element;
}

ArrowType integer_type(const Element& element, bool is_wide) {
  const bool has_unit = element.unit != '?';
  switch (element.logical) {
    case kDecimal:
      return {fmt::format("d:0,{},{}", element.scale, is_wide ? 64 : 32)};
    case kDate:
      return {is_wide ? "" : "tdD"};
    case kTime:
      return {has_unit && is_wide != (element.unit == 'm') ? fmt::format("tt{}", element.unit)
                                                           : ""};
    case kTimestamp:
      if (!is_wide || !has_unit) return {};
      return {fmt::format("ts{}:{}", element.unit, element.is_utc ? "UTC" : "")};
    default:
      return {std::array{"I", "i", "L", "l"}.at((is_wide ? 2 : 0) + int{element.is_signed})};
  }
}

/// A decimal's format lacks its bits, since the values may have any length.
ArrowType bytes_type(const Element& element, std::int64_t width) {
  switch (element.logical) {
    case kDecimal:
      return {fmt::format("d:0,{}", element.scale)};
    case kUuid:
      return {width == 16 ? "w:16" : "", std::string(kUuidExtension)};
    case kFloat16:
      return {width == 2 ? "e" : ""};
    case kInterval:
      return {};
    default:
      return {"U"};
  }
}

Field flat_field(const Element& element, Physical physical, std::size_t leaf) {
  const std::array<std::int64_t, 8> widths{0, 4, 8, 12, 4, 8, 0, element.width};
  Field field{
      element.name, {}, physical, widths.at(static_cast<int>(physical)), element.repetition == 1,
      leaf};
  require(physical != Physical::fixed || in_range(field.width - 1, INT32_MAX),
          "a column's values have no width");
  switch (physical) {
    case Physical::boolean:
      field.type = {"b"};
      break;
    case Physical::int32:
    case Physical::int64:
      field.type = integer_type(element, physical == Physical::int64);
      break;
    case Physical::int96:
      field.type = {"tsu:"};
      break;
    case Physical::float32:
      field.type = {"f"};
      break;
    case Physical::float64:
      field.type = {"g"};
      break;
    default:
      field.type = bytes_type(element, field.width);
  }
  return field;
}

std::string written_element(const WrittenField& field) {
  ThriftStruct element;
  ThriftStruct logical;
  element.i32(1, static_cast<int>(field.physical())).i32(3, 1).text(4, field.name);
  if (field.type == ElementType::uint8 && field.is_utf8) {
    element.i32(6, kOldString).structure(10, logical.structure(kString, {}));
  } else if (field.type == ElementType::uint64) {
    logical.structure(kInteger, ThriftStruct().i8(1, 64).truth(2, false));
    element.i32(6, kUint64).structure(10, logical);
  } else if (field.is_time) {
    // The converted type always means an instant.
    if (!field.zone.empty()) element.i32(6, kTimestampMicros);
    const ThriftStruct microseconds = ThriftStruct().structure(2, {});
    logical.structure(kTimestamp,
                      ThriftStruct().truth(1, !field.zone.empty()).structure(2, microseconds));
    element.structure(10, logical);
  }
  return element.bytes();
}

}  // namespace

std::size_t read_schema(ThriftReader& reader, std::vector<Field>& fields) {
  constexpr const char* kNoTree = "the schema is no tree";
  std::optional<std::int64_t> columns;
  std::int64_t nested = 0;
  std::size_t leaves = 0;
  fields.clear();
  reader.items([&] {
    const Element element = read_element(reader);
    if (!columns) {
      columns = element.children;
      return;
    }
    const bool is_leaf = element.physical && element.children == 0;
    if (nested > 0) {
      --nested;
    } else if (is_leaf && element.repetition != kRepeated) {
      fields.push_back(flat_field(element, *element.physical, leaves));
    } else {
      fields.push_back({element.name});
    }
    nested += element.children;
    leaves += is_leaf ? 1 : 0;
  });
  require(nested == 0 && columns == std::ssize(fields), kNoTree);
  return leaves;
}

Physical WrittenField::physical() const {
  switch (type) {
    case ElementType::int32:
      return Physical::int32;
    case ElementType::float32:
      return Physical::float32;
    case ElementType::float64:
      return Physical::float64;
    case ElementType::uint8:
      return Physical::bytes;
    default:
      return Physical::int64;
  }
}

std::vector<std::string> write_schema(const std::vector<WrittenField>& fields) {
  std::vector<std::string> elements{
      ThriftStruct().text(4, "schema").i32(5, std::ssize(fields)).bytes()};
  std::ranges::transform(fields, std::back_inserter(elements), written_element);
  return elements;
}

}  // namespace csrforge::parquet
