// Reading the fields that become attributes, on either device.
#pragma once

#include <cstdint>

#include "core/times.hpp"
#include "csrforge/graph.hpp"
#include "ids/name_steps.hpp"
#include "ids/raw_edges.hpp"
#include "text/fields.hpp"
#include "text/weight.hpp"

namespace csrforge::text {

/// Whether an integer has leading zeros, or blanks inside its quotes.
CSRFORGE_HOST_DEVICE inline bool is_padded(Field id) {
  const char* const digits = id.begin + (!id.empty() && !is_digit(*id.begin) ? 1 : 0);
  return id.has_quoted_blanks || (id.end - digits > 1 && *digits == '0' && is_digit(digits[1]));
}

/// Which times a column takes. In a column in UTC, one without a zone is in UTC too.
enum class Zones : std::uint8_t { none, any, required };

/// How the fields of one column are read.
struct AttributeForm {
  AttributeType type = AttributeType::int64;
  /// Nobody has asked for the type, so it must not drop leading zeros or digits.
  bool is_exact = false;
  Zones zones = Zones::any;
  /// The input is an export whose names are guarded against spreadsheets.
  bool is_guarded = false;
};

CSRFORGE_HOST_DEVICE inline std::uint64_t missing_bits(AttributeType type) {
  if (type == AttributeType::float32) return 0x7fc00000;
  if (type == AttributeType::float64) return std::uint64_t{0x7ff8} << 48;
  if (type == AttributeType::category) return 0;
  return std::uint64_t{1} << (type == AttributeType::int32 ? 31 : 63);
}

/// A category is packed from `origin`, as a name is. On the GPU, false may also mean "ask the
/// host".
CSRFORGE_HOST_DEVICE inline bool parse_attribute(Field field, AttributeForm form,
                                                 const char* origin, std::uint64_t& bits,
                                                 unsigned& marks) {
  const AttributeType type = form.type;
  if (type == AttributeType::category) {
    field = field.as_name(form.is_guarded);
    bits = NameText(field.begin, field.end, field.escaped).pack(origin);
    return true;
  }
  const bool is_whole = type == AttributeType::int32 || type == AttributeType::int64;
  if (type == AttributeType::time) {
    TimeReader reader(field.begin, field.end);
    if (std::int64_t time = 0; reader.read(time)) {
      bits = time;
      return !(form.is_exact && reader.is_rounded()) &&
             form.zones != (reader.has_zone() ? Zones::none : Zones::required);
    }
  } else if (parse_weight(field.begin, field.end, static_cast<ElementType>(type), bits)) {
    if (is_whole &&
        bits == (type == AttributeType::int32 ? ~std::uint64_t{INT32_MAX} : missing_bits(type)))
      marks |= kLowestInteger;
    return !form.is_exact || (!is_padded(field) && (is_whole || !is_rounded_integer(field, bits)));
  }
  bits = missing_bits(type);
  if (!is_missing(field) && !spells(field, "nat")) return false;
  if (is_whole) marks |= kMissingInteger;
  return true;
}

/// Where blanks separate fields, they also part a date from its time of day. This joins them again.
CSRFORGE_HOST_DEVICE inline Field with_time_of_day(Field date, const char* end) {
  const char* const gap = date.end;
  if (gap - date.begin != kDateBytes || end - gap < 4 || gap[0] != ' ' || !is_digit(gap[1]) ||
      (gap[2] != ':' && gap[3] != ':'))
    return date;
  const auto join_next = [&] {
    for (++date.end; date.end < end && !is_blank(*date.end) && !is_line_end(*date.end);) ++date.end;
  };
  join_next();
  // A zone follows as `UTC`, `+01:00` or `-0800`, none of which is an ordinary number.
  const char* const zone = date.end;
  if (end - zone >= 4 && zone[0] == ' ' &&
      (spells({zone + 1, zone + 4}, "utc") ||
       (end - zone >= 6 && (zone[1] == '+' || zone[1] == '-') &&
        (zone[4] == ':' || (zone[2] == '0' && is_digit(zone[3]))))))
    join_next();
  return date;
}

/// Where one parser puts the values of one column, or with the column -1 those of kPresence.
struct AttributeSlot {
  int column = 0;
  AttributeForm form;
  ValueArray values;
};

/// Takes one row's fields from left to right, and stores its attributes at the place `edge`.
class AttributeReader {
 public:
  /// The slots ascend by their columns.
  CSRFORGE_HOST_DEVICE AttributeReader(const AttributeSlot* slots, int count, std::int64_t edge)
      : next_(slots), last_(slots + count), edge_(edge) {
    if (count > 0 && slots->column < 0) presence_ = next_++;
    set_presence(kIsWhole);
  }

  CSRFORGE_HOST_DEVICE void set_presence(int presence) const {
    if (presence_ != nullptr) presence_->values.set(edge_, {static_cast<std::uint64_t>(presence)});
  }

  /// Makes the attributes missing that a row ends before.
  CSRFORGE_HOST_DEVICE void finish_short_row(int fields) {
    for (; next_ < last_ && next_->column >= fields; ++next_) {
      const AttributeType type = next_->form.type;
      next_->values.set(edge_, {missing_bits(type)});
      if (type == AttributeType::int32 || type == AttributeType::int64) marks_ |= kMissingInteger;
    }
  }

  [[nodiscard]] CSRFORGE_HOST_DEVICE unsigned marks() const { return marks_; }

  [[nodiscard]] CSRFORGE_HOST_DEVICE bool wants(int column) const {
    return next_ < last_ && next_->column == column;
  }

  /// A field that does not fit is still missing afterwards, and no later one is wanted.
  CSRFORGE_HOST_DEVICE void take(int column, Field field, char separator, const char* end,
                                 const char* origin) {
    for (std::uint64_t bits = 0; wants(column); ++next_) {
      const bool joins = next_->form.type == AttributeType::time && separator == kBlanks;
      if (!parse_attribute(joins ? with_time_of_day(field, end) : field, next_->form, origin, bits,
                           marks_))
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
  const AttributeSlot* presence_ = nullptr;
  std::int64_t edge_;
  unsigned marks_ = 0;
};

/// A stand-in for an AttributeReader where a row has none, which costs nothing.
struct NoAttributes {
  CSRFORGE_HOST_DEVICE static bool wants(int /*column*/) { return false; }
  CSRFORGE_HOST_DEVICE static void take(int /*column*/, Field /*field*/, char /*separator*/,
                                        const char* /*end*/, const char* /*origin*/) {}
  CSRFORGE_HOST_DEVICE static void set_presence(int /*presence*/) {}
  CSRFORGE_HOST_DEVICE static void finish_short_row(int /*fields*/) {}
  CSRFORGE_HOST_DEVICE static unsigned marks() { return 0; }
  CSRFORGE_HOST_DEVICE static int missing_column() { return -1; }
};

}  // namespace csrforge::text
