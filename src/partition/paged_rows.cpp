// One sort would visit mapped pages at random, faster than they can be dropped. So edges that
// memory does not hold twice are built in ranges.

#include <utility>

#include "graph/coo.hpp"
#include "partition/ranged_build.hpp"

namespace csrforge {

Relation assemble_within(const Workspace& workspace, EdgeTable edges, Shape vertices, Rows rows) {
  const Budget& budget = workspace.budget();
  const std::int64_t row_count = rows == Rows::source ? vertices.sources : vertices.destinations;
  const Load load{edges.size() + row_count, bytes_per_edge(edges)};
  const bool fits = budget.host()->in_use() + bytes_to_sort(load) <= budget.for_paged_arrays();
  RawEdges raw{.spilled = 1,
               .declared = {.vertices = vertices, .columns = schema_of(edges.columns)}};
  raw.batches.push_back(std::move(edges));
  if (fits || !budget.holds({.kept_rows = row_count}))
    return assemble(workspace.paged(), std::move(raw.batches), vertices, {rows});

  const Plan plan = make_plan({.rows = rows}, raw);
  const StreamedBuild built = build_in_ranges(workspace, plan, std::move(raw), {});
  return collect(workspace.executor(), built.stream, workspace.paged());
}

Relation transpose_within(const Workspace& workspace, const Relation& graph) {
  return as_regrouped(assemble_within(workspace, edges_of(workspace.paged(), graph), graph.shape(),
                                      opposite(graph.rows)),
                      graph);
}

}  // namespace csrforge
