// A table whose columns a program has handed over one by one.
#include "table/table.hpp"

#include <fmt/format.h>

#include "core/messages.hpp"

namespace csrforge {

Table table_of_columns(const std::vector<TypedColumn>& columns) {
  const std::int64_t rows = columns.empty() ? 0 : columns[0].rows();
  for (const TypedColumn& column : columns) {
    if (column.rows() != rows)
      throw UsageError(fmt::format("the column {} has {} values, and the first has {}",
                                   excerpt(column.name), column.rows(), rows));
    if (column.values.values.device().is_cuda())
      throw UsageError("a table's columns must be in host memory; pass the ends by themselves");
  }
  const PendingBatch all{rows, 0, 0, [=](const Executor&) { return TypedBatch{rows, columns}; }};
  const auto scan = [all](const Scan&) -> TypedBatches {
    return [left = all.rows > 0 ? std::optional(all) : std::nullopt]() mutable {
      return std::exchange(left, std::nullopt);
    };
  };
  return {columns, {}, {rows}, scan};
}

}  // namespace csrforge
