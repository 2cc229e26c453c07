// The rows of every text format but METIS. The GPU's kernel, the CPU's threads and detection all
// use this one grammar. With `Rich` false it leaves out names, weights, tags, `::` and
// dictionaries, for a leaner kernel.
#pragma once

#include <cstdint>
#include <limits>

#include "text/attribute_fields.hpp"
#include "text/dialect.hpp"
#include "text/dictionary.hpp"

namespace csrforge::text {

enum class RowKind : std::uint8_t { edge, comment, blank, fault };

enum class Fault : std::uint8_t {
  damaged,
  missing_field,
  empty_field,
  not_an_id,
  padded_id,
  error_cell,
  other_direction,
  late_weight,
  bad_weight,
  bad_attribute,
  out_of_range,
  mixed_signs,
  wrong_tag,
  repeated_header,
  too_wide,
  ragged,
};

// Marks: what rows have shown that only the whole input can judge.
inline constexpr unsigned kNegativeId = 1;
inline constexpr unsigned kUnsignedId = 2;
inline constexpr unsigned kAboveDiagonal = 4;
inline constexpr unsigned kBelowDiagonal = 8;
inline constexpr unsigned kVertexWeight = 16;

CSRFORGE_HOST_DEVICE inline bool mixes_signs(unsigned marks) {
  return (marks & kNegativeId) != 0 && (marks & kUnsignedId) != 0;
}

CSRFORGE_HOST_DEVICE inline unsigned side_of_diagonal(std::int64_t source,
                                                      std::int64_t destination) {
  return (source < destination ? kAboveDiagonal : 0) | (source > destination ? kBelowDiagonal : 0);
}

CSRFORGE_HOST_DEVICE inline unsigned sign_mark(const Number& id) {
  return id.bits() >= 0 ? 0 : (id.negative ? kNegativeId : kUnsignedId);
}

struct Row {
  RowKind kind = RowKind::fault;
  /// The row's line end.
  const char* end = nullptr;
  int quoted_line_breaks = 0;
  Width width{};
  /// As each end's IdKind says, but a name is still packed.
  std::int64_t source = 0;
  std::int64_t destination = 0;
  ValueBits weight{};
  /// As in RawEdges; names do not count.
  std::int64_t largest_id = -1;
  unsigned marks = 0;

  Fault fault = Fault::damaged;
  Damage damage = Damage::none;
  int faulty_column = 0;
  Field faulty_field{};

