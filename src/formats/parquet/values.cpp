// The encodings that only the host decodes, and the choice among them all.
#include "formats/parquet/values.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/buffer.hpp"
#include "formats/parquet/thrift.hpp"

namespace csrforge::parquet {
namespace {

[[noreturn]] void refuse_encoding(Encoding encoding) {
  throw Damage(fmt::format(
      "has the encoding {}, which is not known for its type; write it with the default encodings",
      static_cast<int>(encoding)));
}

std::uint64_t next_varint(ByteSpan& bytes) {
  std::uint64_t value = 0;
  require_values(take_varint(bytes, value));
  return value;
}

/// Takes DELTA_BINARY_PACKED: blocks of differences, each with its least one and in parts that
/// have their own widths.
template <class Word>
void take_deltas(ByteSpan& bytes, std::span<Word> values) {
  if (values.empty()) return;
  const std::uint64_t block = next_varint(bytes);
  const std::uint64_t parts = next_varint(bytes);
  require_values(next_varint(bytes) == values.size() && block <= INT32_MAX && parts > 0 &&
                 parts <= block && block % (8 * parts) == 0);
  values[0] = static_cast<Word>(from_zigzag(next_varint(bytes)));
  for (std::size_t done = 1; done < values.size();) {
    const auto least = static_cast<Word>(from_zigzag(next_varint(bytes)));
    require_values(std::cmp_less_equal(parts, bytes.size()));
    for (const int width : std::span(std::exchange(bytes.at, bytes.at + parts), parts)) {
      const std::uint64_t count = std::min(block / parts, values.size() - done);
      if (count == 0) break;
      require_values(width <= 64 && std::cmp_less_equal(count * width, 8 * bytes.size()));
      for (std::uint64_t at = 0, bit = 0; at < count; ++at, ++done, bit += width) {
        const std::uint8_t* const from = bytes.at + (bit / 8);
        const auto bits =
            static_cast<std::uint64_t>(((uint128{from[8]} << 64) | word_at(from)) >> (bit % 8));
        values[done] =
            values[done - 1] + least + static_cast<Word>(bits & low_mask<std::uint64_t>(width));
      }
      bytes.at += std::min<std::uint64_t>(block / parts * width / 8, bytes.size());
    }
  }
}

/// Reads DELTA_LENGTH_BYTE_ARRAY: all the lengths, and then all the bytes.
void read_measured(const Executor& host, ByteSpan bytes, std::span<ByteSpan> values) {
  const Buffer<std::uint32_t> lengths(host, std::ssize(values));
  take_deltas(bytes, std::span(lengths.data(), values.size()));
  for (const std::uint32_t* length = lengths.data(); ByteSpan& value : values) {
    require_values(*length <= bytes.size());
    value = {bytes.at, bytes.at + *length++};
    bytes.at = value.end;
  }
}

}  // namespace

std::uint8_t* ValueReader::keep(std::int64_t bytes) {
  return kept_.emplace_back(host_, bytes + kSlack, ElementType::uint8).as<std::uint8_t>().data();
}

/// BYTE_STREAM_SPLIT has the first byte of every value, then the second, and so on.
ByteSpan ValueReader::joined_streams(ByteSpan bytes, std::int64_t count) {
  const std::int64_t width = field_.width;
  require_values(width * count == bytes.size());
  std::uint8_t* const joined = keep(bytes.size());
  for (std::int64_t at = 0; at < count; ++at) {
    for (std::int64_t byte = 0; byte < width; ++byte)
      joined[(at * width) + byte] = bytes.at[(byte * count) + at];
  }
  return {joined, joined + bytes.size()};
}

template <class Word>
void ValueReader::read_words(Encoding encoding, ByteSpan bytes, std::span<Word> values) {
  const std::int64_t count = std::ssize(values);
  if (encoding == Encoding::delta_binary_packed &&
      (field_.physical == Physical::int32 || field_.physical == Physical::int64))
    return take_deltas(bytes, values);
  if (encoding == Encoding::byte_stream_split) {
    bytes = joined_streams(bytes, count);
  } else if (encoding != Encoding::plain) {
    refuse_encoding(encoding);
  }
  require_values(read_fixed(bytes, sizeof(Word), count, Member{},
                            [into = values.data()](std::int64_t at, const std::uint8_t* value) {
                              std::memcpy(into + at, value, sizeof(Word));
                            }));
}

void ValueReader::read(Encoding encoding, ByteSpan bytes, std::span<std::uint32_t> values) {
  if (field_.physical != Physical::boolean) return read_words(encoding, bytes, values);
  const std::int64_t count = std::ssize(values);
  if (ByteSpan runs; encoding == Encoding::rle) {
    const auto put = [&](std::int64_t at, std::uint32_t value) { values[at] = value; };
    return require_values(take_counted(bytes, runs) && read_runs(runs, 1, count, Member{}, put));
  }
  if (encoding != Encoding::plain) refuse_encoding(encoding);
  require_values(count <= 8 * bytes.size());
  for (std::int64_t at = 0; at < count; ++at) values[at] = (bytes.at[at / 8] >> (at % 8)) & 1;
}

void ValueReader::read(Encoding encoding, ByteSpan bytes, std::span<std::uint64_t> values) {
  read_words(encoding, bytes, values);
}

/// Reads DELTA_BYTE_ARRAY, in which a value starts with some bytes of the one before.
void ValueReader::read_prefixed(ByteSpan bytes, std::span<ByteSpan> values) {
  const Buffer<std::uint32_t> shared(host_, std::ssize(values));
  take_deltas(bytes, std::span(shared.data(), values.size()));
  read_measured(host_, bytes, values);
  std::int64_t total = 0;
  for (std::int64_t at = 0, size = 0; at < std::ssize(values); ++at) {
    require_values(shared.data()[at] <= size);
    total += size = shared.data()[at] + values[at].size();
  }
  require(total <= INT32_MAX, "has a page of more than 2 GiB of text; write it with smaller pages");
  std::uint8_t* end = keep(total);
  for (std::size_t at = 0; at < values.size(); ++at) {
    const std::uint8_t* const start = end;
    if (at > 0) end = std::copy_n(values[at - 1].at, shared.data()[at], end);
    end = std::copy(values[at].at, values[at].end, end);
    values[at] = {start, end};
  }
}

void ValueReader::read(Encoding encoding, ByteSpan bytes, std::span<ByteSpan> values) {
  const std::int64_t count = std::ssize(values);
  const std::int64_t width = field_.width;
  if (encoding == Encoding::delta_byte_array) {
    read_prefixed(bytes, values);
    require_values(width == 0 || std::ranges::count(values, width, &ByteSpan::size) == count);
  } else if (width > 0 &&
             (encoding == Encoding::plain || encoding == Encoding::byte_stream_split)) {
    require_values(read_fixed(
        encoding == Encoding::plain ? bytes : joined_streams(bytes, count), width, count, Member{},
        [&](std::int64_t at, const std::uint8_t* value) { values[at] = {value, value + width}; }));
  } else if (encoding == Encoding::plain) {
    for (ByteSpan& value : values) require_values(take_counted(bytes, value));
  } else if (width == 0 && encoding == Encoding::delta_length_byte_array) {
    read_measured(host_, bytes, values);
  } else {
    refuse_encoding(encoding);
  }
}

}  // namespace csrforge::parquet
