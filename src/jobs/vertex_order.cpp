// Copying the vertices' values to the entries, and taking the route again to order by them.
#include "jobs/vertex_order.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/messages.hpp"
#include "graph/coo.hpp"
#include "graph/typed.hpp"
#include "options/schema.hpp"

namespace csrforge {

const TableColumn* vertex_column_for(const Relation& graph, const std::string& order_by) {
  const auto key = vertex_key_in(order_by);
  return key ? find_key(graph.ends.at(key->first)->columns, {Role::attribute, key->second})
             : nullptr;
}

Relation without_vertex_order(Relation graph) {
  if (vertex_column_for(graph, graph.order_by) == nullptr) return graph;
  std::erase_if(graph.columns, [&](const TableColumn& column) {
    return column.key == column_for(graph.order_by);
  });
  graph.order = Order::input;
  graph.order_by.clear();
  return graph;
}

// NOLINTBEGIN(misc-no-recursion): the route comes here only for vertices that have attributes.
Relation with_vertex_order(Workspace& workspace, Relation graph, const std::string& order_by) {
  const TableColumn* const own = vertex_column_for(graph, order_by);
  if (own == nullptr || own->categories || find_key(graph.columns, column_for(order_by)) != nullptr)
    throw DataError(fmt::format(
        "`.order_by` {} must name numbers or times of the vertices, and no attribute of the edges",
        excerpt(order_by)));
  const Executor& host = workspace.paged();
  const bool is_by_row =
      vertex_key_in(order_by).value_or(std::pair(0, "")).first == graph.row_side();
  graph.columns.push_back(
      {column_for(order_by),
       gather(host, own->values, is_by_row ? expand_rows(host, graph) : graph.indices),
       own->meaning, std::nullopt, own->zone});
  std::ranges::sort(graph.columns, {}, &TableColumn::key);
  return in_layout(workspace, graph, {.order_by = order_by});
}

Relation in_layout(Workspace& workspace, const Relation& graph, const BuildOptions& layout) {
  const Job job{
      .sources = {graph_source(with_bare_vertices(graph))}, .build = layout, .times_stages = false};
  Relation result = gather(workspace, run_route(workspace, job).graph, workspace.paged());
  result.ends = graph.ends;
  return result;
}
// NOLINTEND(misc-no-recursion)

}  // namespace csrforge
