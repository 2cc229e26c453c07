// The rows of an edge list. The GPU's kernel, the CPU's threads and detection all use this one
// grammar.
#pragma once

#include <cstddef>
#include <cstdint>

#include "io/text/fields.hpp"
#include "io/text/number.hpp"

namespace csrforge::text {

/// The longest line, or row with quoted line breaks.
inline constexpr std::size_t kMaxLineBytes = std::size_t{16} << 20;
/// The shortest edge is `0 1` and its line end.
inline constexpr int kShortestEdgeBytes = 4;

/// A row's length, with and without the empty fields at its end.
struct Width {
  int fields = 0;
  int filled = 0;

  CSRFORGE_HOST_DEVICE void add(bool is_filled) {
    ++fields;
    if (is_filled) filled = fields;
  }
};

/// How the rows below the header are read.
struct Dialect {
  char separator = kBlanks;
  /// Tabs were detected, not given, so a later row without any may use spaces.
  bool spaces_too = false;
  /// From 0.
  int source_column = 0;
  int target_column = 1;
  /// If set, no row may be wider.
  Width widest;
  /// If set, every row of numbers must be this wide.
  Width numbers;
  /// If set, a row of this many plain integers is known to pass both rules.
  int plain_fields = 0;
  std::int64_t base = 0;
  std::int64_t num_sources = 0;
  std::int64_t num_destinations = 0;
};

enum class RowKind : std::uint8_t { edge, comment, blank, fault };

enum class Fault : std::uint8_t {
  damaged,
  missing_field,
  empty_field,
  not_an_id,
  out_of_range,
  too_wide,
  ragged
};

struct Row {
  RowKind kind = RowKind::fault;
  /// The row's line end.
  const char* end = nullptr;
  int quoted_line_breaks = 0;
  Width width{};
  /// Vertex numbers.
  std::int64_t source = 0;
  std::int64_t destination = 0;

  Fault fault = Fault::damaged;
  Damage damage = Damage::none;
  int faulty_column = 0;
  Field faulty_field{};
};

/// Tells comments and blank lines, rows of bare separators among them, from what may be an edge.
CSRFORGE_HOST_DEVICE inline RowKind classify_line(const char* at, const char* end) {
  at = skip_byte_order_mark(at, end);
  while (at < end && is_blank(*at)) ++at;
  if (at < end && (*at == '#' || *at == '%')) return RowKind::comment;
  while (at < end && (is_blank(*at) || *at == ',' || *at == ';' || *at == '|')) ++at;
  return at == end || is_line_end(*at) ? RowKind::blank : RowKind::edge;
}

CSRFORGE_HOST_DEVICE inline bool holds_only_numbers(const char* at, const char* end,
                                                    char separator) {
  for (FieldReader fields(at, end, separator); !fields.done();) {
    const Field field = fields.next();
    if (!field.empty() && !Decimal(field.begin, field.end).well_formed) return false;
  }
  return true;
}

/// Sets `vertex`, or else the row's fault.
CSRFORGE_HOST_DEVICE inline bool read_vertex(Field field, int column, std::int64_t base,
                                             std::int64_t count, std::int64_t& vertex, Row& row) {
  const Number id = parse_number(field.begin, field.end);
  vertex = static_cast<std::int64_t>(id.magnitude - base);
  if (id.kind == NumberKind::integer && !id.negative && in_range(vertex, count)) return true;
  if (field.empty()) {
    row.fault = column < row.width.fields ? Fault::empty_field : Fault::missing_field;
  } else {
    row.fault = id.kind == NumberKind::integer ? Fault::out_of_range : Fault::not_an_id;
  }
  row.faulty_column = column;
  row.faulty_field = field;
  return false;
}

CSRFORGE_HOST_DEVICE inline Row parse_fields(const char* at, const char* end,
                                             const Dialect& dialect, char separator) {
  Row row;
  Field source;
  Field target;
  FieldReader fields(at, end, separator);
  while (!fields.done()) {
    const Field field = fields.next();
    if (row.width.fields == dialect.source_column) source = field;
    if (row.width.fields == dialect.target_column) target = field;
    row.width.add(!field.empty());
  }
  row.end = fields.position();
  row.quoted_line_breaks = fields.quoted_line_breaks();
  row.damage = fields.damage();
  if (row.damage != Damage::none) return row;
  const Width width = row.width;
  if (width.filled == 0) {
    row.kind = RowKind::blank;
  } else if (!read_vertex(source, dialect.source_column, dialect.base, dialect.num_sources,
                          row.source, row) ||
             !read_vertex(target, dialect.target_column, dialect.base, dialect.num_destinations,
                          row.destination, row)) {
    return row;
  } else if (dialect.widest.fields > 0 && width.filled > dialect.widest.filled &&
             width.fields > dialect.widest.fields) {
    row.fault = Fault::too_wide;
  } else if (dialect.numbers.fields > 0 && width.filled != dialect.numbers.filled &&
             width.fields != dialect.numbers.fields && holds_only_numbers(at, end, separator)) {
    row.fault = Fault::ragged;
  } else {
    row.kind = RowKind::edge;
  }
  return row;
}

/// The row that starts at `at`.
CSRFORGE_HOST_DEVICE inline Row parse_row(const char* at, const char* end, const Dialect& dialect) {
  const RowKind kind = classify_line(at, end);
  if (kind != RowKind::edge) return {.kind = kind, .end = find_line_end(at, end)};
  for (char separator = dialect.separator;; separator = kBlanks) {
    const Row row = parse_fields(at, end, dialect, separator);
    if (row.width.filled != 1 || !dialect.spaces_too || separator == kBlanks) return row;
  }
}

/// What a stretch of rows held.
struct Tally {
  std::int64_t lines = 0;
  std::int64_t edges = 0;
  std::int64_t comments = 0;
  std::int64_t blanks = 0;
  std::int64_t largest_id = -1;
  /// The last column that any edge filled, from 1.
  int columns = 0;

  CSRFORGE_HOST_DEVICE void add(const Tally& other) {
    lines += other.lines;
    edges += other.edges;
    comments += other.comments;
    blanks += other.blanks;
    if (other.largest_id > largest_id) largest_id = other.largest_id;
    if (other.columns > columns) columns = other.columns;
  }

  CSRFORGE_HOST_DEVICE void add(const Row& row) {
    if (row.kind == RowKind::edge) {
      add({.edges = 1,
           .largest_id = row.source > row.destination ? row.source : row.destination,
           .columns = row.width.filled});
    }
    lines += 1 + row.quoted_line_breaks;
    comments += row.kind == RowKind::comment ? 1 : 0;
    blanks += row.kind == RowKind::blank ? 1 : 0;
  }
};

}  // namespace csrforge::text
