// Gathering each table's values for a set of vertices, and laying later tables over earlier ones.
#include "ids/vertex_values.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/messages.hpp"
#include "core/transfer.hpp"
#include "graph/attributes.hpp"
#include "ids/label_sets.hpp"
#include "primitives/for_each.hpp"
#include "primitives/ids.hpp"

namespace csrforge {
namespace {

void allow_missing(const Executor& host, TableColumn& column) {
  const ElementType type = column.values.type();
  if (column.meaning != Meaning::number || !is_integer(type)) return;
  if (id_range(host, column.values).min == lowest_of(type))
    throw DataError(
        fmt::format("some vertices lack the attribute {}, and another has the lowest {}, which "
                    "stands for that; give it a wider type",
                    excerpt(column.key.name), name_of(type)));
  column.meaning = Meaning::nullable;
}

/// Gives two columns of one name one type. The earlier categories keep their codes.
void reconcile(const Executor& host, TableColumn& earlier, TableColumn& later) {
  if (earlier.categories && later.categories) {
    earlier.categories = joined_labels(
        host, {*earlier.categories, labels_not_in(host, *later.categories, *earlier.categories)});
    const Array codes = places_among(host, *later.categories, *earlier.categories);
    const Array own = std::exchange(later.values, {host, later.values.size(), ElementType::int32});
    for_each(Cpu{host}, own.size(),
             [old = IntegerReader(own), fresh = IntegerReader(codes),
              into = IntegerWriter(later.values)](std::int64_t at) {
               into.set(at, old[at] < 0 ? -1 : fresh[old[at]]);
             });
    return;
  }
  const auto holds_numbers = [](const TableColumn& column) {
    return column.meaning == Meaning::number || column.meaning == Meaning::nullable;
  };
  const auto takes_type = [&](TableColumn& column, const TableColumn& other) {
    const std::optional<Array> values = converted_exactly(host, column, other.values.type());
    if (values) column.values = *values;
    if (!is_integer(column.values.type())) column.meaning = Meaning::number;
    return values.has_value();
  };
  const bool agree =
      holds_numbers(earlier) && holds_numbers(later)
          ? takes_type(later, earlier) || takes_type(earlier, later)
          : earlier.meaning == later.meaning && earlier.zone.empty() == later.zone.empty();
  if (!agree)
    throw DataError(
        fmt::format("the vertex attribute {} is {} in one input and {} in another; give it one "
                    "type, and its times a zone in both or in neither",
                    excerpt(later.key.name), name_of(earlier.attribute_type()),
                    name_of(later.attribute_type())));
  if (later.meaning == Meaning::nullable) allow_missing(host, earlier);
}

/// Returns the column's value for each vertex that has a place in it, and for the others that of
/// `below`.
TableColumn laid_over(const Executor& host, TableColumn column, const Array& places,
                      std::optional<TableColumn> below) {
  if (below) {
    reconcile(host, *below, column);
  } else if (id_range(host, places).min < 0) {
    allow_missing(host, column);
  }
  TableColumn result = below.value_or(column);
  const ValueArray others(
      std::exchange(result.values, {host, places.size(), column.values.type()}));
  const ValueBits missing = missing_bits(column);
  for_each(Cpu{host}, places.size(),
           [&, own = ValueArray(column.values), into = ValueArray(result.values),
            place_of = IntegerReader(places)](std::int64_t vertex) {
             const std::int64_t place = place_of[vertex];
             into.set(vertex, place >= 0 ? own[place] : (below ? others[vertex] : missing));
           });
  return result;
}

}  // namespace

void add_values(VertexValues& values, const Relation& graph) {
  for (const int side : {0, 1}) {
    if (!graph.ends.at(side)->columns.empty()) values.at(side).push_back(*graph.ends.at(side));
  }
}

void add_values(VertexValues& values, const VertexValues& later) {
  for (const int side : {0, 1})
    std::ranges::copy(later.at(side), std::back_inserter(values.at(side)));
}

ColumnList columns_for(const Executor& host, const VertexSet& vertices,
                       const std::vector<VertexSet>& tables) {
  ColumnList columns;
  for (const VertexSet& table : tables) {
    if (table.columns.empty()) continue;
    const Array places =
        places_among(host, labels_or_ids(host, vertices), labels_or_ids(host, table));
    for (const TableColumn& column : table.columns) {
      if (TableColumn* const earlier = find_key(columns, column.key)) {
        *earlier = laid_over(host, column, places, *earlier);
      } else {
        columns.push_back(laid_over(host, column, places, std::nullopt));
      }
    }
  }
  if (std::ssize(columns) > kMaxAttributes)
    throw DataError(fmt::format("{} vertex attributes are more than the limit of {}",
                                columns.size(), kMaxAttributes));
  std::ranges::sort(columns, {}, &TableColumn::key);
  return columns;
}

void attach_values(const Executor& executor, const Executor& host, const VertexValues& values,
                   Relation& graph) {
  if (values[0].empty() && values[1].empty()) return;
  const auto to_host = [&](const Array& array) { return copy_into(executor, array, host); };
  const auto to_graph = [&](const Array& array) {
    return copy_into(executor, array, graph.device().is_cuda() ? executor : host);
  };
  std::array<ColumnList, 2> columns;
  for (int side = 0; side < graph.num_sets(); ++side) {
    std::vector<VertexSet> tables = values.at(side);
    for (VertexSet& table : tables) table = map_arrays(table, to_host);
    const VertexSet& set = *graph.ends.at(side);
    const VertexSet vertices = map_arrays(VertexSet{set.count, set.base, set.labels}, to_host);
    columns.at(side) =
        map_arrays(VertexSet{.columns = columns_for(host, vertices, tables)}, to_graph).columns;
  }
  graph.set_vertex_columns(columns);
}

}  // namespace csrforge
