// A table whose columns have names and types, wherever it lies.
#pragma once

#include <functional>

#include "core/export.hpp"
#include "table/typed_column.hpp"

namespace csrforge {

/// Some rows that have been found, and may then be decoded on any thread and beside others.
struct PendingBatch {
  std::int64_t rows = 0;
  /// About the memory that they take while they wait, and while they are decoded.
  std::int64_t waiting_bytes = 0;
  std::int64_t decoding_bytes = 0;
  std::function<TypedBatch(const Executor& host)> decode;
};

/// Gives the next batch that has rows, or nothing after the last.
using TypedBatches = std::function<std::optional<PendingBatch>()>;

struct Scan {
  std::vector<std::string> columns;
  std::int64_t first_group = 0;
  std::int64_t end_group = 0;
  /// The size of batch that would suit.
  std::int64_t rows = 1;
  /// No more than the table's first `rows` are wanted, and they will be asked for again.
  bool is_sample = false;
  int threads = 1;
};

struct Table {
  /// The columns. Only their names and types count, unless the table has no rows.
  std::vector<TypedColumn> fields{};
  /// What pandas has recorded of the frame, as JSON. Empty if it has not.
  std::string pandas{};
  /// The sizes of the stretches of rows that can be read by themselves. A long stream is one, whose
  /// size is only what has come of it.
  std::vector<std::int64_t> group_rows{};
  std::function<TypedBatches(const Scan&)> scan{};
};

/// The columns are in host memory. Throws UsageError unless they are of one length.
CSRFORGE_EXPORT Table table_of_columns(const std::vector<TypedColumn>& columns);

}  // namespace csrforge
