// Tables through Arrow's C stream interface, whose specification lays down the three structures.
#pragma once

#include <memory>

#include "core/export.hpp"
#include "table/typed_column.hpp"

namespace csrforge {

struct ArrowSchema {
  const char *format, *name, *metadata;
  std::int64_t flags, n_children;
  ArrowSchema **children, *dictionary;
  void (*release)(ArrowSchema*);
  void* private_data;
};

struct ArrowArray {
  std::int64_t length, null_count, offset, n_buffers, n_children;
  const void** buffers;
  ArrowArray **children, *dictionary;
  void (*release)(ArrowArray*);
  void* private_data;
};

struct ArrowArrayStream {
  int (*get_schema)(ArrowArrayStream*, ArrowSchema*);
  int (*get_next)(ArrowArrayStream*, ArrowArray*);
  const char* (*get_last_error)(ArrowArrayStream*);
  void (*release)(ArrowArrayStream*);
  void* private_data;
};

/// Gives a stream's batches as typed columns, which share its memory where their types allow.
/// The stream's own errors become DataErrors.
class CSRFORGE_EXPORT ArrowReader {
 public:
  /// Takes the stream over.
  ArrowReader(ArrowArrayStream& stream, Executor host);

  /// Returns the columns with no rows.
  [[nodiscard]] std::vector<TypedColumn> fields() const;
  /// Returns the schema's metadata under a key, or an empty text.
  [[nodiscard]] std::string metadata(std::string_view key) const;
  /// Passes over empty batches.
  std::optional<TypedBatch> next();

 private:
  void check(int status) const;

  Executor host_;
  std::shared_ptr<ArrowArrayStream> stream_;
  std::shared_ptr<ArrowSchema> schema_;
};

}  // namespace csrforge
