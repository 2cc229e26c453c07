// Writing a table as Parquet, with a group of rows on each thread.
#pragma once

#include "bytes/output.hpp"
#include "formats/parquet/schema.hpp"
#include "table/columns.hpp"

namespace csrforge::parquet {

/// One column of one group, as its rows are added in order.
class Cells {
 public:
  /// A number has the field's own type. For a category it is the int64 place of its name.
  template <class Number>
  void add(Number number) {
    std::memcpy(extend(sizeof number), &number, sizeof number);
  }

  void add_text(std::string_view text) {
    const auto size = static_cast<std::uint32_t>(text.size());
    char* const value = extend(sizeof size + size);
    std::memcpy(value, &size, sizeof size);
    text.copy(value + sizeof size, size);
  }

  void add_missing() { missing_.push_back(rows_++); }

  [[nodiscard]] std::int64_t rows() const { return rows_; }
  [[nodiscard]] const std::vector<std::int64_t>& missing() const { return missing_; }
  [[nodiscard]] std::string_view values() const { return {values_.data(), size_}; }

  void clear() {
    rows_ = 0;
    size_ = 0;
    missing_.clear();
  }

 private:
  char* extend(std::size_t bytes) {
    ++rows_;
    size_ += bytes;
    if (size_ > values_.size()) values_.resize(2 * size_);
    return &values_[size_ - bytes];
  }

  std::string values_;
  std::size_t size_ = 0;
  std::int64_t rows_ = 0;
  std::vector<std::int64_t> missing_;
};

struct WrittenColumn {
  WrittenField field;
  /// Adds the rows from `begin` up to before `end`, on any thread.
  std::function<void(std::int64_t begin, std::int64_t end, Cells& cells)> fill;
  std::optional<Labels> categories{};
  /// For text, the length of a row's, and a bound on those.
  std::function<std::size_t(std::int64_t row)> length{};
  std::int64_t longest = 0;
};

/// Returns a column whose row holds the one of the `labels` at its place, or nothing for a negative
/// place. Without labels it holds the place plus `base`.
WrittenColumn label_column(const Executor& host, const std::string& name,
                           const std::optional<Labels>& labels, const Array& places,
                           std::int64_t base);

/// Returns weights or an attribute in host memory as a column.
WrittenColumn value_column(const Executor& host, const TableColumn& column);

void write_table(Output& output, std::int64_t rows, const std::vector<WrittenColumn>& columns);

}  // namespace csrforge::parquet
