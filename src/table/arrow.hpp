// Arrow's C interfaces, whose specification lays down the three structures, and Arrow's types.
#pragma once

#include <memory>

#include "core/export.hpp"
#include "table/table.hpp"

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

namespace csrforge {

inline constexpr std::string_view kExtensionKey = "ARROW:extension:name";
inline constexpr std::string_view kUuidExtension = "arrow.uuid";
inline constexpr std::string_view kPeriodExtension = "pandas.period";

struct ArrowType {
  /// As the interface spells it.
  std::string format{};
  std::string extension{};

  friend bool operator==(const ArrowType&, const ArrowType&) = default;
};

/// Returns the schema's metadata under a key, or an empty text.
std::string metadata_of(const ArrowSchema& schema, std::string_view key);

/// Returns `rows` of an array, from its element `first` on. The column shares the memory where its
/// type allows, and then keeps the `owner`.
TypedColumn import_array(const Executor& host, const ArrowSchema& schema, const ArrowArray& array,
                         std::int64_t first, std::int64_t rows,
                         const std::shared_ptr<const void>& owner);

/// Does the same for values of a fixed width, none of which is null.
TypedColumn import_values(const Executor& host, const ArrowType& type, std::int64_t rows,
                          const Array& values);

/// Takes the stream over, and waits for more than `sampled` rows or its end. Beyond those, the
/// table can be scanned once. The stream's own errors become DataErrors.
CSRFORGE_EXPORT Table table_of_stream(ArrowArrayStream& stream, std::int64_t sampled);

}  // namespace csrforge
