// Thrift's compact protocol, in which the footer and the pages' headers are written.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/parquet/damage.hpp"
#include "formats/parquet/encodings.hpp"

namespace csrforge::parquet {

enum class Wire : std::uint8_t {
  stop,
  yes,
  no,
  i8,
  i16,
  i32,
  i64,
  real,
  binary,
  list,
  set,
  map,
  structure,
  uuid
};

inline std::int64_t from_zigzag(std::uint64_t bits) {
  return static_cast<std::int64_t>((bits >> 1) ^ (0 - (bits & 1)));
}

inline void add_varint(std::uint64_t value, std::string& bytes) {
  for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
  bytes += static_cast<char>(value);
}

/// Stands before one value, at first a structure. Each call takes that value or throws Damage.
// NOLINTBEGIN(misc-no-recursion): kDeepest bounds it.
class ThriftReader {
 public:
  explicit ThriftReader(ByteSpan bytes) : bytes_(bytes) {}

  [[nodiscard]] const std::uint8_t* position() const { return bytes_.at; }

  /// Calls `visit(id)` before each field, and passes over a value that it does not take.
  template <class Visit>
  void fields(Visit visit) {
    enter(Wire::structure);
    for (std::int64_t id = 0;;) {
      const int head = *take(1);
      if (head == 0) break;
      id = head >= 16 ? id + (head / 16) : static_cast<std::int16_t>(from_zigzag(varint()));
      visit_value(head % 16, [&] { visit(id); });
    }
    --depth_;
  }

  template <class Visit>
  void items(Visit visit) {
    enter(type_ == Wire::set ? Wire::set : Wire::list);
    const int head = *take(1);
    for (std::uint64_t left = head / 16 < 15 ? head / 16 : varint(); left > 0; --left)
      visit_item(head % 16, visit);
    --depth_;
  }

  std::int64_t integer() {
    const Wire type = std::exchange(type_, Wire::stop);
    require(type >= Wire::i8 && type <= Wire::i64, kMistyped);
    return type == Wire::i8 ? static_cast<std::int8_t>(*take(1)) : from_zigzag(varint());
  }

  /// Takes an integer from 0 to `most`.
  std::int64_t count(std::int64_t most = INT32_MAX) {
    const std::int64_t value = integer();
    require(value >= 0 && value <= most, "a count or a place is out of range");
    return value;
  }

  bool truth() {
    const Wire type = std::exchange(type_, Wire::stop);
    require(type == Wire::yes || type == Wire::no, kMistyped);
    return type == Wire::yes;
  }

  std::string_view text() {
    require(std::exchange(type_, Wire::stop) == Wire::binary, kMistyped);
    const std::uint64_t size = varint();
    return {reinterpret_cast<const char*>(take(size)), size};
  }

 private:
  static constexpr int kDeepest = 32;
  static constexpr const char* kMistyped = "a field has the wrong type";
  static constexpr const char* kCut = "a header ends too soon";

  const std::uint8_t* take(std::uint64_t size) {
    require(std::cmp_less_equal(size, bytes_.size()), kCut);
    return std::exchange(bytes_.at, bytes_.at + size);
  }

  std::uint64_t varint() {
    std::uint64_t value = 0;
    require(take_varint(bytes_, value), kCut);
    return value;
  }

  void enter(Wire type) {
    require(std::exchange(type_, Wire::stop) == type && ++depth_ <= kDeepest, kMistyped);
  }

  template <class Visit>
  void visit_value(int type, Visit visit) {
    require(type > 0 && type <= static_cast<int>(Wire::uuid), kMistyped);
    type_ = static_cast<Wire>(type);
    visit();
    skip();
  }

  /// Outside a field, a truth has a byte of its own. So every item takes at least one.
  template <class Visit>
  void visit_item(int type, Visit visit) {
    visit_value(type == 1 || type == 2 ? static_cast<int>(Wire::i8) : type, visit);
  }

  void skip() {
    if (type_ >= Wire::i8 && type_ <= Wire::i64) integer();
    if (type_ == Wire::real || type_ == Wire::uuid) take(type_ == Wire::real ? 8 : 16);
    if (type_ == Wire::binary) text();
    if (type_ == Wire::list || type_ == Wire::set) items(ignore);
    if (type_ == Wire::structure) fields(ignore_field);
    if (type_ == Wire::map) {
      enter(Wire::map);
      const std::uint64_t pairs = varint();
      const int types = pairs > 0 ? *take(1) : 0;
      for (std::uint64_t pair = 0; pair < pairs; ++pair) {
        for (const int type : {types / 16, types % 16}) visit_item(type, ignore);
      }
      --depth_;
    }
    type_ = Wire::stop;
  }

  static void ignore() {}
  static void ignore_field(std::int64_t /*id*/) {}

  ByteSpan bytes_;
  /// The type of the value that comes next, or `stop` once it has been taken.
  Wire type_ = Wire::structure;
  int depth_ = 0;
};
// NOLINTEND(misc-no-recursion)

/// A structure in the making. Each field's id is 1 to 15 above the one before.
class ThriftStruct {
 public:
  ThriftStruct& i32(int id, std::int64_t value) { return add(id, Wire::i32, zigzag(value)); }
  ThriftStruct& i64(int id, std::int64_t value) { return add(id, Wire::i64, zigzag(value)); }
  ThriftStruct& i8(int id, char value) { return add(id, Wire::i8, {&value, 1}); }
  ThriftStruct& truth(int id, bool value) { return add(id, value ? Wire::yes : Wire::no, ""); }
  ThriftStruct& text(int id, std::string_view value) {
    return add(id, Wire::binary, counted(value));
  }
  ThriftStruct& structure(int id, const ThriftStruct& value) {
    return add(id, Wire::structure, value.bytes());
  }

  /// The items are written already, by `bytes`, `zigzag` or `counted`.
  ThriftStruct& list(int id, Wire type, const std::vector<std::string>& items) {
    const std::size_t size = items.size();
    add(id, Wire::list, "");
    bytes_ += static_cast<char>((16 * std::min<std::size_t>(size, 15)) + static_cast<int>(type));
    if (size >= 15) add_varint(size, bytes_);
    for (const std::string& item : items) bytes_ += item;
    return *this;
  }

  [[nodiscard]] std::string bytes() const { return bytes_ + '\0'; }

  static std::string zigzag(std::int64_t value) {
    std::string bytes;
    add_varint((static_cast<std::uint64_t>(value) << 1) ^ (value >> 63), bytes);
    return bytes;
  }

  static std::string counted(std::string_view text) {
    std::string bytes;
    add_varint(text.size(), bytes);
    return bytes.append(text);
  }

 private:
  ThriftStruct& add(int id, Wire type, std::string_view value) {
    bytes_ += static_cast<char>((16 * (id - std::exchange(last_id_, id))) + static_cast<int>(type));
    bytes_ += value;
    return *this;
  }

  std::string bytes_;
  int last_id_ = 0;
};

}  // namespace csrforge::parquet
