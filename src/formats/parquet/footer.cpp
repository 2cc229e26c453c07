// Reading the footer. The numbers of the fields are those of the format's parquet.thrift.
#include "formats/parquet/footer.hpp"

#include <fmt/format.h>

#include <array>

#include "core/messages.hpp"
#include "formats/parquet/schema.hpp"

namespace csrforge::parquet {
namespace {

constexpr const char* kEncrypted = "it is encrypted; write it again without encryption";
constexpr std::int64_t kLargestCount = std::int64_t{1} << 56;

class FooterReader {
 public:
  FooterReader(ByteSpan bytes, ParquetFile& file) : reader_(bytes), file_(file) {}

  void read() {
    std::optional<std::size_t> leaves;
    std::int64_t rows = -1;
    reader_.fields([&](std::int64_t id) {
      if (id == 2) leaves = read_schema(reader_, file_.fields);
      if (id == 3) rows = reader_.count(kLargestCount);
      if (id == 4) reader_.items([&] { read_group(file_.groups.emplace_back()); });
      if (id == 5) reader_.items([&] { read_pair(); });
      if (id == 8) throw DataError(kEncrypted);
    });
    require(leaves.has_value(), "it has no schema");
    // Some writers leave the total at 0.
    require(rows == rows_ || rows == 0, "its row groups do not add up to its rows");
    for (const RowGroup& group : file_.groups)
      require(group.chunks.size() == leaves, "a row group lacks a column");
    if (!arrow_schema_.empty()) apply_arrow_schema(arrow_schema_, file_.fields);
  }

 private:
  void read_pair() {
    std::array<std::string_view, 2> pair;
    reader_.fields([&](std::int64_t id) {
      if (id == 1 || id == 2) pair.at(id - 1) = reader_.text();
    });
    if (pair[0] == "pandas") file_.pandas = pair[1];
    if (pair[0] == kArrowSchemaKey) arrow_schema_ = pair[1];
  }

  void read_group(RowGroup& group) {
    reader_.fields([&](std::int64_t id) {
      if (id == 1) reader_.items([&] { read_chunk(group.chunks.emplace_back()); });
      if (id == 3) group.rows = reader_.count(kLargestCount - rows_);
    });
    rows_ += group.rows;
  }

  void read_chunk(Chunk& chunk) {
    reader_.fields([&](std::int64_t id) {
      if (id == 1 && !reader_.text().empty())
        throw DataError("it only lists other files; name their folder");
      if (id == 3) reader_.fields([&](std::int64_t inner) { read_chunk_field(inner, chunk); });
    });
  }

  void read_chunk_field(std::int64_t id, Chunk& chunk) {
    if (id == 4) chunk.codec = static_cast<Codec>(reader_.count(UINT8_MAX));
    if (id == 6) chunk.plain_bytes = reader_.count(kLargestCount);
    if (id == 7) chunk.stored_bytes = reader_.count(kLargestCount);
    // The chunk starts with its dictionary or its first data, and 0 stands for none of those.
    if (const std::int64_t offset = id == 9 || id == 11 ? reader_.count(kLargestCount) : 0;
        offset > 0 && (chunk.offset == 0 || offset < chunk.offset))
      chunk.offset = offset;
    if (id != 12) return;
    reader_.fields([&](std::int64_t figure) {
      if (figure == 3) chunk.has_nulls = reader_.integer() > 0;
    });
  }

  ThriftReader reader_;
  ParquetFile& file_;
  std::int64_t rows_ = 0;
  std::string_view arrow_schema_;
};

}  // namespace

ParquetFile::ParquetFile(const std::filesystem::path& path) : file(File::open_to_read(path)) {
  if (!file.size()) throw DataError("Parquet is read from its end, so it cannot come from a pipe");
  std::array<char, 8> tail{};
  pages_end = file.size().value_or(0) - std::ssize(tail);
  if (pages_end >= std::ssize(kMagic)) file.read_at(pages_end, tail);
  const std::string_view magic(&tail[4], 4);
  if (magic == "PARE") throw DataError(kEncrypted);
  if (magic != kMagic)
    throw DataError("it does not end as Parquet does, and may be cut short; copy it again");
  try {
    const std::int64_t size =
        static_cast<std::uint32_t>(word_at(reinterpret_cast<const std::uint8_t*>(tail.data())));
    require((pages_end -= size) >= std::ssize(kMagic), "it is longer than the file");
    std::vector<std::uint8_t> bytes(size);
    file.read_at(pages_end, {reinterpret_cast<char*>(bytes.data()), bytes.size()});
    FooterReader({bytes.data(), bytes.data() + size}, *this).read();
  } catch (const Damage& damage) {
    throw DataError(
        fmt::format("its Parquet footer is damaged: {}; copy or write it again", damage.what()));
  }
}

const Field& ParquetFile::field(const std::string& name) const {
  const auto found = std::ranges::find(fields, name, &Field::name);
  if (found == fields.end()) throw DataError("the table changed while it was being read");
  return *found;
}

void in_chunk(std::int64_t group, const Field& field, const std::function<void()>& work) try {
  work();
} catch (const Damage& damage) {
  const std::string_view fault = damage.what();
  const bool has_remedy = fault.find(';') != std::string_view::npos;
  throw DataError(fmt::format("row group {} (counting from 0) of the column {} {}{}{}", group,
                              excerpt(field.name), has_remedy ? "" : "is damaged: ", fault,
                              has_remedy ? "" : "; copy or write the file again"));
}

}  // namespace csrforge::parquet
