// Reading the fields that become attributes, on either device.
#pragma once

#include <cstdint>

#include "core/times.hpp"
#include "csrforge/graph.hpp"
#include "ids/name_steps.hpp"
#include "text/fields.hpp"
#include "text/weight.hpp"

namespace csrforge::text {

/// A category is packed from `origin`, as a name is. On the GPU, false may also mean "ask the
/// host".
CSRFORGE_HOST_DEVICE inline bool parse_attribute(Field field, AttributeType type,
                                                 const char* origin, std::uint64_t& bits) {
  if (type == AttributeType::category) {
    field = field.as_name();
    bits = NameText(field.begin, field.end, field.escaped).pack(origin);
    return true;
  }
  if (type != AttributeType::time)
    return parse_weight(field.begin, field.end, static_cast<ElementType>(type), bits);
  std::int64_t time = 0;
  const bool is_time = TimeReader(field.begin, field.end).read(time);
  bits = time;
  return is_time;
}

/// Where blanks separate fields, they also part a date from its time of day. This joins them again.
CSRFORGE_HOST_DEVICE inline Field with_time_of_day(Field date, const char* end) {
  const char* const gap = date.end;
  if (gap - date.begin != kDateBytes || end - gap < 4 || gap[0] != ' ' || !is_digit(gap[1]) ||
      (gap[2] != ':' && gap[3] != ':'))
    return date;
  for (++date.end; date.end < end && !is_blank(*date.end) && !is_line_end(*date.end);) ++date.end;
  return date;
}

/// Where one parser puts the values of one column.
struct AttributeSlot {
  int column = 0;
  AttributeType type = AttributeType::int64;
  ValueArray values;
};

/// Takes one row's fields from left to right, and stores its attributes at the place `edge`.
class AttributeReader {
 public:
  /// The slots ascend by their columns.
  CSRFORGE_HOST_DEVICE AttributeReader(const AttributeSlot* slots, int count, std::int64_t edge)
      : next_(slots), last_(slots + count), edge_(edge) {}

  [[nodiscard]] CSRFORGE_HOST_DEVICE bool wants(int column) const {
    return next_ < last_ && next_->column == column;
  }

  /// A field that does not fit is still missing afterwards, and no later one is wanted.
  CSRFORGE_HOST_DEVICE void take(int column, Field field, char separator, const char* end,
                                 const char* origin) {
    for (std::uint64_t bits = 0; wants(column); ++next_) {
      const bool joins = next_->type == AttributeType::time && separator == kBlanks;
      if (!parse_attribute(joins ? with_time_of_day(field, end) : field, next_->type, origin, bits))
        return;
      next_->values.set(edge_, {bits});
    }
  }

  /// Returns the first column that has not been stored, or -1 if all have.
  [[nodiscard]] CSRFORGE_HOST_DEVICE int missing_column() const {
    return next_ < last_ ? next_->column : -1;
  }

 private:
  const AttributeSlot* next_;
  const AttributeSlot* last_;
  std::int64_t edge_;
};

/// A stand-in for an AttributeReader where a row has none, which costs nothing.
struct NoAttributes {
  CSRFORGE_HOST_DEVICE static bool wants(int /*column*/) { return false; }
  CSRFORGE_HOST_DEVICE static void take(int /*column*/, Field /*field*/, char /*separator*/,
                                        const char* /*end*/, const char* /*origin*/) {}
  CSRFORGE_HOST_DEVICE static int missing_column() { return -1; }
};

}  // namespace csrforge::text
