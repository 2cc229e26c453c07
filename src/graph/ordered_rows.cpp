// The edge sort orders rows by any integer that plays the neighbour, while the true neighbour
// travels as a column. It is stable, so a key that is too wide is sorted a digit at a time from the
// lowest, and ties are settled by sorting on the edge ids first.
#include <algorithm>
#include <bit>
#include <utility>

#include "graph/assemble.hpp"
#include "graph/coo.hpp"
#include "graph/order_keys.hpp"
#include "primitives/for_each.hpp"
#include "primitives/id_steps.hpp"
#include "primitives/ids.hpp"
#include "primitives/reduce.hpp"

namespace csrforge {
namespace {

KeySpread spread_of(const Executor& executor, const Array& values) {
  if (values.size() == 0) return {0, 0};
  return with_reals(values, [&]<class Real>(const Real* reals) {
    return reduce_items(executor, values.size(), SpreadOfKeys<Real>{reals});
  });
}

/// Counts keys in the largest unit that divides them all: a second, or else a power of two.
KeyScale scale_of(const KeySpread& spread) {
  if (!spread.has_fractions) return {spread.least, kMicrosecondsPerSecond};
  return {spread.least, std::uint64_t{1} << std::countr_zero(spread.bits)};
}

class RowSorter {
 public:
  RowSorter(const Executor& executor, Array rows, std::int64_t num_rows, ColumnList columns)
      : executor_(executor),
        rows_(std::move(rows)),
        num_rows_(num_rows),
        columns_(std::move(columns)) {}

  void sort_by(const ColumnKey& name) {
    const std::int64_t size = columns_.front().values.size();
    const KeySpread spread = spread_of(executor_, values_of(name));
    if (TableColumn& column = *find_key(columns_, name);
        column.lacks_lowest() && spread.least == lowest_of(column.values.type())) {
      // With one taken off, a missing value wraps round to the end.
      const Meaning meaning = std::exchange(column.meaning, Meaning::number);
      add_to(column.values, -1);
      sort_by(name);
      add_to(column.values, 1);
      column.meaning = meaning;
      return;
    }
    const KeyScale scale = scale_of(spread);
    const std::uint64_t highest = scale.steps_to(spread.greatest);
    // A row, a digit and an edge's position must fit 128 bits together.
    const int digit_bits = std::min(62, 127 - bits_for(num_rows_) - bits_for(size));
    const auto mask = low_mask<std::uint64_t>(digit_bits);
    if (is_integer(values_of(name).type()) && highest <= mask) {
      sort_by_keys(std::exchange(values_of(name), {}), scale, highest, name);
      values_of(name) = sorted_.indices;
      return;
    }
    for (int bit = 0; bit == 0 || shift_right(highest, bit) > 0; bit += digit_bits) {
      const auto largest = static_cast<std::int64_t>(std::min(highest >> bit, mask));
      Array digits(executor_, size, integer_type_for(executor_, largest));
      for_each(executor_, size, TakeDigits{values_of(name), scale, bit, mask, digits});
      sort_by_keys(std::move(digits), {}, largest);
    }
  }

  [[nodiscard]] const Array& offsets() const { return sorted_.offsets; }
  [[nodiscard]] ColumnList take_columns() { return std::move(columns_); }

 private:
  Array& values_of(const ColumnKey& key) { return find_key(columns_, key)->values; }

  void add_to(Array& values, std::int64_t added) {
    const Array sums(executor_, values.size(), values.type());
    for_each(executor_, sums.size(), CopyIds{values, sums, added});
    values = sums;
  }

  /// Sorts the rows by keys that lie up to `highest` steps up the scale.
  void sort_by_keys(Array keys, const KeyScale& scale, std::uint64_t highest,
                    const ColumnKey& left_out = {}) {
    if (sorted_.offsets.size() > 0) rows_ = expand_rows(executor_, std::exchange(sorted_, {}));
    std::vector<EdgeTable> keyed(1);
    keyed[0] = {std::exchange(rows_, {}), std::move(keys)};
    for (TableColumn& column : columns_) {
      if (column.key != left_out)
        keyed[0].columns.push_back({column.key, std::exchange(column.values, {})});
    }
    sorted_ =
        assemble(executor_, std::move(keyed), {num_rows_, static_cast<std::int64_t>(highest) + 1},
                 {.rows = Rows::source, .scale = scale});
    for (const TableColumn& column : std::exchange(sorted_.columns, {}))
      values_of(column.key) = column.values;
  }

  const Executor& executor_;
  /// Once the entries have been sorted, `sorted_` tells their rows.
  Array rows_;
  std::int64_t num_rows_;
  ColumnList columns_;
  Relation sorted_;
};

bool ascends(const Executor& executor, const Array& values) {
  return reduce_items(executor, values.size(), FirstWhere<Falls>{{values}}) == kNowhere;
}

}  // namespace

Relation assemble_ordered(const Executor& executor, EdgeTable edges, Shape vertices,
                          const RowLayout& layout, const std::string& order_by) {
  Relation graph(GraphProperties{.num_sources = vertices.sources,
                                 .num_destinations = vertices.destinations,
                                 .rows = layout.rows,
                                 .order = Order::attribute,
                                 .order_by = order_by});
  const IndexWidth width = layout.index_width;
  const ElementType offset_type = choose_type(executor, width, edges.size(), "offsets");
  const ElementType index_type = choose_type(executor, width, graph.num_columns() - 1, "indices");
  const TableColumn* const ids = find_key(edges.columns, kEdgeIds);
  const bool sorts_ids = ids != nullptr && !ascends(executor, ids->values);
  edges.columns.push_back(
      {kScratch,
       with_type(executor, std::exchange(edges.side(1 - layout.row_side()), {}), index_type)});

  RowSorter sorter(executor, std::exchange(edges.side(layout.row_side()), {}), graph.num_rows(),
                   std::move(edges.columns));
  if (sorts_ids || order_by.empty()) sorter.sort_by(kEdgeIds);
  if (!order_by.empty()) sorter.sort_by(column_for(order_by));
  graph.columns = sorter.take_columns();
  graph.offsets = with_type(executor, sorter.offsets(), offset_type);
  graph.indices = graph.columns.back().values;
  graph.columns.pop_back();
  executor.synchronize();
  return graph;
}

}  // namespace csrforge
