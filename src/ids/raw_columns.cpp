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

void accept_attributes(const Executor& executor, std::vector<Attribute> attributes,
                       std::string_view prefix, NameTable& names, EdgeTable& edges,
                       Schema& schema) {
  std::ranges::sort(attributes, {}, &Attribute::name);
  std::vector<std::string> called(attributes.size());
  std::ranges::transform(attributes, called.begin(), &Attribute::name);
  if (const auto fault = fault_in_names(called); fault && prefix == kAttributePrefix)
    throw UsageError(*fault);
  for (const Attribute& attribute : attributes) {
    if (const auto fault = fault_in_arrays(attribute, edges.size())) throw UsageError(*fault);
    Array values = on_device(executor, attribute.values);
    if (attribute.categories) {
      require_valid_codes(executor, attribute.name, values, *attribute.categories);
      values = ids_of_codes(executor, values, *attribute.categories, names);
    }
    schema.push_back(raw_column(std::string(prefix) + attribute.name, attribute.type()));
    edges.columns.push_back({schema.back().name, values});
  }
}

EdgeTable raw_entries(const Executor& executor, const Graph& graph, NameTable& names) {
  EdgeTable edges = edges_of(executor, to_table(graph));
  for (const Attribute& attribute : graph.attributes) {
    if (!attribute.categories) continue;
    std::ranges::find(edges.columns, column_for(attribute.name), &TableColumn::name)->values =
        ids_of_codes(executor, attribute.values, *attribute.categories, names);
  }
  return edges;
}

Declaration declaration_of(const Graph& graph) {
  Schema columns = schema_of(to_table(graph).columns);
  for (ColumnType& column : columns) {
    if (column.name.starts_with(kAttributePrefix))
      column = raw_column(column.name, graph.attribute(name_of_column(column.name)).type());
  }
  return {.vertices = Shape{graph.num_sources, graph.num_destinations},
          .base = graph.base,
          .columns = columns,
          .symmetry = graph.symmetric ? Symmetry::listed : Symmetry::none,
          .bipartite = graph.bipartite,
          .unique = graph.unique};
}

}  // namespace csrforge
