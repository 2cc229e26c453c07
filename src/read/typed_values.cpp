// Text and decimals are parsed as the fields of a text file are, and numbers are compared as long
// doubles, which hold every 64-bit integer.
#include <fmt/format.h>

#include <atomic>
#include <bit>
#include <cmath>

#include "core/element_types.hpp"
#include "core/messages.hpp"
#include "core/times.hpp"
#include "graph/attributes.hpp"
#include "primitives/ids.hpp"
#include "primitives/reduce.hpp"
#include "read/tables.hpp"
#include "text/attribute_fields.hpp"

namespace csrforge {
namespace {

[[noreturn]] void refuse_row(const TypedColumn& column, std::int64_t row, std::string_view fault) {
  throw DataError(
      fmt::format("row {} (counting from 0) of {} {}{}", column.first_row + row, column.name, fault,
                  fault.find(';') == std::string_view::npos ? "; correct or drop that row" : ""));
}

template <class IsFaulty>
void refuse_any(const Executor& host, const TypedColumn& column, std::string_view fault,
                IsFaulty is_faulty) {
  const std::int64_t row = reduce_items(Cpu{host}, column.rows(), FirstWhere<IsFaulty>{is_faulty});
  if (row != kNowhere) refuse_row(column, row, fault);
}

constexpr std::string_view kNullEnd =
    "is null; fill it in, or pass `.missing_ends = MissingEnds::skip`";

void require_whole(const TypedColumn& column, std::string_view null_fault = "is null") {
  if (column.kind == ValueKind::unsupported)
    throw UsageError(column.name + " must hold numbers, times or text");
  if (column.presence) {
    const std::span<const std::int32_t> flags = column.presence->as<std::int32_t>();
    if (const auto gap = std::ranges::find(flags, 0); gap != flags.end())
      refuse_row(column, gap - flags.begin(), null_fault);
  }
  if (column.first_too_far) refuse_row(column, *column.first_too_far, "is too far from 1970");
}

/// Returns a whole column with a value in each row, in place of a dictionary.
TypedColumn plain(const Executor& host, TypedColumn column) {
  require_whole(column);
  if (const auto codes = std::exchange(column.codes, {}))
    column.values = gather(host, column.values, *codes);
  return column;
}

void require_numbers(const TypedColumn& column) {
  if (column.kind != ValueKind::time && column.kind != ValueKind::text) return;
  throw UsageError(fmt::format("{} must hold numbers, not {}", column.name,
                               column.is_temporal ? "times" : "text"));
}

bool is_float(ElementType type) {
  return type == ElementType::float32 || type == ElementType::float64;
}

long double number_at(ArrayView numbers, std::int64_t at) {
  const void* const data = numbers.data();
  if (numbers.type() == ElementType::float32) return static_cast<const float*>(data)[at];
  if (numbers.type() == ElementType::float64) return static_cast<const double*>(data)[at];
  if (numbers.type() == ElementType::uint64) return static_cast<const std::uint64_t*>(data)[at];
  return IntegerReader(numbers)[at];
}

Array converted(const Executor& host, const TypedColumn& column, ElementType type) {
  const Array& numbers = column.values.values;
  if (numbers.type() == type) return numbers;
  Array result(host, numbers.size(), type);
  with_reals(result, [&]<class To>(To* into) {
    refuse_any(host, column, fmt::format("does not fit {}", name_of(type)), [&](std::int64_t row) {
      using Limits = std::numeric_limits<To>;
      const long double value = number_at(numbers, row);
      if (Limits::is_integer && (value < Limits::min() || value > Limits::max())) return true;
      into[row] = static_cast<To>(value);
      return Limits::is_integer ? into[row] != value : std::isinf(into[row]) != std::isinf(value);
    });
  });
  return result;
}

Array parsed(const Executor& host, const TypedColumn& column, text::AttributeForm form,
             bool* lacks_integer = nullptr) {
  Array values(host, column.values.size(), element_type_for(form.type));
  std::atomic<unsigned> all_marks = 0;
  refuse_any(
      host, column, fmt::format("does not fit {}", name_of(form.type)), [&](std::int64_t row) {
        const std::string_view field = name_at(column.values, row);
        std::uint64_t bits = 0;
        unsigned marks = 0;
        const bool fits =
            text::parse_attribute({field.begin(), field.end()}, form, field.begin(), bits, marks);
        if (marks != 0) all_marks |= marks;
        ValueArray(values).set(row, {bits});
        return !fits;
      });
  if (lacks_integer != nullptr) *lacks_integer = (all_marks & kMissingInteger) != 0;
  return values;
}

bool lacks_value(const TypedColumn& column, std::int64_t row) {
  if (column.presence && IntegerReader(*column.presence)[row] == 0) return true;
  const std::int64_t at = column.codes ? IntegerReader(*column.codes)[row] : row;
  if (column.values.name_offsets) return name_at(column.values, at).empty();
  return is_float(column.values.values.type()) && std::isnan(number_at(column.values.values, at));
}

bool has_gaps(const Executor& host, const TypedColumn& column) {
  if (column.kind == ValueKind::unsupported || column.values.values.device().is_cuda())
    return false;
  if (!column.presence && !column.values.name_offsets && !is_float(column.values.values.type()))
    return false;
  const auto lacks = [&](std::int64_t row) { return lacks_value(column, row); };
  return reduce_items(Cpu{host}, column.rows(), FirstWhere<decltype(lacks)>{lacks}) != kNowhere;
}

/// Returns the column with `filler` in the rows that lack a value, and sets `flags` to 0 there and
/// to 1 elsewhere.
TypedColumn filled(const Executor& host, TypedColumn column, std::int64_t filler,
                   std::span<std::int32_t> flags) {
  const std::int64_t rows = std::ssize(flags);
  for (std::int64_t row = 0; row < rows; ++row) flags[row] = lacks_value(column, row) ? 0 : 1;
  const auto place_of = [&](std::int64_t row) {
    return column.codes ? IntegerReader(*column.codes)[row] : row;
  };
  if (column.values.name_offsets) {
    TextBuilder texts;
    const std::string stand_in = std::to_string(filler);
    for (std::int64_t row = 0; row < rows; ++row)
      texts.add(flags[row] != 0 ? name_at(column.values, place_of(row)) : stand_in);
    column.values = texts.finish(host);
  } else {
    const Array& old = column.values.values;
    const Array values = zeros(host, rows, old.type());
    ValueBits bits{static_cast<std::uint64_t>(filler)};
    if (is_float(old.type()))
      bits = {old.type() == ElementType::float32
                  ? std::bit_cast<std::uint32_t>(static_cast<float>(filler))
                  : std::bit_cast<std::uint64_t>(static_cast<double>(filler))};
    for (std::int64_t row = 0; row < rows; ++row)
      ValueArray(values).set(row, flags[row] != 0 ? ValueArray(old)[place_of(row)] : bits);
    column.values = {values};
  }
  column.codes.reset();
  column.presence.reset();
  return column;
}

Attribute category_of(const Executor& host, TypedColumn column, const std::string& name) {
  const std::int64_t rows = column.rows();
  const Array codes = column.codes ? copy_to_device(host, *column.codes) : sequence(host, rows);
  for (std::int64_t row = has_gaps(host, column) ? 0 : rows; row < rows; ++row) {
    if (lacks_value(column, row)) IntegerWriter(codes).set(row, -1);
  }
  column.presence.reset();
  require_whole(column);
  Labels names = spelled(host, column);
  names.name_offsets = with_type(host, names.name_offsets.value_or(Array{}), ElementType::int64);
  return {name, codes, false, names};
}

/// The column has no gaps, unless it is text.
Attribute numbers_of(const Executor& host, const TypedColumn& column,
                     const PlannedColumn& planned) {
  const std::optional<AttributeType> type = planned.type;
  Attribute attribute{
      planned.attribute, column.values.values, column.kind == ValueKind::time, {}, column.zone};
  if (column.kind == ValueKind::text && type) {
    text::AttributeRule rule;
    rule.type = *type;
    rule.is_type_given = planned.is_type_given;
    rule.zone = planned.zone;
    attribute.values = parsed(host, plain(host, column), rule.form(), &attribute.is_nullable);
    attribute.is_time = type == AttributeType::time;
    attribute.zone = planned.zone;
  } else if (attribute.is_time) {
    if (type.value_or(AttributeType::time) != AttributeType::time)
      throw UsageError(fmt::format("{} holds times, which cannot become {}", column.name,
                                   name_of(type.value_or(AttributeType::time))));
    if (column.first_rounded && !planned.is_type_given)
      refuse_row(column, *column.first_rounded,
                 fmt::format("has digits past the microseconds; round the times, or pass "
                             "`.attributes` {} to drop those digits",
                             excerpt(planned.attribute + ":time")));
    attribute.values = plain(host, column).values.values;
  } else if (type == AttributeType::time) {
    throw UsageError(column.name + " holds no times; keep it as int64 or float64");
  } else {
    attribute.values =
        weights_of(host, column, type ? std::optional(element_type_for(*type)) : std::nullopt);
  }
  return attribute;
}

Array ids_of_decimals(const Executor& host, const TypedColumn& column) {
  const Array ids(host, column.values.size(), ElementType::int64);
  bool has_negative = false;
  bool has_unsigned = false;
  for (std::int64_t row = 0; std::int64_t& id : ids.as<std::int64_t>()) {
    const std::string_view field = name_at(column.values, row++);
    const text::Number number = text::parse_number(field.begin(), field.end());
    if (number.kind == text::NumberKind::fraction)
      refuse_row(column, row - 1, "is not a whole number");
    (number.negative ? has_negative : has_unsigned) |= (id = number.bits()) < 0;
    if (number.kind != text::NumberKind::integer || (has_negative && has_unsigned))
      refuse_row(column, row - 1,
                 "does not fit 64 bits with the other ids; pass `.ids = Ids::names`");
  }
  return {{ids.data(), ids.size(), has_unsigned ? ElementType::uint64 : ElementType::int64},
          std::make_shared<Array>(ids)};
}

/// pandas makes floats of a column of integers that has a gap.
Array ids_of_floats(const Executor& host, const TypedColumn& column) {
  const Array& numbers = column.values.values;
  const long double bound = numbers.type() == ElementType::float32 ? 0x1p24 : 0x1p53;
  refuse_any(host, column, kNullEnd,
             [&](std::int64_t row) { return std::isnan(number_at(numbers, row)); });
  refuse_any(host, column, "is not a whole number, or is a float too large to be an exact id",
             [&](std::int64_t row) {
               const long double value = number_at(numbers, row);
               return std::abs(value) >= bound || value != static_cast<std::int64_t>(value);
             });
  return converted(host, column, ElementType::int64);
}

std::string value_text(const TypedColumn& column, std::int64_t at) {
  const Array& values = column.values.values;
  if (column.values.name_offsets) return std::string(name_at(column.values, at));
  if (column.kind == ValueKind::unsupported || is_complex(values.type())) return "";
  if (column.kind == ValueKind::boolean) return IntegerReader(values)[at] != 0 ? "true" : "false";
  if (values.type() == ElementType::float32) return fmt::format("{}", values.as<float>()[at]);
  if (values.type() == ElementType::float64) return fmt::format("{}", values.as<double>()[at]);
  if (values.type() == ElementType::uint64) return std::to_string(values.as<std::uint64_t>()[at]);
  if (column.kind == ValueKind::number) return std::to_string(IntegerReader(values)[at]);
  std::string time;
  TimeZone(column.zone.empty() ? "" : "UTC").append(IntegerReader(values)[at], time);
  return column.is_date ? time.substr(0, time.find('T')) : time;
}

}  // namespace

std::string text_at(const TypedColumn& column, std::int64_t row) {
  if (column.presence && IntegerReader(*column.presence)[row] == 0) return "";
  std::string text = value_text(column, column.codes ? IntegerReader(*column.codes)[row] : row);
  const bool looks_whole = text.find_first_not_of("-0123456789") == std::string::npos;
  return is_float(column.values.values.type()) && looks_whole ? text + ".0" : text;
}

Labels spelled(const Executor& host, const TypedColumn& column) {
  if (column.values.name_offsets) return column.values;
  TextBuilder texts;
  for (std::int64_t at = 0; at < column.values.size(); ++at) texts.add(value_text(column, at));
  return texts.finish(host);
}

Labels ids_of(const Executor& host, const TypedColumn& given, bool as_names) {
  if (given.values.values.device().is_cuda()) return given.values;
  require_whole(given, kNullEnd);
  TypedColumn column = plain(host, given);
  if (column.is_temporal) require_numbers(column);
  if (column.kind == ValueKind::decimal && !as_names) return {ids_of_decimals(host, column)};
  if (column.values.name_offsets) {
    const IntegerReader starts(*column.values.name_offsets);
    refuse_any(host, column,
               "is an empty name; fill it in, or pass `.missing_ends = MissingEnds::skip`",
               [starts](std::int64_t row) { return starts[row] == starts[row + 1]; });
    return column.values;
  }
  if (is_float(column.values.values.type())) column.values = {ids_of_floats(host, column)};
  if (is_complex(column.values.values.type())) require_integers(column.values.values, "ids");
  return as_names ? spelled(host, {.values = column.values}) : column.values;
}

Array weights_of(const Executor& host, const TypedColumn& given, std::optional<ElementType> type) {
  if (const Array& values = given.values.values; values.device().is_cuda()) {
    if (type.value_or(values.type()) == values.type()) return values;
    throw UsageError(
        fmt::format("the weights on the GPU are {}; convert them there", name_of(values.type())));
  }
  TypedColumn column = plain(host, given);
  require_numbers(column);
  if (column.kind == ValueKind::decimal)
    column.values = {
        parsed(host, column,
               {(type ? is_integer(*type) : column.is_whole) ? AttributeType::int64
                                                             : AttributeType::float64})};
  const Array values = column.values.values;
  const ElementType own = values.type();
  if (is_complex(own) && type)
    throw UsageError(fmt::format("complex weights cannot become {}", name_of(*type)));
  if (!is_complex(own) && !is_float(own))
    return converted(host, column,
                     type.value_or(own == ElementType::uint64 ? ElementType::int64 : own));
  const int parts = is_complex(own) ? 2 : 1;
  const Array reals({values.data(), parts * values.size(),
                     size_of(own) / parts == 4 ? ElementType::float32 : ElementType::float64},
                    nullptr);
  with_reals(reals, [&](const auto* all) {
    refuse_any(host, column, "is null or NaN", [=](std::int64_t row) {
      return std::isnan(all[parts * row]) || std::isnan(all[(parts * row) + parts - 1]);
    });
  });
  if (own != ElementType::complex64) return converted(host, column, type.value_or(own));
  Array wide(host, values.size(), ElementType::complex128);
  std::ranges::copy(values.as<std::complex<float>>(), wide.as<std::complex<double>>().begin());
  return wide;
}

Attribute attribute_of(const Executor& host, const TypedColumn& column,
                       const PlannedColumn& planned) {
  const std::optional<AttributeType> type = planned.type;
  if (column.values.values.device().is_cuda())
    return {
        planned.attribute, column.values.values, column.kind == ValueKind::time, {}, column.zone};
  if (type ? type == AttributeType::category : column.kind == ValueKind::text || column.codes)
    return category_of(host, column, planned.attribute);
  if (!has_gaps(host, column)) return numbers_of(host, column, planned);
  if (column.kind == ValueKind::text) {
    // The parser knows an empty text as missing, whatever the type.
    TextBuilder texts;
    for (std::int64_t row = 0; row < column.rows(); ++row) texts.add(text_at(column, row));
    return numbers_of(host,
                      {.name = column.name,
                       .kind = ValueKind::text,
                       .values = texts.finish(host),
                       .first_row = column.first_row},
                      planned);
  }
  const Array flags(host, column.rows(), ElementType::int32);
  Attribute attribute =
      numbers_of(host, filled(host, column, 0, flags.as<std::int32_t>()), planned);
  const Array& values = attribute.values = copy_to_device(host, attribute.values);
  attribute.is_nullable = is_integer(values.type()) && !attribute.is_time;
  if (attribute.is_nullable && id_range(host, values).min == lowest_of(values.type()))
    throw DataError(column.name +
                    " has missing values, and also the lowest integer, which stands for those; use "
                    "a wider type");
  for (std::int64_t row = 0; row < values.size(); ++row) {
    if (flags.as<std::int32_t>()[row] == 0)
      ValueArray(values).set(row, {text::missing_bits(attribute.type())});
  }
  return attribute;
}

Array fill_gaps(const Executor& host, std::span<TypedColumn> columns, std::int64_t first_id) {
  const std::int64_t rows = columns[0].rows();
  Array presence(host, rows, ElementType::int32);
  std::ranges::fill(presence.as<std::int32_t>(), kIsWhole);
  for (int at = static_cast<int>(columns.size()) - 1; at >= 0; --at) {
    TypedColumn& column = columns[at];
    if (column.rows() != rows || !has_gaps(host, column)) continue;
    std::vector<std::int32_t> flags(rows);
    column = filled(host, column, first_id, flags);
    for (std::int64_t row = 0; row < rows; ++row) {
      if (flags[row] == 0)
        presence.as<std::int32_t>()[row] = at < kFirstColumn ? kLacksEnd : kLacksWeight;
    }
  }
  return presence;
}

}  // namespace csrforge
