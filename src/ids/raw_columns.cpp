// Only the categories are interned. Each code then fetches its category's id.
#include "ids/raw_columns.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/messages.hpp"
#include "core/transfer.hpp"
#include "graph/attributes.hpp"
#include "graph/coo.hpp"
#include "primitives/ids.hpp"

namespace csrforge {
namespace {

void require_valid_codes(const Executor& executor, const std::string& name, const Array& codes,
                         const Labels& categories) {
  if (const auto fault = first_out_of_range(executor, codes, categories.size())) {
    throw DataError(fmt::format("edge {} has the code {} for {}, which has {} categories",
                                fault->position, fault->id, excerpt(name), categories.size()));
  }
}

/// The codes and the result are on the executor's device.
Array ids_of_codes(const Executor& executor, const Array& codes, const Labels& categories,
                   NameTable& names) {
  const Labels on_the_host = copy_into(executor, categories, host_executor(executor));
  require_valid_names(on_the_host);
  return gather(executor, copy_into(names.executor(), names.intern(on_the_host), executor), codes);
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
      require_valid_codes(executor, attribute.name, values, *column.categories);
      values = ids_of_codes(executor, values, *column.categories, names);
    }
    schema.push_back(raw_column(column.key, column.attribute_type()));
    edges.columns.push_back({column.key, values});
  }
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
                          ? raw_column(column.key, column.attribute_type())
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
