// A Parquet file's footer: its columns, and where each group of rows keeps them.
#pragma once

#include <filesystem>
#include <functional>

#include "core/file.hpp"
#include "table/arrow.hpp"

namespace csrforge::parquet {

inline constexpr std::string_view kMagic = "PAR1";

/// In both enumerations the numbers are the format's own.
enum class Physical : std::uint8_t { boolean, int32, int64, int96, float32, float64, bytes, fixed };
enum class Codec : std::uint8_t { none, snappy, gzip, lzo, brotli, lz4_hadoop, zstd, lz4 };

/// A column at the top of the schema.
struct Field {
  std::string name;
  /// The format is empty for a column that is nested, or whose type has no meaning here.
  ArrowType type{};
  Physical physical = Physical::int32;
  /// The bytes of a stored value, or 0 if they vary.
  std::int64_t width = 0;
  bool is_optional = false;
  /// The place of its chunk in a group.
  std::size_t leaf = 0;

  friend bool operator==(const Field&, const Field&) = default;
};

/// The pages of one column in one group.
struct Chunk {
  std::int64_t offset = 0;
  std::int64_t stored_bytes = 0;
  std::int64_t plain_bytes = 0;
  Codec codec = Codec::none;
  /// The writer's statistics count some nulls.
  bool has_nulls = false;
};

struct RowGroup {
  std::int64_t rows = 0;
  std::vector<Chunk> chunks{};
};

/// An open file. Its errors are DataErrors that leave the path to the caller.
struct ParquetFile {
  explicit ParquetFile(const std::filesystem::path& path);

  [[nodiscard]] const Field& field(const std::string& name) const;

  File file;
  /// The pages end where the footer starts.
  std::int64_t pages_end = 0;
  std::vector<Field> fields;
  std::vector<RowGroup> groups;
  /// As in Table.
  std::string pandas;
};

/// Runs `work`, and turns Damage into a DataError that names the group and the column.
void in_chunk(std::int64_t group, const Field& field, const std::function<void()>& work);

}  // namespace csrforge::parquet
