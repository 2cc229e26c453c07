// One attribute of a document's vertices or edges, as the texts that the file gives.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "table/columns.hpp"

namespace csrforge::documents {

/// Each kind holds the values of those before it.
enum class Kind : std::uint8_t { integer, real, text };

/// Returns the narrowest kind that holds a value whose type the file does not declare.
Kind kind_of_word(std::string_view word);

class Texts {
 public:
  explicit Texts(Kind least = Kind::integer) : kind_(least) {}

  /// The rows do not fall. Returns false if the row has a text already.
  bool add(std::int64_t row, std::string_view text, Kind kind, std::int64_t line);

  [[nodiscard]] std::int64_t size() const { return std::ssize(cells_); }
  [[nodiscard]] std::string_view operator[](std::int64_t at) const;
  [[nodiscard]] Kind kind() const { return kind_; }

  /// Returns `rows` values in host memory. A row that has no text gets `fallback`, or is missing.
  /// Throws a DataError, which names the `file`, if the type does not hold a value.
  [[nodiscard]] TableColumn to_column(const Executor& host, const std::string& file,
                                      const ColumnType& type, std::int64_t rows,
                                      std::string_view fallback = {}) const;

 private:
  struct Cell {
    std::int64_t row;
    std::int64_t line;
    std::size_t end;
  };

  [[nodiscard]] TableColumn to_categories(const Executor& host, const ColumnKey& key,
                                          std::int64_t rows) const;

  std::string bytes_;
  std::vector<Cell> cells_;
  Kind kind_;
};

}  // namespace csrforge::documents
