// Arrow's types as the few kinds of value that a graph has use for.
#include "table/arrow.hpp"

#include <array>
#include <cmath>
#include <cstring>

#include "core/element_types.hpp"
#include "core/times.hpp"
#include "core/words.hpp"
#include "primitives/for_each.hpp"

namespace csrforge {
namespace {

float from_half(std::uint16_t bits) {
  const int exponent = (bits >> 10) & 31;
  const auto fraction = static_cast<float>(bits & 1023);
  float size = std::ldexp(exponent == 0 ? 2 * fraction : 1024 + fraction, exponent - 25);
  if (exponent == 31) size = fraction == 0 ? INFINITY : NAN;
  return bits >> 15 != 0 ? -size : size;
}

/// Spells a two's complement integer of 32-bit words, divided by ten to the `scale`.
std::string decimal_text(std::vector<std::uint32_t> words, std::int64_t scale) {
  const bool is_negative = words.back() >> 31 != 0;
  for (std::uint64_t carry = 1;
       std::uint32_t& word : std::span(words).first(is_negative ? words.size() : 0)) {
    word = static_cast<std::uint32_t>(carry += ~word);
    carry >>= 32;
  }
  std::string text(std::max<std::int64_t>(-scale, 0), '0');
  for (std::int64_t digit = 0; !words.empty() || digit <= scale; ++digit) {
    std::uint64_t rest = 0;
    for (auto word = words.rbegin(); word != words.rend(); ++word, rest %= 10)
      *word = static_cast<std::uint32_t>((rest = (rest << 32) | *word) / 10);
    while (!words.empty() && words.back() == 0) words.pop_back();
    if (digit == scale && scale > 0) text += '.';
    text += static_cast<char>('0' + rest);
  }
  if (is_negative) text += '-';
  return {text.rbegin(), text.rend()};
}

std::string uuid_text(const std::uint8_t* bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string text;
  for (int at = 0; at < 16; ++at) {
    if (at >= 4 && at <= 10 && at % 2 == 0) text += '-';
    text += {kDigits[bytes[at] / 16], kDigits[bytes[at] % 16]};
  }
  return text;
}

/// Some rows of one array.
struct Importer {
  const Executor& host;
  const ArrowSchema& schema;
  const ArrowArray& array;
  std::int64_t first;
  std::int64_t size;
  const std::shared_ptr<const void>& owner;
  std::string extension = metadata_of(schema, kExtensionKey);
  std::string_view format = schema.format;

  template <class T>
  [[nodiscard]] const T* data(int buffer = 1) const {
    return static_cast<const T*>(array.buffers[buffer]);
  }
  [[nodiscard]] bool bit(int buffer, std::int64_t row) const {
    return ((data<std::uint8_t>(buffer)[(first + row) / 8] >> ((first + row) % 8)) & 1) != 0;
  }
  [[nodiscard]] bool is_present(std::int64_t row) const {
    return format != "n" && (array.null_count == 0 || array.buffers[0] == nullptr || bit(0, row));
  }
  template <class T>
  [[nodiscard]] Array shared(std::int64_t count) const {
    return {{const_cast<T*>(data<T>() + first), count}, owner};
  }
  template <class T, class ValueAt>
  [[nodiscard]] Array computed(ValueAt value_at) const {
    Array values(host, size, element_type_of<T>());
    for_each(Cpu{host}, size, [value_at, into = values.as<T>().data()](std::int64_t row) {
      // NOLINTNEXTLINE(bugprone-signed-char-misuse): an int8 is a number here.
      into[row] = value_at(row);
    });
    return values;
  }
  template <class From, class To = std::int32_t>
  [[nodiscard]] Array widened() const {
    return computed<To>([from = data<From>() + first](std::int64_t row) { return from[row]; });
  }
  template <class TextAt>
  [[nodiscard]] Labels spelled(TextAt text_at) const {
    TextBuilder texts;
    for (std::int64_t row = 0; row < size; ++row)
      is_present(row) ? texts.add(text_at(first + row)) : texts.add("");
    return texts.finish(host);
  }

