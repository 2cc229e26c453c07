// A page's sizes are held against its chunk before anything is allocated for it. The numbers of the
// fields are those of the format's parquet.thrift.
#include "formats/parquet/pages.hpp"

#include <isa-l/crc.h>

#include "core/parallel.hpp"
#include "formats/parquet/thrift.hpp"

namespace csrforge::parquet {
namespace {

enum PageKind : std::uint8_t { kDataPage = 0, kDictionaryPage = 2, kDataPage2 = 3 };

// A run can stand for any number of rows, so only this bounds the memory of a page.
constexpr std::int64_t kMostRowsInPage = std::int64_t{1} << 27;

constexpr std::int64_t kSnappysBestRatio = 32;

Encoding read_encoding(ThriftReader& reader) {
  return static_cast<Encoding>(reader.count(UINT8_MAX));
}

void read_details(ThriftReader& reader, PageKind kind, Page& page) {
  std::int64_t definitions = 0;
  page.levels = kind == kDataPage2 ? Levels::apart : Levels::counted;
  reader.fields([&](std::int64_t id) {
    if (id == 1) page.rows = reader.count();
    if (id == (kind == kDataPage2 ? 4 : 2)) page.encoding = read_encoding(reader);
    if (kind == kDataPage && id == 3 && read_encoding(reader) == Encoding::bit_packed)
      page.levels = Levels::bits;
    if (kind == kDataPage2 && id == 5) definitions = reader.count();
    if (kind == kDataPage2 && id == 6) page.levels_begin = reader.count();
    if (kind == kDataPage2 && id == 7) page.is_compressed = reader.truth();
  });
  page.levels_end = page.levels_begin + definitions;
  if (page.encoding == Encoding::plain_dictionary)
    page.encoding = kind == kDictionaryPage ? Encoding::plain : Encoding::rle_dictionary;
}

/// Returns the kind of the page whose header starts at `page.offset`.
std::int64_t read_header(const File& file, std::int64_t end, Page& page) {
  constexpr std::int64_t kLongestHeader = std::int64_t{64} << 20;
  const std::int64_t most = std::min(end - page.offset, kLongestHeader);
  // A header does not say its length, and may hold statistics of any size.
  for (std::int64_t size = std::min<std::int64_t>(256, most);; size = std::min(16 * size, most)) {
    std::vector<std::uint8_t> bytes(size);
    file.read_at(page.offset, {reinterpret_cast<char*>(bytes.data()), bytes.size()});
    ThriftReader reader({bytes.data(), bytes.data() + size});
    std::int64_t kind = -1;
    try {
      reader.fields([&](std::int64_t id) {
        if (id == 1) kind = reader.count();
        if (id == 2) page.plain_bytes = reader.count();
        if (id == 3) page.stored_bytes = reader.count();
        if (id == 4) std::tie(page.crc, page.has_crc) = std::pair(reader.integer(), true);
        if (id == 5 && kind == kDataPage) read_details(reader, kDataPage, page);
        if (id == 7 && kind == kDictionaryPage) read_details(reader, kDictionaryPage, page);
        if (id == 8 && kind == kDataPage2) read_details(reader, kDataPage2, page);
      });
    } catch (const Damage&) {
      if (size == most) throw;
      continue;
    }
    page.offset += reader.position() - bytes.data();
    return kind;
  }
}

void settle_sizes(const Chunk& chunk, Page& page) {
  require(
      page.levels_end <= std::min(page.stored_bytes, page.plain_bytes) &&
          page.plain_bytes <= std::max(chunk.plain_bytes, kSnappysBestRatio * page.stored_bytes),
      "a page has an impossible size");
  require(page.rows <= kMostRowsInPage,
          "has a page of more than 134,217,728 rows; write it with smaller row groups");
  // Some writers compress nothing into no bytes at all.
  page.is_compressed &= chunk.codec != Codec::none && page.stored_bytes > page.levels_end;
  require(page.is_compressed || page.plain_bytes == page.stored_bytes,
          "a page has two different sizes");
}

ChunkPages walk_chunk(const ParquetFile& file, std::int64_t group, const Field& field) {
  const std::int64_t rows = file.groups[group].rows;
  const Chunk& chunk = file.groups[group].chunks[field.leaf];
  const std::int64_t end =
      std::min(chunk.offset + chunk.stored_bytes + kUncountedBytes, file.pages_end);
  ChunkPages pages{&field, group, chunk.codec};
  for (std::int64_t at = chunk.offset, row = 0; row < rows;) {
    require(at >= std::ssize(kMagic) && at < std::min(end, chunk.offset + chunk.stored_bytes),
            "its pages lack some rows");
    Page page{.offset = at, .first_row = row};
    const std::int64_t kind = read_header(file.file, end, page);
    at = page.offset + page.stored_bytes;
    require(at <= end, "a page runs past the column's end");
    settle_sizes(chunk, page);
    if (kind == kDictionaryPage || !field.is_optional) page.levels = Levels::none;
    if (kind == kDictionaryPage) {
      require(!pages.dictionary && page.encoding == Encoding::plain &&
                  page.rows <= 8 * page.plain_bytes / std::max<std::int64_t>(8 * field.width, 1),
              "its dictionary makes no sense");
      pages.dictionary = page;
    } else if (page.rows > 0) {
      require((row += page.rows) <= rows, "its pages have too many rows");
      pages.data.push_back(page);
    }
  }
  return pages;
}

}  // namespace

std::vector<ChunkPages> find_pages(const ParquetFile& file, const std::vector<const Field*>& fields,
                                   std::int64_t first_group, std::int64_t end_group, int threads) {
  std::vector<ChunkPages> chunks((end_group - first_group) * fields.size());
  parallel_tasks_failing_in_order(threads, std::ssize(chunks), [&](std::int64_t at) {
    const std::int64_t group = first_group + (at / std::ssize(fields));
    const Field& field = *fields[at % fields.size()];
    in_chunk(group, field, [&] { chunks[at] = walk_chunk(file, group, field); });
  });
  return chunks;
}

std::uint32_t crc_of(std::string_view stored) {
  return crc32_gzip_refl(0, reinterpret_cast<const std::uint8_t*>(stored.data()), stored.size());
}

Array unpack_page(const Executor& host, const ParquetFile& file, Codec codec, const Page& page) {
  const auto with_slack = [&](std::int64_t size) {
    Array bytes(host, size + kSlack, ElementType::uint8);
    std::ranges::fill(bytes.as<std::uint8_t>().last(kSlack), 0);
    return bytes;
  };
  Array stored = with_slack(page.stored_bytes);
  const std::span bytes(static_cast<char*>(stored.data()), page.stored_bytes);
  file.file.read_at(page.offset, bytes);
  require(!page.has_crc || page.crc == crc_of({bytes.data(), bytes.size()}),
          "a page does not match its checksum");
  if (!page.is_compressed) return stored;
  Array plain = with_slack(page.plain_bytes);
  const std::uint8_t* const from = stored.as<std::uint8_t>().data();
  std::copy_n(from, page.levels_end, plain.as<std::uint8_t>().begin());
  decompress(codec, {from + page.levels_end, from + page.stored_bytes},
             plain.as<std::uint8_t>().first(page.plain_bytes).subspan(page.levels_end));
  return plain;
}

}  // namespace csrforge::parquet