  /// Returns false. An empty field is named as such, whatever was wanted of it.
  CSRFORGE_HOST_DEVICE bool fail(Fault cause, int column = -1, Field field = {}) {
    kind = RowKind::fault;
    fault = column < 0 || !field.empty()
                ? cause
                : (column < width.fields ? Fault::empty_field : Fault::missing_field);
    faulty_column = column;
    faulty_field = field;
    return false;
  }
};

/// Tells comments and blank lines, rows of bare separators among them, from what may be an edge.
template <bool Rich = true>
CSRFORGE_HOST_DEVICE RowKind classify_line(const char* at, const char* end,
                                           const Dialect& dialect = {}) {
  at = skip_byte_order_mark(at, end);
  while (at < end && is_blank(*at)) ++at;
  if (at < end && (*at == '#' || *at == '%')) {
    const bool may_be_name =
        Rich && dialect.has_names() && at + 1 < end && !is_blank(at[1]) && !is_line_end(at[1]);
    return may_be_name ? RowKind::edge : RowKind::comment;
  }
  if (Rich && dialect.tag != 0 && at < end && (*at == 'c' || *at == 'n')) return RowKind::comment;
  while (at < end && (is_blank(*at) || *at == ',' || *at == ';' || *at == '|')) ++at;
  return at == end || is_line_end(*at) ? RowKind::blank : RowKind::edge;
}

/// Whether a comment opens as `#N/A`, `#REF!`, `#NAME?` and the other errors in a spreadsheet's
/// cell do.
CSRFORGE_HOST_DEVICE inline bool opens_with_cell_error(const char* at, const char* end) {
  if (end - at < 4 || *at != '#') return false;
  if (at[1] == 'N' && at[2] == '/' && at[3] == 'A') return true;
  const char* letter = at + 1;
  while (letter < end && ((*letter >= 'A' && *letter <= 'Z') || *letter == '/' || *letter == '0'))
    ++letter;
  return letter - at >= 4 && letter < end && (*letter == '!' || *letter == '?');
}

/// Whether a comment among tagged rows is DIMACS's `n VERTEX WEIGHT`.
CSRFORGE_HOST_DEVICE inline bool opens_with_vertex_tag(const char* at, const char* end) {
  while (at < end && is_blank(*at)) ++at;
  return end - at >= 2 && at[0] == 'n' && is_blank(at[1]);
}

template <bool Rich = true>
CSRFORGE_HOST_DEVICE bool holds_only_numbers(const char* at, const char* end, char separator) {
  for (FieldReader<Rich> fields(at, end, separator); !fields.done();) {
    const Field field = fields.next();
    if (!field.empty() && !Decimal(field.begin, field.end).well_formed) return false;
  }
  return true;
}

/// The fields of a row that a dialect uses.
struct UsedFields {
  Field first;
  Field source;
  Field target;
  Field weight;
  Field imaginary;
};

/// Sets `id`, or else the row's fault. Names are packed from `origin`.
template <bool Rich>
CSRFORGE_HOST_DEVICE bool read_end(Field field, const EndRule& rule, const Dialect& dialect,
                                   const char* origin, std::int64_t& id, Row& row) {
  if (Rich && rule.kind == IdKind::name) {
    field = field.as_name(dialect.is_guarded);
    if (field.empty()) return row.fail(Fault::not_an_id, rule.column, field);
    id = NameText(field.begin, field.end, field.escaped).pack(origin);
    return true;
  }
  const Number number = parse_number(field.begin, field.end);
  if (number.kind != NumberKind::integer) return row.fail(Fault::not_an_id, rule.column, field);
  if (dialect.refuses_padding && is_padded(field))
    return row.fail(Fault::padded_id, rule.column, field);
  id = static_cast<std::int64_t>(static_cast<std::uint64_t>(number.bits()) - dialect.base);
  if (rule.kind == IdKind::vertex && (number.negative || !in_range(id, rule.count)))
    return row.fail(Fault::out_of_range, rule.column, field);
  row.marks |= sign_mark(number);
  const std::int64_t bound = id < 0 ? std::numeric_limits<std::int64_t>::max() : id;
  if (bound > row.largest_id) row.largest_id = bound;
  return true;
}

CSRFORGE_HOST_DEVICE inline bool read_weight(const UsedFields& used, const Dialect& dialect,
                                             Row& row) {
  const int parts = dialect.weight_type == ElementType::complex128 ? 2 : 1;
  for (int part = 0; part < parts; ++part) {
    const Field field = part == 0 ? used.weight : used.imaginary;
    std::uint64_t bits = 0;
    if (!parse_weight(field.begin, field.end, dialect.weight_type, bits) ||
        (dialect.refuses_rounding && is_rounded_integer(field, bits)))
      return row.fail(Fault::bad_weight, dialect.weight_column + part, field);
    (part == 0 ? row.weight.low : row.weight.high) = bits;
  }
  return true;
}

CSRFORGE_HOST_DEVICE inline bool is_header_name(Field field, const EndRule& rule) {
  return (field.escaped || field.end - field.begin == rule.header_size) && rule.header_size >= 0 &&
         NameText(field.begin, field.end, field.escaped).digest().hash == rule.header_hash;
}

template <bool Rich>
CSRFORGE_HOST_DEVICE bool read_edge(const UsedFields& used, const Dialect& dialect,
                                    const char* origin, Row& row) {
  if constexpr (Rich) {
    if (dialect.tag != 0 &&
        (used.first.end - used.first.begin != 1 || *used.first.begin != dialect.tag))
      return row.fail(Fault::wrong_tag);
    if (is_header_name(used.source, dialect.source) && is_header_name(used.target, dialect.target))
      return row.fail(Fault::repeated_header);
  }
  if (!read_end<Rich>(used.source, dialect.source, dialect, origin, row.source, row) ||
      !read_end<Rich>(used.target, dialect.target, dialect, origin, row.destination, row)) {
    return false;
  }
  row.marks |= side_of_diagonal(row.source, row.destination);
  return !Rich || dialect.weight_column < 0 || read_weight(used, dialect, row);
}

/// Takes a row that has failed for want of an end or its weight, if the dialect allows that.
template <class Attributes>
CSRFORGE_HOST_DEVICE bool take_incomplete(const Dialect& dialect, Attributes& attributes,
                                          Row& row) {
  const bool lacks_end = row.faulty_column != dialect.weight_column;
  if (!dialect.takes_incomplete || row.faulty_column < 0 || !is_missing(row.faulty_field))
    return false;
  // Both 0 and the empty name at the origin are valid until the ends are filled in.
  if (lacks_end)
    row = {.end = row.end, .quoted_line_breaks = row.quoted_line_breaks, .width = row.width};
  row.kind = RowKind::edge;
  attributes.set_presence(lacks_end ? kLacksEnd : kLacksWeight);
  attributes.finish_short_row(row.width.fields);
  return true;
}

CSRFORGE_HOST_DEVICE inline Field dictionary_weight(Field dictionary, const Dialect& dialect) {
  const Field weight = weight_in(dictionary);
  const char* const one = "1";
  return weight.empty() && dialect.dictionaries == Dictionaries::weighted ? Field{one, one + 1}
                                                                          : weight;
}

template <bool Rich, class Attributes>
CSRFORGE_HOST_DEVICE Row parse_fields(const char* at, const char* end, const Dialect& dialect,
                                      char separator, const char* origin, Attributes attributes) {
  Row row;
  UsedFields used;
  bool is_other_direction = false;
  FieldReader<Rich> fields(at, end, separator);
  while (!fields.done()) {
    const Field field = fields.next();
    const int column = row.width.fields;
    if (column == dialect.source.column) used.source = field;
    if (column == dialect.target.column) used.target = field;
    if constexpr (Rich) {
      if (column == 0) used.first = field;
      if (column == dialect.weight_column) used.weight = field;
      if (column == dialect.weight_column + 1) used.imaginary = field;
      if (column == dialect.direction_column)
        is_other_direction = spells(field, "undirected") != dialect.is_undirected;
      if (column == 1 && dialect.dictionaries != Dictionaries::none)
        used.weight = dictionary_weight(fields.take_dictionary(), dialect);
    }
    attributes.take(column, field, separator, end, origin);
    row.width.add(!field.empty());
  }
  row.end = fields.position();
  row.quoted_line_breaks = fields.quoted_line_breaks();
  row.damage = fields.damage();
  if (row.damage != Damage::none) return row;
  const Width width = row.width;
  row.kind = width.filled == 0 ? RowKind::blank : RowKind::edge;
  if (width.filled == 0) return row;
  const bool is_whole = read_edge<Rich>(used, dialect, origin, row);
  if (!is_whole && !(Rich && take_incomplete(dialect, attributes, row))) return row;
  row.marks |= attributes.marks();
  if (const int missing = attributes.missing_column(); missing >= 0) {
    row.fail(missing < width.fields ? Fault::bad_attribute : Fault::missing_field);
    row.faulty_column = missing;
  } else if (Rich && is_other_direction) {
    row.fail(Fault::other_direction);
  } else if (Rich && dialect.dictionaries == Dictionaries::weightless && !used.weight.empty()) {
    row.fail(Fault::late_weight);
  } else if (dialect.is_too_wide(width)) {
    row.fail(Fault::too_wide);
  } else if (is_whole && dialect.is_ragged_for_numbers(width) &&
             holds_only_numbers<Rich>(at, end, separator)) {
    row.fail(Fault::ragged);
  }
  return row;
}

/// The row that starts at `at`. Its names are packed from `origin`.
template <bool Rich = true, class Attributes = NoAttributes>
CSRFORGE_HOST_DEVICE Row parse_row(const char* at, const char* end, const Dialect& dialect,
                                   const char* origin, Attributes attributes = {}) {
  const RowKind kind = classify_line<Rich>(at, end, dialect);
  if (kind != RowKind::edge) {
    return {.kind = opens_with_cell_error(at, end) ? RowKind::fault : kind,
            .end = find_line_end(at, end),
            .marks = Rich && opens_with_vertex_tag(at, end) ? kVertexWeight : 0,
            .fault = Fault::error_cell};
  }
  for (char separator = dialect.separator;; separator = kBlanks) {
    const Row row = parse_fields<Rich>(at, end, dialect, separator, origin, attributes);
    // A row of one field that a tab follows lacks its second, and is not parted by spaces.
    const bool has_gap = dialect.takes_incomplete && row.width.fields > 1;
    if (row.width.filled != 1 || !dialect.spaces_too || separator == kBlanks || has_gap) return row;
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
  unsigned marks = 0;

  CSRFORGE_HOST_DEVICE void add(const Tally& other) {
    lines += other.lines;
    edges += other.edges;
    comments += other.comments;
    blanks += other.blanks;
    if (other.largest_id > largest_id) largest_id = other.largest_id;
    if (other.columns > columns) columns = other.columns;
    marks |= other.marks;
  }

  CSRFORGE_HOST_DEVICE void add(const Row& row) {
    add({1 + row.quoted_line_breaks, row.kind == RowKind::edge ? 1 : 0,
         row.kind == RowKind::comment ? 1 : 0, row.kind == RowKind::blank ? 1 : 0, row.largest_id,
         row.width.filled, row.marks});
  }
};

}  // namespace csrforge::text
