// Values are laid out as Arrow's, so that both kinds of table give their types one meaning.
#include "formats/parquet/logical.hpp"

#include "core/times.hpp"
#include "formats/parquet/damage.hpp"
#include "table/columns.hpp"

namespace csrforge::parquet {
namespace {

Labels joined_texts(const Executor& host, std::span<const ByteSpan> spans) {
  const Array offsets(host, std::ssize(spans) + 1, ElementType::int64);
  std::int64_t* const starts = offsets.as<std::int64_t>().data();
  starts[0] = 0;
  for (std::size_t at = 0; at < spans.size(); ++at) starts[at + 1] = starts[at] + spans[at].size();
  const Array bytes(host, starts[spans.size()] + kSlack, ElementType::uint8);
  for (std::uint8_t* into = bytes.as<std::uint8_t>().data(); const ByteSpan& span : spans) {
    // A copy of a fixed size is several times as fast, and both buffers have the slack for it.
    if (span.size() > kSlack) {
      std::memcpy(into, span.at, span.size());
    } else if (span.size() > 0) {
      std::memcpy(into, span.at, kSlack);
    }
    into += span.size();
  }
  return {shared_slice(bytes, 0, starts[spans.size()]), offsets};
}

/// INT96 is the nanoseconds of a day, and then that day's Julian number.
TypedColumn times_of_int96(const Executor& host, const Field& field,
                           std::span<const ByteSpan> spans) {
  constexpr std::int64_t kJulian1970 = 2'440'588;
  const Array times(host, std::ssize(spans), ElementType::int64);
  std::optional<std::int64_t> first_too_far;
  std::optional<std::int64_t> first_rounded;
  for (std::int64_t row = times.size() - 1; row >= 0; --row) {
    int128 time = 0;
    if (const std::uint8_t* const value = spans[row].at; value != nullptr) {
      const auto nanoseconds = static_cast<std::int64_t>(word_at(value));
      const int128 days = static_cast<std::int32_t>(word_at(value + 8)) - kJulian1970;
      time = (days * 86'400 * kMicrosecondsPerSecond) + (nanoseconds / 1000) -
             (nanoseconds % 1000 < 0 ? 1 : 0);
      if (nanoseconds % 1000 != 0) first_rounded = row;
      if (time <= INT64_MIN || time > INT64_MAX) first_too_far = row;
    }
    times.as<std::int64_t>()[row] = static_cast<std::int64_t>(time);
  }
  TypedColumn column = import_values(host, field.type, times.size(), times);
  std::tie(column.first_too_far, column.first_rounded) = std::tie(first_too_far, first_rounded);
  return column;
}

/// Returns the values in slots of one width. A decimal has its high byte first, and Arrow's last.
Array in_slots(const Executor& host, std::span<const ByteSpan> spans, std::int64_t width,
               bool are_decimals) {
  Array slots(host, std::ssize(spans) * width, ElementType::uint8);
  for (std::uint8_t* slot = slots.as<std::uint8_t>().data(); const auto [at, end] : spans) {
    std::fill_n(slot, width, are_decimals && at != end && *at >= 0x80 ? 0xff : 0);
    are_decimals ? std::reverse_copy(at, end, slot) : std::copy(at, end, slot);
    slot += width;
  }
  return slots;
}

}  // namespace

TypedColumn column_of_words(const Executor& host, const Field& field, const Array& words) {
  if (field.physical != Physical::boolean)
    return import_values(host, field.type, words.size(), words);
  TypedColumn column = import_values(host, {"i"}, words.size(), words);
  column.kind = ValueKind::boolean;
  return column;
}

TypedColumn column_of_spans(const Executor& host, const Field& field,
                            std::span<const ByteSpan> spans) {
  constexpr std::int64_t kLongestDecimal = 512;
  if (field.type.format == "U")
    return {.kind = ValueKind::text, .values = joined_texts(host, spans)};
  if (field.physical == Physical::int96) return times_of_int96(host, field, spans);
  if (!field.type.format.starts_with("d:"))
    return import_values(host, field.type, std::ssize(spans),
                         in_slots(host, spans, field.width, false));
  std::int64_t width = 4;
  for (const ByteSpan& span : spans) width = std::max(width, 4 * ceil_div(span.size(), 4));
  require(width <= kLongestDecimal, "a decimal has over a thousand digits");
  return import_values(host, {field.type.format + ',' + std::to_string(8 * width)},
                       std::ssize(spans), in_slots(host, spans, width, true));
}

}  // namespace csrforge::parquet
