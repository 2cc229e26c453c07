// Reading any rows of one chunk on the host.
#pragma once

#include <mutex>

#include "formats/parquet/pages.hpp"

namespace csrforge::parquet {

/// Threads may read different rows side by side, and then share the dictionary.
class ChunkReader {
 public:
  ChunkReader(std::shared_ptr<const ParquetFile> file, ChunkPages pages)
      : file_(std::move(file)), pages_(std::move(pages)) {}

  [[nodiscard]] const ChunkPages& pages() const { return pages_; }

  /// The rows count from the start of the group. Every page that they touch is decoded whole.
  TypedColumn read(const Executor& host, std::int64_t begin, std::int64_t end);

 private:
  /// Values of one type, and the arrays that they may point into.
  struct Decoded {
    Array values{};
    std::vector<Array> kept{};
    std::optional<Array> presence{};
  };

  template <class Value>
  TypedColumn read_as(const Executor& host, std::int64_t begin, std::int64_t end);
  template <class Value, class ReadValues>
  Decoded decode(const Executor& host, std::span<const Page> pages, ReadValues read_values) const;
  template <class Value>
  std::span<const Value> dictionary(const Executor& host);

  std::shared_ptr<const ParquetFile> file_;
  ChunkPages pages_;
  std::mutex dictionary_mutex_;
  std::optional<Decoded> dictionary_;
};

/// Returns a column of the field's type that has no rows.
TypedColumn empty_column(const Executor& host, const Field& field);

}  // namespace csrforge::parquet
