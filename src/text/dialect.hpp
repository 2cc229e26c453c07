// A text format, as far as its rows go: which column holds what, and what else a line may be.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "ids/raw_edges.hpp"
#include "text/fields.hpp"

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

/// How one end of an edge is read.
struct EndRule {
  /// Columns count from 0 here.
  int column = 0;
  IdKind kind = IdKind::vertex;
  /// Vertex numbers must be below this count.
  std::int64_t count = 0;
  /// A digest of the column's name in the header, so that a repeated header is known among
  /// names.
  std::uint64_t header_hash = 0;
  std::int64_t header_size = -1;
};

/// What becomes of NetworkX's `{...}` behind the first two fields. It is no part of a row's width.
enum class Dictionaries : std::uint8_t {
  none,
  ignored,
  weightless,  ///< The top had no weight, so a later one would be lost.
  weighted     ///< An edge that has no weight gets 1, as in NetworkX.
};

struct Dialect {
  char separator = kBlanks;
  /// Tabs were detected, not given, so a later row without any may use spaces.
  bool spaces_too = false;
  /// If set, the letter that opens every edge. Lines that open with `c` or `n` are then comments.
  char tag = 0;
  Dictionaries dictionaries = Dictionaries::none;
  /// Nobody has said that the ids are integers, so `007` must not be taken for `7`.
  bool refuses_padding = false;
  /// Nobody has asked for float64 weights, so an integer must not be rounded to one.
  bool refuses_rounding = false;
  /// A row may lack an end or its weight, and is then marked in kPresence.
  bool takes_incomplete = false;
  /// The input is an export whose names are guarded against spreadsheets.
  bool is_guarded = false;
  /// What every row must say in `direction_column`, if that is not -1.
  bool is_undirected = false;
  int direction_column = -1;
  EndRule source{0};
  EndRule target{1};
  std::int64_t base = 0;
  /// The column of weights, or -1 if there is none. A complex weight takes the next column too.
  int weight_column = -1;
  ElementType weight_type = ElementType::float64;
  /// If set, no row may be wider.
  Width widest;
  /// If set, every row of numbers must be this wide.
  Width numbers;

  [[nodiscard]] CSRFORGE_HOST_DEVICE bool is_too_wide(Width width) const {
    return widest.fields > 0 && width.filled > widest.filled && width.fields > widest.fields;
  }
  [[nodiscard]] CSRFORGE_HOST_DEVICE bool is_ragged_for_numbers(Width width) const {
    return numbers.fields > 0 && width.filled != numbers.filled && width.fields != numbers.fields;
  }
  /// Whether a row may be this wide, whatever it holds.
  [[nodiscard]] bool allows(Width width) const {
    return !is_too_wide(width) && !is_ragged_for_numbers(width);
  }
  [[nodiscard]] CSRFORGE_HOST_DEVICE bool has_names() const {
    return source.kind == IdKind::name || target.kind == IdKind::name;
  }
  /// Whether this byte separates the fields of a plain row.
  [[nodiscard]] bool separates(char byte) const {
    return byte == separator || byte == (separator == kBlanks ? '\t' : separator);
  }
  /// Whether only the full grammar reads the rows.
  [[nodiscard]] bool is_rare() const {
    return is_guarded || dictionaries != Dictionaries::none || direction_column >= 0 ||
           separator == kDoubleColon || stored_weight_type() == ElementType::complex128;
  }
  /// Whether rows hold more than integer ids.
  [[nodiscard]] bool is_rich() const {
    return has_names() || weight_column >= 0 || tag != 0 || is_rare();
  }
  [[nodiscard]] std::optional<ElementType> stored_weight_type() const {
    return weight_column >= 0 ? std::optional(weight_type) : std::nullopt;
  }
  [[nodiscard]] bool uses(int column) const {
    return column == source.column || column == target.column || column == weight_column ||
           (tag != 0 && column == 0) || column == direction_column ||
           (stored_weight_type() == ElementType::complex128 && column == weight_column + 1);
  }
};

}  // namespace csrforge::text
