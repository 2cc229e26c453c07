// Running the tests of `where`.
#include "builder/filter.hpp"

#include <algorithm>
#include <ranges>

#include "core/transfer.hpp"
#include "primitives/for_each.hpp"
#include "primitives/ids.hpp"

namespace csrforge {
namespace {

/// Returns -1 if the column has no such category.
std::int64_t code_for(const Executor& executor, const RawEdges& edges, const EdgeTest& test) {
  const auto found = edges.categories.find(test.column);
  if (found == edges.categories.end()) return -1;
  const Labels categories = copy_into(executor, found->second, host_executor(executor));
  const auto codes = std::views::iota(std::int64_t{0}, categories.size());
  const auto code = std::ranges::equal_range(
      codes, test.name, {}, [&](std::int64_t at) { return name_at(categories, at); });
  return code.empty() ? -1 : code.front();
}

}  // namespace

void filter_edges(const Executor& executor, RawEdges& edges, const std::vector<EdgeTest>& tests) {
  EdgeTable& table = edges.batches.front();
  const Array places(executor, table.size() + 1, integer_type_for(executor, table.size()));
  for (const EdgeTest& test : tests) {
    FlagPassingEdges step{column_values(table.columns, test.column).value_or(Array{}),
                          test.low,
                          test.high,
                          test.is_negated,
                          &test == tests.data(),
                          places};
    if (test.is_by_name) step.low = step.high = code_for(executor, edges, test);
    for_each(executor, table.size(), step);
  }
  const std::int64_t kept = scan_in_place(executor, places);
  std::erase_if(table.columns,
                [](const TableColumn& column) { return column.key.role == Role::tested; });
  if (kept == table.size()) return;
  edges.declared.unmirrored = id_at(executor, places, edges.declared.unmirrored);
  for (Array* array : arrays_of(table)) *array = keep_flagged(executor, *array, places, kept);
}

}  // namespace csrforge
