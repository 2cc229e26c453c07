// A page as its header describes it, for both devices.
#pragma once

#include "formats/parquet/encodings.hpp"

namespace csrforge::parquet {

/// How a page marks the rows that have a value.
enum class Levels : std::uint8_t {
  none,
  counted,  ///< Runs behind their length, as in version 1.
  bits,     ///< Bare bits from the top of each byte down, as in the first files.
  apart     ///< Runs that are not compressed, as in version 2.
};

struct Page {
  /// The place in the file of what follows the header.
  std::int64_t offset = 0;
  std::int64_t stored_bytes = 0;
  std::int64_t plain_bytes = 0;
  /// In version 2, the bytes of the repetition levels, and of both kinds together.
  std::int64_t levels_begin = 0;
  std::int64_t levels_end = 0;
  /// Rows count from the start of the group. A dictionary has one for each value.
  std::int64_t first_row = 0;
  std::int64_t rows = 0;
  std::uint32_t crc = 0;
  bool has_crc = false;
  bool is_compressed = true;
  Levels levels = Levels::none;
  Encoding encoding = Encoding::plain;

  [[nodiscard]] CSRFORGE_HOST_DEVICE bool uses_dictionary() const {
    return encoding == Encoding::rle_dictionary;
  }

  /// Finds the values among the page's plain bytes. If rows may lack one, it calls
  /// `put(row, level)`, where the level is 1 for a row that has.
  template <int Members, class Put>
  CSRFORGE_HOST_DEVICE bool read_levels(const std::uint8_t* plain, ByteSpan& values,
                                        Member<Members> member, Put put) const {
    ByteSpan runs{plain + levels_begin, plain + levels_end};
    values = {runs.end, plain + plain_bytes};
    if (levels == Levels::none) return true;
    if (levels == Levels::counted && !take_counted(values, runs)) return false;
    if (levels != Levels::bits) return read_runs(runs, 1, rows, member, put);
    if (ceil_div(rows, 8) > values.size()) return false;
    member.share(rows,
                 [&](std::int64_t row) { put(row, (plain[row / 8] >> (7 - (row % 8))) & 1); });
    values.at += ceil_div(rows, 8);
    return true;
  }
};

}  // namespace csrforge::parquet
