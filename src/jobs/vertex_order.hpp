// Rows that ascend by an attribute of the vertices, as `source.joined` asks. Each entry gets a copy
// of its vertex's value, so that everything else treats the order as that of any attribute.
#pragma once

#include <string>

#include "jobs/route.hpp"

namespace csrforge {

/// Returns the attribute of the graph's vertices that `order_by` names, or null.
const TableColumn* vertex_column_for(const Relation& graph, const std::string& order_by);

/// Returns the graph without those copies, if its rows go by such an attribute.
Relation without_vertex_order(Relation graph);

/// The next two take a graph in host memory, and give one in the workspace's paged memory.
Relation with_vertex_order(Workspace& workspace, Relation graph, const std::string& order_by);
/// Builds the same entries again in another layout.
Relation in_layout(Workspace& workspace, const Relation& graph, const BuildOptions& layout);

}  // namespace csrforge
