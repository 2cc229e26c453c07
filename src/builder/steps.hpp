// Running a plan. steps.cpp lists the steps in their order.
#pragma once

#include <cstdint>
#include <optional>

#include "builder/plan.hpp"
#include "csrforge/read.hpp"

namespace csrforge {

/// How much of the graph a step must see at once. A build in ranges runs the steps on edges before
/// it splits them, and the steps on rows afterwards.
enum class Reach : std::uint8_t { graph, edge, row };

/// What the steps work on: first edges, and then rows.
struct Build {
  RawEdges edges;
  /// Where the edges or the rows are only a part of the graph, these say where that part starts.
  std::int64_t first_edge = 0;
  std::int64_t first_row = 0;
  CsrTable rows{};
  BuildCounts counts{};
};

/// Runs the plan's steps, or only those of one reach. The steps on rows wait for the stream, and
/// throw IdOutOfRange if a vertex number is outside the declared counts.
void run_plan(const Executor& executor, const Plan& plan, Build& build,
              std::optional<Reach> only = {});

/// Runs all the steps in memory. A plan that prepares the graph needs `prepare_graph` afterwards.
Build build_whole(const Executor& executor, const Plan& plan, RawEdges edges);

/// The size of a build, from which each step states its need.
struct Load {
  std::int64_t entries = 0;
  /// This counts both ends and all the columns.
  std::int64_t entry_bytes = 0;
  std::int64_t rows = 0;
  /// This is 0 unless the vertices are renumbered.
  std::int64_t distinct_ids = 0;
  int threads = 0;
};

/// Returns the most memory that the plan holds at one time, its input included.
std::int64_t bytes_needed(const Plan& plan, const Load& load);

void add_counts(ReadSummary& summary, const Plan& plan, const BuildCounts& counts);

}  // namespace csrforge
