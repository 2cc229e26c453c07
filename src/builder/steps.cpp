// The one way from edges to a graph. Builds in memory, in ranges and on Dask all run this table.
#include "builder/steps.hpp"

#include <algorithm>
#include <utility>

#include "builder/filter.hpp"
#include "builder/merge.hpp"
#include "core/trace.hpp"
#include "graph/attributes.hpp"
#include "graph/coo.hpp"
#include "graph/ordered_rows.hpp"
#include "memory/budget.hpp"
#include "primitives/ids.hpp"

namespace csrforge {
namespace {

// A row has an offset of up to this many bytes.
constexpr std::int64_t kOffsetBytes = 8;

/// A step's memory, in bytes.
struct Need {
  /// The step's input, its output and its working memory.
  std::int64_t peak = 0;
  /// What may stay allocated while the later steps run.
  std::int64_t kept = 0;
};

EdgeTable& whole_table(const Executor& executor, Build& build) {
  std::vector<EdgeTable>& batches = build.edges.batches;
  batches = {concatenate(executor, std::exchange(batches, {}))};
  return batches.front();
}

void number(const Executor& executor, const Plan& plan, Build& build) {
  build.counts.ids = number_vertices(executor, build.edges, plan.numbering);
}

Need need_to_number(const Load& load) { return {.kept = load.distinct_ids * kRenumberingBytes}; }

void list_edge_ids(const Executor& executor, const Plan& /*plan*/, Build& build) {
  EdgeTable& edges = whole_table(executor, build);
  edges.columns.push_back({kEdgeIds, sequence(executor, edges.size(), build.first_edge)});
}

void filter(const Executor& executor, const Plan& plan, Build& build) {
  const std::int64_t before = whole_table(executor, build).size();
  filter_edges(executor, build.edges, plan.tests);
  build.counts.edges_filtered += before - build.edges.size();
}

void mirror_and_drop_loops(const Executor& executor, const Plan& plan, Build& build) {
  EdgeTable& edges = whole_table(executor, build);
  Mirrored mirrored = mirror(executor, edges, plan.mirroring, build.edges.declared);
  build.counts.self_loops_dropped += mirrored.loops_dropped;
  edges = std::move(mirrored.edges);
}

/// These steps hold the entries before and after, and a place for each.
Need need_to_copy(const Load& load) {
  return {load.entries * ((2 * load.entry_bytes) + kOffsetBytes)};
}

void build_rows(const Executor& executor, const Plan& plan, Build& build) {
  // Merging may bring the counts back within a forced width.
  const RowLayout layout = plan.merges() ? plan.layout.provisional() : plan.layout;
  build.rows = assemble(executor, std::exchange(build.edges.batches, {}),
                        build.edges.declared.vertices.value_or(Shape{}), layout);
  if (!layout.adds_edge_ids && !plan.merges())
    fit_edge_ids(executor, build.rows.columns, layout.index_width);
}

Need need_to_sort(const Load& load) {
  // Beside the entries before and after there are their keys, and a CPU thread sorts up to 2^19 of
  // those in a buffer of its own.
  const std::int64_t buffers = 16 * std::min(load.entries, std::int64_t{load.threads} << 19);
  return {(load.entries * ((2 * load.entry_bytes) + 10)) + buffers +
          (2 * kOffsetBytes * load.rows)};
}

void merge_repeats(const Executor& executor, const Plan& plan, Build& build) {
  const std::int64_t entries = build.rows.structure.num_edges();
  build.rows = merge_duplicates(executor, build.rows, plan.duplicates, plan.layout.index_width,
                                build.first_row);
  build.counts.duplicates_merged += entries - build.rows.structure.num_edges();
}

Need need_to_merge(const Load& load) {
  return {need_to_copy(load).peak + (2 * kOffsetBytes * load.rows)};
}

void order_rows(const Executor& executor, const Plan& plan, Build& build) {
  EdgeTable edges = plan.merges() ? edges_of(executor, std::exchange(build.rows, {}))
                                  : concatenate(executor, std::exchange(build.edges.batches, {}));
  build.rows =
      assemble_ordered(executor, std::move(edges), build.edges.declared.vertices.value_or(Shape{}),
                       plan.layout, plan.order_by);
  if (plan.drops_edge_ids) build.rows.columns.pop_back();
  fit_edge_ids(executor, build.rows.columns, plan.layout.index_width);
}

/// The sort has a key of up to 8 bytes beside each entry, and its row may be widened to match.
Need need_to_order(const Load& load) {
  Load keyed = load;
  keyed.entry_bytes += 12;
  return need_to_sort(keyed);
}

struct Step {
  const char* name;
  Reach reach;
  bool (*is_planned)(const Plan&);
  void (*run)(const Executor&, const Plan&, Build&);
  Need (*need)(const Load&);
};

bool always(const Plan& /*plan*/) { return true; }
bool lists_ids(const Plan& plan) { return plan.lists_edge_ids; }
bool mirrors(const Plan& plan) { return plan.mirroring.changes_edges(); }
bool filters(const Plan& plan) { return !plan.tests.empty(); }
bool sorts(const Plan& plan) { return plan.merges() || !plan.orders(); }
bool merges(const Plan& plan) { return plan.merges(); }
bool orders(const Plan& plan) { return plan.orders(); }

// clang-format off
constexpr Step kSteps[] = {
  {"number the vertices",   Reach::graph, always,    number,                need_to_number},
  {"list the edge ids",     Reach::edge,  lists_ids, list_edge_ids,         need_to_copy},
  {"filter",                Reach::edge,  filters,   filter,                need_to_copy},
  {"mirror and drop loops", Reach::edge,  mirrors,   mirror_and_drop_loops, need_to_copy},
  {"build rows",            Reach::row,   sorts,     build_rows,            need_to_sort},
  {"merge repeats",         Reach::row,   merges,    merge_repeats,         need_to_merge},
  {"order the rows",        Reach::row,   orders,    order_rows,            need_to_order},
};
// clang-format on

}  // namespace

void run_plan(const Executor& executor, const Plan& plan, Build& build, std::optional<Reach> only) {
  for (const Step& step : kSteps) {
    if (!step.is_planned(plan) || only.value_or(step.reach) != step.reach) continue;
    const TraceRange trace(step.name);
    step.run(executor, plan, build);
  }
}

Build build_whole(const Executor& executor, const Plan& plan, RawEdges edges) {
  Build build{std::move(edges)};
  run_plan(executor, plan, build);
  describe_graph(build.rows.structure, plan, std::exchange(build.edges, {}));
  drop_unused_categories(executor, build.rows);
  return build;
}

std::int64_t bytes_needed(const Plan& plan, const Load& load) {
  Need total;
  for (const Step& step : kSteps) {
    if (!step.is_planned(plan)) continue;
    const Need need = step.need(load);
    total.kept += need.kept;
    total.peak = std::max(total.peak, total.kept + need.peak);
  }
  return total.peak;
}

void add_counts(ReadSummary& summary, const Plan& plan, const BuildCounts& counts) {
  summary.ids = counts.ids;
  summary.self_loops_dropped = counts.self_loops_dropped;
  summary.duplicates_merged = counts.duplicates_merged;
  summary.edges_filtered = counts.edges_filtered;
  summary.vertices_removed = counts.vertices_removed;
  summary.edges_removed = counts.edges_removed;
  if (counts.edges_filtered > 0 && counts.edges_filtered == summary.edges_read)
    summary.warnings.emplace_back("no edge passes the tests of `.where`");
  if (counts.ids == Ids::compact && !plan.expects_renumbering) {
    summary.warnings.emplace_back(
        "the ids are sparse or negative, so the vertices were renumbered and the ids stored as "
        "labels; pass `.ids = Ids::compact` to confirm, or `.ids = Ids::keep`");
  }
}

}  // namespace csrforge