  [[nodiscard]] std::optional<Array> numbers() const {
    if (format == "c") return widened<std::int8_t>();
    if (format == "C") return widened<std::uint8_t>();
    if (format == "s") return widened<std::int16_t>();
    if (format == "S") return widened<std::uint16_t>();
    if (format == "I") return widened<std::uint32_t, std::int64_t>();
    if (format == "i") return shared<std::int32_t>(size);
    if (format == "l") return shared<std::int64_t>(size);
    if (format == "L") return shared<std::uint64_t>(size);
    if (format == "f") return shared<float>(size);
    if (format == "g") return shared<double>(size);
    if (format == "e")
      return computed<float>(
          [&](std::int64_t row) { return from_half(data<std::uint16_t>()[first + row]); });
    if (format == "b") return computed<std::int32_t>([&](std::int64_t row) { return bit(1, row); });
    if (format == "n") return computed<std::int32_t>([](std::int64_t) { return 0; });
    // Arrow has no complex numbers of its own.
    if (format == "w:16" && metadata_of(schema, "csrforge") == "complex128")
      return shared<std::complex<double>>(size);
    return std::nullopt;
  }

  [[nodiscard]] std::optional<Labels> texts() const {
    if (const bool is_large = format == "U" || format == "Z";
        is_large || format == "u" || format == "z") {
      if (size == 0) return TextBuilder().finish(host);
      const Array offsets =
          is_large ? shared<std::int64_t>(size + 1) : shared<std::int32_t>(size + 1);
      return Labels{
          {{const_cast<std::uint8_t*>(data<std::uint8_t>(2)), IntegerReader(offsets)[size]}, owner},
          offsets};
    }
    if (format == "vu" || format == "vz") {
      // A view is a length and then 12 bytes: the text itself, or its start, buffer and offset.
      return spelled([&](std::int64_t row) {
        const std::int32_t* const view = data<std::int32_t>() + (4 * row);
        return std::string_view(view[0] <= 12 ? reinterpret_cast<const char*>(view + 1)
                                              : data<char>(2 + view[2]) + view[3],
                                view[0]);
      });
    }
    if (format == "w:16" && extension == kUuidExtension)
      return spelled(
          [&](std::int64_t row) { return uuid_text(data<std::uint8_t>() + (16 * row)); });
    if (const auto width = format.starts_with("w:") ? to_count(format.substr(2)) : std::nullopt)
      return spelled([&](std::int64_t row) {
        return std::string_view(data<char>() + (row * *width), *width);
      });
    return std::nullopt;
  }

  /// The format is `d:PRECISION,SCALE`, and then the bits if they are not 128.
  [[nodiscard]] Labels decimals() const {
    const std::vector<std::string_view> parts = split_words(format, ",");
    const std::int64_t words = (parts.size() > 2 ? whole_number(parts[2]).value_or(0) : 128) / 32;
    return spelled([&, scale = whole_number(parts.at(1)).value_or(0)](std::int64_t row) {
      const std::uint32_t* const value = data<std::uint32_t>() + (row * words);
      return decimal_text({value, value + words}, scale);
    });
  }

