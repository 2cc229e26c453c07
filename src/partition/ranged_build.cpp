// Choosing between the ways to build, and sizing the ranges from the job's budget.
#include "partition/ranged_build.hpp"

#include <algorithm>
#include <utility>

#include "core/transfer.hpp"
#include "ids/name_table.hpp"
#include "partition/ranged_numbering.hpp"
#include "primitives/unique.hpp"

namespace csrforge {
namespace {

// More entries at a time would only cost memory.
constexpr std::int64_t kMostCapacity = std::int64_t{1} << 29;

std::int64_t entry_bytes(const Executor& executor, const Plan& plan, const RawEdges& edges) {
  std::int64_t bytes = 0;
  for (const EdgeTable& batch : edges.batches) bytes = std::max(bytes, bytes_per_edge(batch));
  const bool is_forced_wide = plan.layout.index_width == IndexWidth::bits64;
  const bool has_wide_ids =
      is_forced_wide || integer_type_for(executor, 2 * edges.size()) == ElementType::int64;
  if (plan.adds_edge_ids()) bytes += has_wide_ids ? 8 : 4;
  return bytes + (is_forced_wide ? 2 : 0) + (plan.mirroring.marks_reverses ? 4 : 0);
}

/// Ordering a row adds a key to each entry, and so does comparing the values of repeats.
std::int64_t entry_bytes_in_range(const Executor& executor, const Plan& plan,
                                  const RawEdges& edges) {
  return entry_bytes(executor, plan, edges) + (plan.orders() ? 8 : 0) +
         (plan.compares_values() ? 16 : 0);
}

/// Returns how many entries a range may hold.
std::int64_t range_capacity(const Budget& budget, std::int64_t entry_bytes) {
  // An entry is held as fetched, as grouped and as spilled. It also has a key, and perhaps a row.
  return std::clamp(budget.room_for_range() / ((3 * entry_bytes) + 16), kLeastCapacity,
                    kMostCapacity);
}

ElementType offset_type_for(const Executor& executor, const Plan& plan, const RawEdges& edges) {
  return integer_type_for(executor, plan.entries_per_edge() * edges.size());
}

}  // namespace

void spill_all(const Workspace& workspace, RawEdges& edges) {
  std::vector<EdgeTable> spilled(
      edges.batches.begin(), edges.batches.begin() + static_cast<std::ptrdiff_t>(edges.spilled));
  for (std::size_t at = edges.spilled; at < edges.batches.size(); ++at)
    std::ranges::move(spill(workspace, {std::exchange(edges.batches[at], {})}),
                      std::back_inserter(spilled));
  if (spilled.empty())
    spilled = {allocate_edges(workspace.host(), 0, ElementType::int32, edges.declared.columns)};
  edges.batches = spilled;
  edges.spilled = spilled.size();
}

Build build_on_device(const Executor& executor, const Plan& plan, RawEdges edges) {
  // Only a store's edges come in several batches, and their ids have been checked.
  const bool is_huge = executor.device().is_cuda() && edges.batches.size() > 1 &&
                       integer_type_for(executor, edges.size()) == ElementType::int64;
  return (is_huge ? build_in_device_ranges : build_whole)(executor, plan, std::move(edges));
}

Build build_in_device_ranges(const Executor& executor, const Plan& plan, RawEdges edges) {
  Build build{std::move(edges)};
  run_plan(executor, plan, build, Reach::ids);
  Relation head = describe_graph(plan, build.edges);
  require_row_count(head.num_rows());
  head.offsets = {executor, head.num_rows() + 1, offset_type_for(executor, plan, build.edges)};
  // The partitioner plans its ranges a fifth short of this, so there will be eight.
  const std::int64_t capacity =
      std::max(kLeastCapacity, ceil_div(5 * plan.entries_per_edge() * build.edges.size(), 32));
  StreamedBuild built = stream_ranges(RangeStore(executor), plan, std::move(build.edges), capacity,
                                      head, [](EdgeTable&) {}, {});
  built.counts.ids = build.counts.ids;
  build = {.rows = collect(executor, std::exchange(built.stream, {}), executor),
           .counts = built.counts};
  run_plan(executor, plan, build, Reach::graph);
  return build;
}

bool fits_at_once(const Workspace& workspace, const Plan& plan, const RawEdges& edges) {
  if (!workspace.is_limited()) return true;
  if (edges.spilled > 0) return false;
  const Executor& executor = workspace.executor();
  RawEdges planned = edges;
  const NumberingPlan numbering =
      plan_numbering(planned, edges.size(), plan.numbering, [&](int) { return edges.largest_id; });
  Load load{.entries = edges.size() * plan.entries_per_edge(),
            .entry_bytes = entry_bytes(executor, plan, edges),
            .rows = std::min(std::ranges::max(numbering.counts), kMaxVertices),
            .threads = executor.threads()};
  // The need includes the edges, which have their memory already.
  std::int64_t room = workspace.budget().room_for_whole_graph();
  for (const EdgeTable& batch : edges.batches) room += batch.size() * bytes_per_edge(batch);
  const auto fits_with = [&](std::int64_t distinct_ids, VertexLoad names = {}) {
    load.distinct_ids = distinct_ids;
    // What a build in ranges would refuse is refused here too, or a larger limit could fail.
    names.renumbered = std::max(names.renumbered, distinct_ids);
    // Merging may add weights, and the vertices of two sides are prepared together.
    const Load built{load.entries, load.entry_bytes + 8, (2 * load.rows) + distinct_ids, 0,
                     load.threads};
    return std::max(bytes_needed(plan, load, Reach::ids, Reach::row),
                    bytes_needed(plan, built, Reach::graph, Reach::graph)) <= room &&
           workspace.budget().holds(names);
  };
  std::int64_t known = 0;
  std::int64_t sides = 0;
  for (const std::vector<int>& set : numbering.sets) {
    known += edges.known(set[0]).value_or(KnownIds{}).size();
    sides += std::ssize(set);
    for (const Array& lone : edges.lone(set[0])) known += lone.size();
  }
  if (!fits_with(known) || numbering.sets.empty()) return fits_with(known);
  // Counting the distinct ids costs a pass, so that is spared where all of them may be distinct.
  if (fits_with((sides * edges.size()) + known, edges.names->bound())) return true;
  std::vector<Array> ids;
  for (const std::vector<int>& set : numbering.sets) {
    ids.push_back(on_device(executor, edges.known(set[0]).value_or(KnownIds{}).ids));
    for (const EdgeTable& batch : edges.batches) {
      for (const int side : set) ids.push_back(batch.side(side));
    }
  }
  return fits_with(static_cast<std::int64_t>(2 * estimate_distinct(executor, ids)),
                   edges.names->measure());
}

StreamedBuild build_in_ranges(const Workspace& workspace, const Plan& plan, RawEdges edges,
                              const ProgressCallback& progress) {
  const Executor& executor = workspace.executor();
  spill_all(workspace, edges);
  RangedNumbering numbering = number_spilled(workspace, edges, plan);
  Relation head = describe_graph(plan, edges);
  head.offsets = {workspace.host(), head.num_rows() + 1, offset_type_for(executor, plan, edges)};
  const std::int64_t capacity =
      range_capacity(workspace.budget(), entry_bytes_in_range(executor, plan, edges));
  const Ids way = numbering.plan.way();
  StreamedBuild built = stream_ranges(
      RangeStore(workspace), plan, std::move(edges), capacity, head,
      [&executor, numbering = std::move(numbering)](EdgeTable& chunk) {
        numbering.translate(executor, chunk);
      },
      progress);
  built.counts.ids = way;
  return built;
}

}  // namespace csrforge
