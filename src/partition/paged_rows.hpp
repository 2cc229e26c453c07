// Building rows again from a graph that may lie in a job's temporary files. Arguments are on the
// host, and results in the workspace's paged memory.
#pragma once

#include "csrforge/graph.hpp"
#include "graph/edge_table.hpp"
#include "graph/relation.hpp"
#include "memory/workspace.hpp"

namespace csrforge {

/// Returns what `assemble` does, with sorted rows.
Relation assemble_within(const Workspace& workspace, EdgeTable edges, Shape vertices, Rows rows);

/// Returns what `transpose` does.
Relation transpose_within(const Workspace& workspace, const Relation& graph);

}  // namespace csrforge
