// Dense matrices, as text, as tables and as Matrix Market's arrays. A cell that is not 0 is an
// edge.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "formats/binary.hpp"
#include "formats/reading.hpp"
#include "text/split_fields.hpp"

namespace csrforge {

/// The entries wait on the host, since only the last row shows what the vertices are.
class MatrixEntries {
 public:
  MatrixEntries(const InputJob& job, ElementType type);

  /// A cell has one part, or two if it is complex. Returns the cause if it is no such number.
  [[nodiscard]] std::string add(std::int64_t row, std::int64_t column,
                                std::span<const std::string_view> parts);
  [[nodiscard]] bool are_all_ones() const { return are_all_ones_; }
  /// Replaces the rows, or the columns, by their ids. Returns the ids that no entry has.
  Array rename(int side, const Array& ids);
  /// Moves the entries to the job's store, and returns their number.
  std::int64_t store(bool with_weights);

 private:
  const InputJob& job_;
  ElementType type_;
  std::array<GrowingArray, 2> ends_;
  GrowingArray weights_;
  bool are_all_ones_ = true;
};

/// A matrix that comes a row at a time, and may name its rows and its columns.
class MatrixRows {
 public:
  /// Of `layout`, the source is the column of names or -1, and the target that of the first cells.
  MatrixRows(const InputJob& job, const text::UsedColumns& layout);

  /// Throws a DataError that names no file.
  void add(std::span<const std::string_view> cells);
  /// Without names, a row of bare separators is that of a vertex with no edges.
  void add_empty_rows(std::int64_t count);
  InputResult finish();

 private:
  bool match_sides();
  [[nodiscard]] Array ids_of(const text::Fields& names, IdKind kind) const;

  const InputJob& job_;
  text::UsedColumns layout_;
  MatrixEntries entries_;
  std::array<text::Fields, 2> names_;
  Shape shape_;
  /// The rows through the last that was not empty.
  std::int64_t filled_rows_ = 0;
  /// The last cell of every row is empty.
  bool ends_empty_ = true;
};

}  // namespace csrforge
