// A table whose columns have names and types, wherever it lies.
#pragma once

#include <functional>

#include "table/typed_column.hpp"

namespace csrforge {

/// Gives the next batch that has rows, or nothing after the last.
using TypedBatches = std::function<std::optional<TypedBatch>()>;

struct Scan {
  std::vector<std::string> columns;
  std::int64_t first_group = 0;
  std::int64_t end_group = 0;
  /// If above 0, only a first batch of up to this many rows is wanted.
  std::int64_t top_rows = 0;
};

struct Table {
  /// The columns, with no rows.
  std::vector<TypedColumn> fields;
  /// What pandas has recorded of the frame, as JSON. Empty if it has not.
  std::string pandas;
  /// The sizes of the stretches of rows that can be read by themselves.
  std::vector<std::int64_t> group_rows;
  std::function<TypedBatches(const Scan&)> scan;
};

}  // namespace csrforge
