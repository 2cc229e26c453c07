// Repeats of a pair stand together, and mostly have equal values too. Only where some differ are
// they sorted by a hash of their values, which brings the equal ones together.
#include "graph/equal_entries.hpp"

#include "graph/assemble.hpp"
#include "graph/merge.hpp"
#include "primitives/for_each.hpp"
#include "primitives/id_steps.hpp"
#include "primitives/ids.hpp"

namespace csrforge {
namespace {

/// Equal entries, side by side and in their own order.
struct Groups {
  Array order;
  /// The exclusive sums of the flags that start a group.
  Array sums;
  std::int64_t count = 0;
};

Groups groups_in(const Executor& executor, const Relation& graph, const ColumnList& columns,
                 const Array& order) {
  const Array flags = flag_new_pairs(executor, graph);
  for (const TableColumn& column : columns)
    for_each(executor, order.size(), FlagNewValues{column.values, order, flags});
  return {order, flags, scan_in_place(executor, flags)};
}

Groups group_equal_entries(const Executor& executor, const Relation& graph) {
  const std::int64_t entries = graph.num_edges();
  ColumnList columns = graph.columns;
  std::erase_if(columns, [](const TableColumn& column) { return column.key == kEdgeIds; });
  Groups pairs = groups_in(executor, graph, {}, sequence(executor, entries));
  if (columns.empty() || pairs.count == entries ||
      groups_in(executor, graph, columns, pairs.order).count == pairs.count)
    return pairs;

  const Array hashes = zeros(executor, entries, ElementType::int64);
  for (const TableColumn& column : columns)
    for_each(executor, entries, HashValues{column.values, hashes.as<std::int64_t>().data()});
  // Each pair becomes a row, and the first row stays empty.
  EdgeTable keyed{shared_slice(std::exchange(pairs.sums, {}), 1, entries),
                  std::exchange(pairs.order, {}),
                  {{kWeights, hashes}}};
  const Array order = assemble_ordered(executor, std::move(keyed), {pairs.count + 1, entries},
                                       {.rows = Rows::source}, kWeights.name)
                          .indices;
  return groups_in(executor, graph, columns, order);
}

}  // namespace

Array flag_distinct(const Executor& executor, const Relation& graph) {
  const auto [order, sums, count] = group_equal_entries(executor, graph);
  Array flags(executor, graph.num_edges() + 1, sums.type());
  for_each(executor, graph.num_edges(), FlagFirstOfGroups{order, sums, flags});
  return flags;
}

Array flag_unmatched(const Executor& executor, const Relation& graph, const Array& is_reverse) {
  const std::int64_t entries = graph.num_edges();
  const auto [order, sums, count] = group_equal_entries(executor, graph);
  const Array starts(executor, count + 1, sums.type());
  const Array reverses_before(executor, entries + 1, sums.type());
  Array flags(executor, entries + 1, sums.type());
  for_each(executor, entries + 1, ListRuns{sums, entries, order, flags, true, starts});
  for_each(executor, entries, GatherIds{is_reverse, order, reverses_before});
  scan_in_place(executor, reverses_before);
  for_each(executor, entries, FlagUnmatched{order, sums, starts, reverses_before, flags});
  return flags;
}

}  // namespace csrforge