  /// The format is `t`, a letter for the kind, and one for the unit.
  void read_temporal(TypedColumn& column) const {
    const std::size_t unit = std::string_view("Dsmun").find(format[2]);
    if (unit == std::string_view::npos || format[1] == 'i') return;
    constexpr std::array<std::int64_t, 5> kMicroseconds{86'400'000'000, 1'000'000, 1000, 1, 1};
    const bool is_narrow = unit == 0 || (format[1] == 't' && unit < 3);
    const IntegerReader counts(is_narrow ? shared<std::int32_t>(size) : shared<std::int64_t>(size));
    const std::int64_t factor = kMicroseconds.at(unit);
    const auto microseconds = [&](std::int64_t row) {
      const std::int64_t count = counts[row];
      if (unit == 4) return (count / 1000) - (count % 1000 < 0 ? 1 : 0);
      return static_cast<std::int64_t>(static_cast<std::uint64_t>(count) * factor);
    };
    column.is_temporal = true;
    column.is_date = format[1] == 'd';
    column.kind = format[1] == 's' || column.is_date ? ValueKind::time : ValueKind::text;
    if (column.kind == ValueKind::text) {
      column.values = spelled([&](std::int64_t row) {
        if (format[1] == 'D') return std::to_string(counts[row - first]);
        std::string time;
        TimeZone().append(microseconds(row - first), time);
        return time.substr(time.find('T') + 1);
      });
      return;
    }
    column.values = {unit == 3 ? shared<std::int64_t>(size) : computed<std::int64_t>(microseconds)};
    if (format[1] == 's') column.zone = format.substr(std::min<std::size_t>(format.size(), 4));
    for (std::int64_t row = 0; unit == 4 && row < size && !column.first_rounded; ++row) {
      if (counts[row] % 1000 != 0 && is_present(row)) column.first_rounded = row;
    }
    for (std::int64_t row = 0, product = 0; factor > 1 && row < size && !column.first_too_far;
         ++row) {
      if (__builtin_mul_overflow(counts[row], factor, &product) && is_present(row))
        column.first_too_far = row;
    }
  }

  [[nodiscard]] TypedColumn dictionary(const Array& places) const {
    const ArrowArray& values = *array.dictionary;
    TypedColumn column =
        Importer{host, *schema.dictionary, values, values.offset, values.length, owner}.column();
    const std::optional<Array> known = std::exchange(column.presence, {});
    const IntegerReader place_at(places);
    const auto has_value = [&](std::int64_t row) {
      return is_present(row) && in_range(place_at[row], values.length) &&
             (!known || IntegerReader(*known)[place_at[row]] != 0);
    };
    column.codes = computed<std::int32_t>(
        [&](std::int64_t row) { return has_value(row) ? place_at[row] : -1; });
    if (std::ranges::count(column.codes->as<std::int32_t>(), -1) > 0)
      column.presence = computed<std::int32_t>(has_value);
    return column;
  }

  [[nodiscard]] TypedColumn column() const {
    TypedColumn column{.kind = ValueKind::unsupported};
    // A period is stored as a count of its own units, which is no number that anyone means.
    if (extension == kPeriodExtension) return column;
    if (const std::optional<Array> values = numbers()) {
      if (schema.dictionary != nullptr) return dictionary(*values);
      column = {.kind = format == "b" ? ValueKind::boolean : ValueKind::number,
                .values = {*values}};
    } else if (const std::optional<Labels> names = texts()) {
      column = {.kind = ValueKind::text, .values = *names};
    } else if (format.starts_with("d:")) {
      column = {.kind = ValueKind::decimal,
                .values = decimals(),
                .is_whole = whole_number(split_words(format, ",").at(1)) <= 0};
    } else if (format.starts_with('t') && format.size() >= 3) {
      read_temporal(column);
    }
    if (column.kind != ValueKind::unsupported && (array.null_count != 0 || format == "n"))
      column.presence = computed<std::int32_t>([&](std::int64_t row) { return is_present(row); });
    return column;
  }
};

}  // namespace

std::string metadata_of(const ArrowSchema& schema, std::string_view key) {
  const char* at = schema.metadata;
  const auto count = [&] {
    std::int32_t value = 0;
    std::memcpy(&value, std::exchange(at, at + sizeof value), sizeof value);
    return value;
  };
  const auto text = [&] {
    const std::int32_t size = count();
    return std::string_view(std::exchange(at, at + size), size);
  };
  for (int pairs = at != nullptr ? count() : 0; pairs > 0; --pairs) {
    const bool is_wanted = text() == key;
    if (const std::string_view value = text(); is_wanted) return std::string(value);
  }
  return {};
}

TypedColumn import_array(const Executor& host, const ArrowSchema& schema, const ArrowArray& array,
                         std::int64_t first, std::int64_t rows,
                         const std::shared_ptr<const void>& owner) {
  return Importer{host, schema, array, array.offset + first, rows, owner}.column();
}

TypedColumn import_values(const Executor& host, const ArrowType& type, std::int64_t rows,
                          const Array& values) {
  std::array<const void*, 2> buffers{nullptr, values.data()};
  const ArrowSchema schema{.format = type.format.c_str()};
  return Importer{
      host,          schema, {.buffers = buffers.data()}, 0, rows, std::make_shared<Array>(values),
      type.extension}
      .column();
}

}  // namespace csrforge
