// A chunk is one page of version 1 with Snappy and a checksum, behind a dictionary if it holds a
// category. The numbers of the fields are those of the format's parquet.thrift.
#include "formats/parquet/writer.hpp"

#include <snappy-c.h>

#include <cmath>
#include <limits>
#include <numeric>

#include "core/messages.hpp"
#include "formats/label_text.hpp"
#include "formats/parquet/pages.hpp"
#include "primitives/reduce.hpp"
#include "table/columns.hpp"

namespace csrforge::parquet {
namespace {

// A thread holds a few groups at a time, so these bound the memory of writing.
constexpr std::int64_t kGroupBytes = std::int64_t{4} << 20;
constexpr std::int64_t kGroupRows = std::int64_t{1} << 17;
// So many categories are all listed in each group, which keeps their order and the unused ones.
constexpr std::int64_t kListedCategories = 4096;

/// Its places count from the start of its group.
struct WrittenChunk {
  std::int64_t begin = 0;
  std::int64_t data_begin = 0;
  std::int64_t end = 0;
  std::int64_t plain_bytes = 0;
  std::int64_t missing = 0;
};

/// Returns the first row of each group, and then the number of rows.
std::vector<std::int64_t> cut_groups(std::int64_t rows, const std::vector<WrittenColumn>& columns) {
  const std::int64_t fixed = 8 * std::ssize(columns);
  std::int64_t longest = fixed;
  for (const WrittenColumn& column : columns) longest += column.longest;
  std::vector<std::int64_t> starts{0};
  // Rows are measured one by one only where a few long names would make every group tiny.
  const bool are_short = longest <= fixed + 256;
  for (std::int64_t row = 0; row < rows; starts.push_back(row)) {
    const std::int64_t end = std::min({rows, row + kGroupRows, row + (kGroupBytes / fixed)});
    if (are_short) row = std::min(end, row + (kGroupBytes / longest));
    for (std::int64_t bytes = 0; !are_short && row < end && bytes < kGroupBytes; ++row) {
      for (const WrittenColumn& column : columns)
        bytes += 8 + static_cast<std::int64_t>(column.length ? column.length(row) : 0);
    }
  }
  return starts;
}

void add_levels(const Cells& cells, Bytes& page) {
  std::string runs;
  if (cells.missing().empty()) {
    add_varint(2 * cells.rows(), runs);
    runs += '\1';
  } else {
    std::vector<std::uint8_t> bits(ceil_div(cells.rows(), 8), 0xff);
    for (const std::int64_t row : cells.missing()) bits[row / 8] ^= 1U << (row % 8);
    add_varint((2 * bits.size()) + 1, runs);
    runs.append(bits.begin(), bits.end());
  }
  page.binary(static_cast<std::uint32_t>(runs.size())).add(runs);
}

/// Returns the bytes that the page would take without compression.
std::int64_t add_page(std::string_view plain, bool is_dictionary, const ThriftStruct& details,
                      Bytes& bytes) {
  std::size_t size = snappy_max_compressed_length(plain.size());
  if (size > INT32_MAX) throw DataError("a name is too long for a page of Parquet; write .csr");
  const auto packed = std::make_unique_for_overwrite<char[]>(size);
  snappy_compress(plain.data(), plain.size(), packed.get(), &size);
  const std::string header = ThriftStruct()
                                 .i32(1, is_dictionary ? 2 : 0)
                                 .i32(2, std::ssize(plain))
                                 .i32(3, static_cast<std::int64_t>(size))
                                 .i32(4, static_cast<std::int32_t>(crc_of({packed.get(), size})))
                                 .structure(is_dictionary ? 7 : 5, details)
                                 .bytes();
  bytes.add(header).add({packed.get(), size});
  return std::ssize(header) + std::ssize(plain);
}

/// Adds the dictionary's page to `bytes`, and the rows' places in it to `page`, in whole bytes.
std::int64_t add_dictionary(const Labels& categories, const Cells& cells, Bytes& page,
                            Bytes& bytes) {
  std::vector<std::int64_t> codes(cells.values().size() / sizeof(std::int64_t));
  cells.values().copy(reinterpret_cast<char*>(codes.data()), cells.values().size());
  std::vector<std::int64_t> listed = codes;
  const bool lists_all =
      categories.size() <= kListedCategories && categories.values.size() <= 16 * kListedCategories;
  if (lists_all) {
    listed.resize(categories.size());
    std::iota(listed.begin(), listed.end(), 0);
  } else {
    std::ranges::sort(listed);
    listed.erase(std::ranges::unique(listed).begin(), listed.end());
  }
  const std::size_t width = ceil_div(std::max(bits_for(std::ssize(listed)), 1), 8);
  const std::int64_t padding = -std::ssize(codes) & 7;
  page.content += static_cast<char>(8 * width);
  add_varint(((codes.size() + padding) / 4) + 1, page.content);
  for (const std::int64_t code : codes) {
    const std::int64_t place =
        lists_all ? code : std::ranges::lower_bound(listed, code) - listed.begin();
    page.add({reinterpret_cast<const char*>(&place), width});
  }
  page.content.append(padding * width, '\0');
  Cells names;
  for (const std::int64_t code : listed) names.add_text(name_at(categories, code));
  return add_page(names.values(), true, ThriftStruct().i32(1, names.rows()).i32(2, 0), bytes);
}

Encoding encoding_of(const WrittenColumn& column) {
  return column.categories ? Encoding::rle_dictionary : Encoding::plain;
}

WrittenChunk add_chunk(const WrittenColumn& column, const Cells& cells, Bytes& page, Bytes& bytes) {
  WrittenChunk chunk{.begin = std::ssize(bytes.content), .missing = std::ssize(cells.missing())};
  page.content.clear();
  add_levels(cells, page);
  if (column.categories) {
    chunk.plain_bytes = add_dictionary(*column.categories, cells, page, bytes);
  } else {
    page.add(cells.values());
  }
  chunk.data_begin = std::ssize(bytes.content);
  constexpr int kRuns = static_cast<int>(Encoding::rle);
  ThriftStruct details;
  details.i32(1, cells.rows()).i32(2, static_cast<int>(encoding_of(column)));
  chunk.plain_bytes += add_page(page.content, false, details.i32(3, kRuns).i32(4, kRuns), bytes);
  chunk.end = std::ssize(bytes.content);
  return chunk;
}

std::string describe_chunk(const WrittenColumn& column, const WrittenChunk& chunk,
                           std::int64_t rows, std::int64_t group_offset) {
  const auto listed = [](Encoding encoding) {
    return ThriftStruct::zigzag(static_cast<int>(encoding));
  };
  std::vector<std::string> encodings{listed(Encoding::plain), listed(Encoding::rle)};
  if (column.categories) encodings.push_back(listed(Encoding::rle_dictionary));
  ThriftStruct details;
  details.i32(1, static_cast<int>(column.field.physical()))
      .list(2, Wire::i32, encodings)
      .list(3, Wire::binary, {ThriftStruct::counted(column.field.name)})
      .i32(4, static_cast<int>(Codec::snappy))
      .i64(5, rows)
      .i64(6, chunk.plain_bytes)
      .i64(7, chunk.end - chunk.begin)
      .i64(9, group_offset + chunk.data_begin);
  if (column.categories) details.i64(11, group_offset + chunk.begin);
  details.structure(12, ThriftStruct().i64(3, chunk.missing));
  return ThriftStruct().i64(2, 0).structure(3, details).bytes();
}

std::string footer_for(const std::vector<WrittenColumn>& columns,
                       const std::vector<std::int64_t>& starts,
                       const std::vector<WrittenChunk>& chunks) {
  std::vector<std::string> groups;
  std::int64_t offset = std::ssize(kMagic);
  for (auto chunk = chunks.begin(); chunk != chunks.end(); offset += chunk[-1].end) {
    const std::int64_t rows = starts[groups.size() + 1] - starts[groups.size()];
    std::vector<std::string> described;
    std::int64_t bytes = 0;
    for (const WrittenColumn& column : columns) {
      bytes += chunk->plain_bytes;
      described.push_back(describe_chunk(column, *chunk++, rows, offset));
    }
    groups.push_back(
        ThriftStruct().list(1, Wire::structure, described).i64(2, bytes).i64(3, rows).bytes());
  }
  std::vector<WrittenField> fields(columns.size());
  std::ranges::transform(columns, fields.begin(), &WrittenColumn::field);
  return ThriftStruct()
      .i32(1, 1)
      .list(2, Wire::structure, write_schema(fields))
      .i64(3, starts.back())
      .list(4, Wire::structure, groups)
      .list(5, Wire::structure,
            {ThriftStruct().text(1, kArrowSchemaKey).text(2, write_arrow_schema(fields)).bytes()})
      .text(6, "csrforge")
      .bytes();
}

}  // namespace

WrittenColumn label_column(const Executor& host, const std::string& name,
                           const std::optional<Labels>& labels, const Array& places,
                           std::int64_t base) {
  const auto filling = [=](auto add) {
    return [=](std::int64_t begin, std::int64_t end, Cells& cells) {
      with_integers(places, [&](const auto* all) {
        for (const std::int64_t place : std::span(all + begin, all + end))
          place < 0 ? cells.add_missing() : add(place, cells);
      });
    };
  };
  if (!labels)
    return {{name}, filling([base](std::int64_t place, Cells& cells) { cells.add(place + base); })};
  const Labels& known = *labels;
  if (!known.name_offsets) {
    return {{name,
             known.values.type() == ElementType::uint64 ? known.values.type() : ElementType::int64},
            filling([known](std::int64_t place, Cells& cells) {
              cells.add(IntegerReader(known.values)[place]);
            })};
  }
  const auto is_binary = [&](std::int64_t place) { return !is_utf8(name_at(known, place)); };
  const bool is_text =
      reduce_items(Cpu{host}, known.size(), FirstWhere<decltype(is_binary)>{is_binary}) == kNowhere;
  return {
      {name, ElementType::uint8, is_text},
      filling([known](std::int64_t place, Cells& cells) { cells.add_text(name_at(known, place)); }),
      std::nullopt,
      [known, places](std::int64_t row) {
        const std::int64_t place = IntegerReader(places)[row];
        return place < 0 ? 0 : name_at(known, place).size();
      },
      longest_label(known)};
}

WrittenColumn value_column(const Executor& host, const TableColumn& column) {
  const Array& values = column.values;
  if (column.categories) {
    WrittenColumn category = label_column(host, column.key.name, column.categories, values, 0);
    category.field.is_category = true;
    category.fill = label_column(host, {}, std::nullopt, values, 0).fill;
    category.categories = column.categories;
    return category;
  }
  const auto fill = [=](std::int64_t begin, std::int64_t end, Cells& cells) {
    with_reals(values, [&]<class Number>(const Number* all) {
      const bool has_marker = column.lacks_lowest();
      for (const Number value : std::span(all + begin, all + end)) {
        const bool is_missing = std::is_floating_point_v<Number>
                                    ? std::isnan(value)
                                    : has_marker && value == std::numeric_limits<Number>::lowest();
        is_missing ? cells.add_missing() : cells.add(value);
      }
    });
  };
  return {{.name = column.key.name,
           .type = values.type(),
           .is_time = column.meaning == Meaning::time,
           .zone = column.zone},
          fill};
}

void write_table(Output& output, std::int64_t rows, const std::vector<WrittenColumn>& columns) {
  const std::vector<std::int64_t> starts = cut_groups(rows, columns);
  const std::int64_t groups = std::ssize(starts) - 1;
  std::vector<WrittenChunk> chunks(groups * columns.size());
  output.write(kMagic);
  const auto format = [&](std::int64_t group, Bytes& bytes) {
    // The threads last for one output, and fresh memory for each group would take as long as
    // filling it.
    thread_local Cells cells;
    thread_local Bytes page;
    for (std::size_t at = 0; at < columns.size(); ++at) {
      cells.clear();
      columns[at].fill(starts[group], starts[group + 1], cells);
      chunks[(group * columns.size()) + at] = add_chunk(columns[at], cells, page, bytes);
    }
  };
  output.write_items(groups, format, 1);
  const std::string footer = footer_for(columns, starts, chunks);
  output.write(
      Bytes().add(footer).binary(static_cast<std::uint32_t>(footer.size())).add(kMagic).content);
}

}  // namespace csrforge::parquet
