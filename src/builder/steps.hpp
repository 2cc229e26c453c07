// Running a plan. steps.cpp lists the steps in their order.
#pragma once

#include <cstdint>

#include "builder/plan.hpp"
#include "csrforge/read.hpp"
#include "graph/load.hpp"
#include "prepare/subgraph.hpp"

namespace csrforge {

/// How much of the graph a step must see at once. A build in ranges numbers the ids in its own way,
/// runs the steps on edges before it splits them, and the steps on rows afterwards.
enum class Reach : std::uint8_t { ids, edge, row, graph };

/// What the steps work on: first edges, and then rows.
struct Build {
  RawEdges edges{};
  /// Where the part starts, if the edges or the rows are only a part of the graph.
  std::int64_t first_edge = 0;
  std::int64_t first_row = 0;
  Relation rows{};
  /// The numbers that the vertices had before any was removed or moved.
  Selection first_numbers{};
  BuildCounts counts{};
};

/// Runs the plan's steps of one reach. The steps on rows and on the graph wait for the stream. A
/// vertex number outside the declared counts throws IdOutOfRange.
void run_plan(const Executor& executor, const Plan& plan, Build& build, Reach reach);

/// Runs all the steps in memory.
Build build_whole(const Executor& executor, const Plan& plan, RawEdges edges);

/// Says whether the plan only prepares, so that it can start from the rows of a built graph.
bool keeps_rows(const Plan& plan, const Relation& graph);

/// Returns the most memory that the steps from one reach to another hold at one time, their input
/// included. For the steps on the graph, the load's rows count the vertices of both sides.
std::int64_t bytes_needed(const Plan& plan, const Load& load, Reach first, Reach last);

void add_counts(ReadSummary& summary, const BuildCounts& counts, const GraphProperties& graph);

}  // namespace csrforge
