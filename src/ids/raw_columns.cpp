// Only the categories are interned. Each code then fetches its category's id.
#include "ids/raw_columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "core/messages.hpp"
#include "core/transfer.hpp"
#include "graph/attributes.hpp"
#include "graph/coo.hpp"
#include "primitives/for_each.hpp"
#include "primitives/id_steps.hpp"
#include "primitives/ids.hpp"

namespace csrforge {
namespace {

/// Returns the ids of the empty name and then of the categories, on the table's device.
Array ids_of_categories(const Executor& executor, const Labels& categories, NameTable& names) {
  const Executor host = host_executor(executor);
  const Labels local = copy_into(executor, categories, host);
  require_valid_names(host, local);
  const Array starts = local.name_offsets.value_or(Array{});
  const Array offsets(host, starts.size() + 1, ElementType::int64);
  for_each(host, starts.size(), CopyIds{starts, slice(offsets, 1, starts.size())});
  offsets.as<std::int64_t>()[0] = IntegerReader(starts)[0];
  return names.intern({local.values, offsets});
}

/// The codes and the result are on the executor's device.
Array ids_of_codes(const Executor& executor, const Array& codes, const Labels& categories,
                   NameTable& names) {
  return gather(
      executor,
      copy_into(names.executor(), ids_of_categories(executor, categories, names), executor), codes,
      1);
}

}  // namespace

void accept_attributes(const Executor& executor, std::vector<Attribute> attributes, Role role,
                       NameTable& names, EdgeTable& edges, Schema& schema) {
  std::ranges::sort(attributes, {}, &Attribute::name);
  std::vector<std::string> called(attributes.size());
  std::ranges::transform(attributes, called.begin(), &Attribute::name);
  if (const auto fault = fault_in_names(called); fault && role == Role::attribute)
    throw UsageError(*fault);
  for (const Attribute& attribute : attributes) {
    const TableColumn column = to_column(attribute, role);
    Array values = copy_into(executor, column.values, executor);
    if (column.categories) {
      if (const std::optional<std::int64_t> code = stray_code(executor, values, *column.categories))
        throw DataError(fmt::format("an edge has the code {} for {}, which has {} categories",
                                    *code, excerpt(attribute.name), column.categories->size()));
      values = ids_of_codes(executor, values, *column.categories, names);
    }
    schema.push_back(raw_column(column.key, column.attribute_type(), column.zone));
    edges.columns.push_back({column.key, values, column.meaning});
  }
}

KnownIds known_categories(const Executor& host, const std::optional<Labels>& lent,
                          NameTable& names) {
  const Labels none{{host, 0, ElementType::uint8}, zeros(host, 1, ElementType::int64)};
  const Array all =
      copy_into(names.executor(), ids_of_categories(host, lent.value_or(none), names), host);
  // A program's categories may repeat, and those of older files may hold the empty name.
  std::unordered_set<std::int64_t> seen;
  std::vector<std::int64_t> ids;
  for (std::int64_t at = 0; at < all.size(); ++at) {
    if (const std::int64_t id = IntegerReader(all)[at]; seen.insert(id).second) ids.push_back(id);
  }
  return {copy_to_device(host, ids)};
}

unsigned marks_of_integers(const Executor& executor, const ColumnList& columns) {
  unsigned marks = 0;
  for (const auto& [key, values, meaning, categories, zone] : columns) {
    if ((key.role != Role::attribute && key.role != Role::tested) || !is_integer(values.type()))
      continue;
    if ((meaning == Meaning::number || meaning == Meaning::nullable) &&
        id_range(executor, values).min == lowest_of(values.type()))
      marks |= meaning == Meaning::nullable ? kMissingInteger : kLowestInteger;
  }
  return marks;
}

EdgeTable raw_entries(const Executor& executor, const Relation& graph, NameTable& names) {
  EdgeTable edges = edges_of(executor, graph);
  for (TableColumn& column : edges.columns) {
    if (const std::optional<Labels> categories = std::exchange(column.categories, {}))
      column.values = ids_of_codes(executor, column.values, *categories, names);
  }
  return edges;
}

Declaration declaration_of(const Relation& graph) {
  Schema columns;
  for (const TableColumn& column : graph.columns) {
    columns.push_back(column.key.role == Role::attribute
                          ? raw_column(column.key, column.attribute_type(), column.zone)
                          : ColumnType{column.key, column.values.type()});
  }
  return {.vertices = graph.shape(),
          .base = graph.ends[0]->base,
          .columns = columns,
          .symmetry = graph.symmetric ? Symmetry::listed : Symmetry::none,
          .bipartite = graph.bipartite,
          .unique = graph.unique};
}

}  // namespace csrforge
