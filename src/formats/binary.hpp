// What the readers of whole arrays share. No count in a file is believed: memory is taken at once
// only for what the file's size shows to be there, and otherwise grows as the bytes arrive.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "formats/format.hpp"

namespace csrforge {

/// An array in host memory that is filled from its start.
class GrowingArray {
 public:
  GrowingArray(const Executor& host, ElementType type, std::int64_t room = 0)
      : host_(host), values_(host, room, type) {}

  [[nodiscard]] std::int64_t size() const { return size_; }
  /// Returns room for further elements, which is valid until the next call.
  MutableArrayView extend(std::int64_t count);
  [[nodiscard]] Array finish() const { return shared_slice(values_, 0, size_); }

 private:
  Executor host_;
  Array values_;
  std::int64_t size_ = 0;
};

/// Reads the rest of an input from front to back, into host memory within the job's limits.
class BinaryReader {
 public:
  /// Messages call the input a `kind`, such as "GAP graph".
  BinaryReader(Input& input, const Executor& host, std::string kind);

  template <class T>
  T number() {
    T value{};
    fill({reinterpret_cast<char*>(&value), sizeof value});
    return value;
  }
  Array array(std::int64_t count, ElementType type);
  /// Returns all the bytes that are left.
  Array rest();
  [[nodiscard]] bool is_at_end() const;
  void require_end() const;

  [[noreturn]] void refuse(std::string_view finding) const;

 private:
  std::int64_t read(std::span<char> bytes);
  void fill(std::span<char> bytes);

  Input& input_;
  Executor host_;
  std::string kind_;
  std::int64_t offset_ = 0;
};

[[noreturn]] void refuse_damaged_graph(const Input& input, std::string_view kind,
                                       std::string_view finding);

/// Returns the graph of these rows by source, once every offset and index is known to be in range.
Relation checked_rows(const Executor& host, const Input& input, std::string_view kind,
                      Shape vertices, const Array& offsets, const Array& indices,
                      const std::optional<Array>& weights);

/// Runs `read`, and gives its edges these weights and plain attributes, which are in host memory.
InputResult with_weights(const Input& input, const InputJob& job,
                         const std::optional<Array>& weights,
                         const std::function<InputResult(const InputJob&)>& read,
                         ColumnList attributes = {});

/// Throws unless the weights are all numbers, as those in text must be.
void require_no_nan(const Executor& host, const Input& input, const Array& weights);

}  // namespace csrforge
