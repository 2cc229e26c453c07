// A page's values are decoded close together, and then spread out to the rows that have them.
#include "formats/parquet/chunk_reader.hpp"

#include "formats/parquet/logical.hpp"
#include "formats/parquet/values.hpp"
#include "table/columns.hpp"

namespace csrforge::parquet {
namespace {

bool has_words(const Field& field) {
  return field.physical != Physical::int96 && field.physical < Physical::bytes;
}

/// A span takes two elements.
template <class Value>
Array allocate_values(const Executor& host, std::int64_t count) {
  if (sizeof(Value) == 4) return {host, count, ElementType::uint32};
  return {host, count * static_cast<std::int64_t>(sizeof(Value) / 8), ElementType::uint64};
}

template <class Value>
std::span<Value> values_in(const Array& values) {
  return {static_cast<Value*>(values.data()), values.bytes() / sizeof(Value)};
}

template <class Value>
void spread(std::span<Value> rows, std::int64_t count, const std::int32_t* flags) {
  for (std::int64_t row = std::ssize(rows) - 1; row >= count; --row)
    rows[row] = flags[row] != 0 ? rows[--count] : Value{};
}

}  // namespace

template <class Value, class ReadValues>
ChunkReader::Decoded ChunkReader::decode(const Executor& host, std::span<const Page> pages,
                                         ReadValues read_values) const {
  const std::int64_t first = pages.front().first_row;
  const std::int64_t rows = pages.back().first_row + pages.back().rows - first;
  Decoded decoded{allocate_values<Value>(host, rows)};
  for (const Page& page : pages) {
    if (!std::is_same_v<Value, ByteSpan>) decoded.kept.clear();
    decoded.kept.push_back(unpack_page(host, *file_, pages_.codec, page));
    const auto* const plain = static_cast<const std::uint8_t*>(decoded.kept.back().data());
    ByteSpan bytes;
    std::int64_t count = page.rows;
    require(page.read_levels(plain, bytes, Member{},
                             [&](std::int64_t, std::uint32_t level) { count -= 1 - level; }),
            "a page's nulls cannot be decoded");
    const std::span<Value> own =
        values_in<Value>(decoded.values).subspan(page.first_row - first, page.rows);
    if (count > 0) read_values(page, bytes, own.first(count), decoded.kept);
    if (count == page.rows) continue;
    if (!decoded.presence) {
      decoded.presence = Array(host, rows, ElementType::int32);
      std::ranges::fill(values_in<std::int32_t>(*decoded.presence), 1);
    }
    std::int32_t* const flags = &values_in<std::int32_t>(*decoded.presence)[page.first_row - first];
    page.read_levels(plain, bytes, Member{},
                     [&](std::int64_t row, std::uint32_t level) { flags[row] = level != 0; });
    spread(own, count, flags);
  }
  return decoded;
}

template <class Value>
std::span<const Value> ChunkReader::dictionary(const Executor& host) {
  if (!pages_.dictionary) return {};
  const std::scoped_lock lock(dictionary_mutex_);
  if (!dictionary_) {
    dictionary_ = decode<Value>(
        host, {&*pages_.dictionary, 1},
        [&](const Page&, ByteSpan bytes, std::span<Value> values, std::vector<Array>& kept) {
          ValueReader(host, *pages_.field, kept).read(Encoding::plain, bytes, values);
        });
  }
  return values_in<const Value>(dictionary_->values);
}

template <class Value>
TypedColumn ChunkReader::read_as(const Executor& host, std::int64_t begin, std::int64_t end) {
  const Field& field = *pages_.field;
  const std::span<const Page> pages(
      std::ranges::upper_bound(pages_.data, begin, {}, &Page::first_row) - 1,
      std::ranges::lower_bound(pages_.data, end, {}, &Page::first_row));
  const std::int64_t skipped = begin - pages.front().first_row;
  const auto coded = std::ranges::count_if(pages, &Page::uses_dictionary);
  const std::span<const Value> known =
      coded > 0 ? dictionary<Value>(host) : std::span<const Value>();
  const auto look_up = [&](ByteSpan bytes, auto values, auto value_at) {
    require_values(
        read_places(bytes, std::ssize(known), std::ssize(values), Member{},
                    [=](std::int64_t at, std::int64_t place) { values[at] = value_at(place); }));
  };
  const auto read_values = [&](const Page& page, ByteSpan bytes, std::span<Value> values,
                               std::vector<Array>& kept) {
    page.uses_dictionary() ? look_up(bytes, values, [known](std::int64_t at) { return known[at]; })
                           : ValueReader(host, field, kept).read(page.encoding, bytes, values);
  };
  Decoded decoded;
  TypedColumn column;
  if constexpr (!std::is_same_v<Value, ByteSpan>) {
    decoded = decode<Value>(host, pages, read_values);
    column = column_of_words(host, field, shared_slice(decoded.values, skipped, end - begin));
  } else if (coded == std::ssize(pages) && field.type.format == "U" &&
             in_range(std::ssize(known) - 1, (end - begin) / 2)) {
    // Texts that repeat stay a dictionary, so that a category's are interned once.
    decoded = decode<std::uint32_t>(
        host, pages, [&](const Page&, ByteSpan bytes, std::span<std::uint32_t> codes, auto&) {
          look_up(bytes, codes, [](std::int64_t at) { return static_cast<std::uint32_t>(at); });
        });
    column = column_of_spans(host, field, known);
    column.codes =
        import_values(host, {"i"}, end - begin, shared_slice(decoded.values, skipped, end - begin))
            .values.values;
  } else {
    decoded = decode<Value>(host, pages, read_values);
    column = column_of_spans(host, field,
                             values_in<ByteSpan>(decoded.values).subspan(skipped, end - begin));
  }
  if (decoded.presence) column.presence = shared_slice(*decoded.presence, skipped, end - begin);
  return column;
}

TypedColumn ChunkReader::read(const Executor& host, std::int64_t begin, std::int64_t end) {
  const Field& field = *pages_.field;
  TypedColumn column;
  in_chunk(pages_.group, field, [&] {
    if (!has_words(field)) {
      column = read_as<ByteSpan>(host, begin, end);
    } else {
      column = field.width == 8 ? read_as<std::uint64_t>(host, begin, end)
                                : read_as<std::uint32_t>(host, begin, end);
    }
  });
  column.name = field.name;
  return column;
}

TypedColumn empty_column(const Executor& host, const Field& field) {
  TypedColumn column{.kind = ValueKind::unsupported};
  if (!field.type.format.empty())
    column = has_words(field) ? column_of_words(host, field, {}) : column_of_spans(host, field, {});
  column.name = field.name;
  return column;
}

}  // namespace csrforge::parquet
