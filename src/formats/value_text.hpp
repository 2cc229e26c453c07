// The values of a column in host memory, as text.
#pragma once

#include <cstdint>

#include "bytes/output.hpp"
#include "core/times.hpp"
#include "table/columns.hpp"

namespace csrforge {

class ValueText {
 public:
  /// Throws DataError if the column has a time that text cannot hold.
  explicit ValueText(TableColumn column);

  [[nodiscard]] const TableColumn& column() const { return column_; }
  /// Adds a number or a time that is not missing. A whole float keeps a decimal point, so that it
  /// is read back as a float.
  void add_plain(std::int64_t place, Bytes& bytes) const;
  /// Adds any value as a cell of CSV or TSV.
  void add_cell(std::int64_t place, bool is_exact, Bytes& bytes) const;

 private:
  TableColumn column_;
  TimeZone zone_;
};

}  // namespace csrforge
