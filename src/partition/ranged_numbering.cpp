// The distinct ids are collected a chunk of edges at a time, so only they must fit in memory.
#include "partition/ranged_numbering.hpp"

#include <algorithm>

#include "core/transfer.hpp"
#include "graph/spill.hpp"
#include "ids/name_table.hpp"
#include "partition/range_store.hpp"

namespace csrforge {
namespace {

/// Calls `use(ids)` for the ids on these sides of all the edges, on the job's device.
template <class Use>
void for_fetched(const Workspace& workspace, RawEdges& edges, const std::vector<int>& sides,
                 Use use) {
  // Longer chunks would be no faster.
  constexpr std::int64_t kLongest = std::int64_t{1} << 24;
  const std::int64_t edge_bytes =
      2 * bytes_per_edge(allocate_like(workspace.host(), edges.batches, 0));
  const std::int64_t size =
      std::clamp(workspace.budget().room_for_step() / edge_bytes, kLeastCapacity, kLongest);
  for_chunks(edges.batches, size, false, [&](std::vector<EdgeTable> chunk) {
    for (EdgeTable& batch : chunk) batch = {batch.side(sides.front()), batch.side(sides.back())};
    const EdgeTable fetched = fetch(workspace, workspace.executor(), chunk);
    for (int at = 0; at < std::ssize(sides); ++at) use(fetched.side(at));
  });
}

/// Reads the ids where they are spilled.
std::int64_t estimate_vertices(const Workspace& workspace, const RawEdges& edges,
                               const std::vector<int>& sides) {
  const KnownIds known = edges.known(sides[0]).value_or(KnownIds{});
  std::vector<Array> ids{known.ids};
  std::ranges::copy(edges.lone(sides[0]), std::back_inserter(ids));
  for (const EdgeTable& batch : edges.batches) {
    for (const int side : sides) ids.push_back(batch.side(side));
  }
  return static_cast<std::int64_t>(estimate_distinct(workspace.host(), ids)) +
         known.kept.value_or(0);
}

/// Returns about how many vertices each set has, if the budget holds them all.
std::vector<std::int64_t> require_room(const Workspace& workspace, const RawEdges& edges,
                                       const NumberingPlan& plan, int row_side) {
  // The ids of names depend on timing, so their table does the counting.
  const VertexLoad names = edges.names ? edges.names->measure() : VertexLoad{};
  VertexLoad load = names;
  load.kept_rows = plan.counts.at(row_side);
  require_row_count(load.kept_rows);
  const auto most_vertices = [&](const std::vector<int>& sides) {
    return std::min(edges.largest_id, kMaxVertices) + 1 +
           edges.known(sides[0]).value_or(KnownIds{}).size();
  };
  const auto are_names = [&](const auto& sides) { return plan.way_of(sides[0]) == Ids::names; };
  VertexLoad most = load;
  for (const std::vector<int>& sides : plan.sets)
    most.renumbered += are_names(sides) ? 0 : most_vertices(sides);
  // An estimate takes a pass over the edges, which is spared if every possible id would fit.
  const bool all_fit = workspace.budget().holds(most);
  workspace.mappings().start_watching();
  std::vector<std::int64_t> vertices;
  for (const std::vector<int>& sides : plan.sets) {
    std::int64_t count = are_names(sides) ? names.renumbered : most_vertices(sides);
    if (!are_names(sides) && !all_fit)
      count = std::min(count, estimate_vertices(workspace, edges, sides));
    vertices.push_back(count);
    if (!are_names(sides)) load.renumbered += count;
  }
  workspace.budget().require(load);
  return vertices;
}

}  // namespace

void RangedNumbering::translate(const Executor& executor, EdgeTable& edges) const {
  for (std::size_t set = 0; set < plan.sets.size(); ++set) {
    for (Array* ids : sides_of(edges, plan.sets[set]))
      *ids = vocabularies[set].numbers_of(executor, *ids);
  }
  finish_codes(executor, edges, plan);
}

RangedNumbering number_spilled(const Workspace& workspace, RawEdges& edges, const Plan& plan) {
  const Executor& executor = workspace.executor();
  RangedNumbering numbering;
  numbering.plan = plan_numbering(edges, edges.size(), plan.numbering, [&](int side) {
    std::int64_t largest = -1;
    for_fetched(workspace, edges, {side}, [&](const Array& ids) {
      largest = std::max(largest, largest_id_of(executor, ids));
    });
    return largest;
  });
  const std::vector<std::int64_t> vertices =
      require_room(workspace, edges, numbering.plan, plan.layout.row_side());
  for (std::size_t set = 0; set < vertices.size(); ++set) {
    const std::vector<int>& sides = numbering.plan.sets[set];
    const Array ids = distinct_values(
        executor, [&](const auto& use) { for_fetched(workspace, edges, sides, use); },
        vertices[set], sides[0] < kFirstColumn ? edges.largest_id : edges.names->id_bound());
    Array numbers = ids;
    const Labels labels =
        renumber(executor, edges, sides[0], numbering.plan.way_of(sides[0]), {&numbers});
    for (const int side : sides) edges.set_labels(side, labels);
    numbering.vocabularies.emplace_back(executor, ids, numbers);
  }
  edges.names.reset();
  edges.known_ids = {};
  edges.known_categories = {};
  edges.lone_ids = {};
  for (auto& [name, categories] : edges.categories)
    categories = copy_into(executor, categories, workspace.host());
  finish_numbering(edges, numbering.plan);
  for (const int side : {0, 1}) {
    std::optional<Labels>& labels = edges.labels.at(side);
    if (side == 1 && !edges.declared.bipartite) labels = edges.labels[0];
    if (labels) labels = copy_into(executor, *labels, workspace.host());
  }
  return numbering;
}

}  // namespace csrforge
