// Building on one machine: at once where that fits, and in ranges where it does not. Both ways give
// the same graph.
#pragma once

#include "csrforge/graph.hpp"
#include "graph/edge_table.hpp"
#include "graph/relation.hpp"
#include "memory/workspace.hpp"
#include "partition/partitioner.hpp"

namespace csrforge {

/// Builds edges that are on the executor's device into a graph there. It goes in ranges if they are
/// huge.
Build build_on_device(const Executor& executor, const Plan& plan, RawEdges edges);

/// Builds in ranges that wait on the executor's device, which holds the edges once, the result and
/// one range, where sorting them at once takes half as much again. The ids have been checked.
Build build_in_device_ranges(const Executor& executor, const Plan& plan, RawEdges edges);

/// Says whether `build_on_device` would stay within the job's budget.
bool fits_at_once(const Workspace& workspace, const Plan& plan, const RawEdges& edges);

void spill_all(const Workspace& workspace, RawEdges& edges);

/// Builds in spilled ranges. The stream needs the workspace for as long as it lives.
StreamedBuild build_in_ranges(const Workspace& workspace, const Plan& plan, RawEdges edges,
                              const ProgressCallback& progress);

// Building rows again from a graph that may lie in a job's temporary files. Arguments are on the
// host, and results in the workspace's paged memory.

/// Returns what `assemble` does, with sorted rows.
Relation assemble_within(const Workspace& workspace, EdgeTable edges, Shape vertices, Rows rows);

/// Returns what `transpose` does.
Relation transpose_within(const Workspace& workspace, const Relation& graph);

}  // namespace csrforge
