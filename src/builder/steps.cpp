// The one way from edges to a graph. Builds in memory, in ranges and on Dask all run this table.
#include "builder/steps.hpp"

#include <algorithm>
#include <utility>

#include "builder/filter.hpp"
#include "core/trace.hpp"
#include "graph/assemble.hpp"
#include "graph/coo.hpp"
#include "graph/merge.hpp"
#include "memory/budget.hpp"
#include "prepare/adjacency.hpp"
#include "prepare/preparation.hpp"
#include "primitives/ids.hpp"

namespace csrforge {
namespace {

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

void list_edge_ids(const Executor& executor, const Plan& /*plan*/, Build& build) {
  EdgeTable& edges = whole_table(executor, build);
  edges.columns.push_back({kEdgeIds, sequence(executor, edges.size(), build.first_edge)});
}

void filter(const Executor& executor, const Plan& plan, Build& build) {
  whole_table(executor, build);
  filter_edges(executor, build.edges, plan.filter, build.first_edge, build.counts);
}

void mirror_and_drop_loops(const Executor& executor, const Plan& plan, Build& build) {
  EdgeTable& edges = whole_table(executor, build);
  Mirrored mirrored = mirror(executor, edges, plan.mirroring, build.edges.declared.columns);
  build.counts.self_loops_dropped += mirrored.loops_dropped;
  edges = std::move(mirrored.edges);
}

void build_rows(const Executor& executor, const Plan& plan, Build& build) {
  // Merging may bring the counts back within a forced width.
  const RowLayout layout = plan.drops_entries() ? plan.layout.provisional() : plan.layout;
  build.rows = assemble(executor, std::exchange(build.edges.batches, {}),
                        build.edges.declared.vertices.value_or(Shape{}), layout);
  if (!layout.adds_edge_ids && !plan.drops_entries())
    fit_edge_ids(executor, build.rows.columns, layout.index_width);
}

void drop_listed(const Executor& executor, const Plan& plan, Build& build) {
  const std::int64_t entries = build.rows.num_edges();
  const RowLayout layout =
      plan.merges() || plan.merges_equal ? plan.layout.provisional() : plan.layout;
  build.rows = drop_listed_reverses(executor, std::exchange(build.rows, {}), layout.index_width);
  build.counts.duplicates_merged += entries - build.rows.num_edges();
}

void merge_repeats(const Executor& executor, const Plan& plan, Build& build) {
  const std::int64_t entries = build.rows.num_edges();
  build.rows = merge_duplicates(executor, build.rows, plan.duplicates, plan.layout.index_width,
                                build.first_row);
  build.counts.duplicates_merged += entries - build.rows.num_edges();
}

void merge_equal(const Executor& executor, const Plan& plan, Build& build) {
  const std::int64_t entries = build.rows.num_edges();
  build.rows = merge_equal_entries(executor, build.rows, plan.layout.index_width);
  build.counts.duplicates_merged += entries - build.rows.num_edges();
}

void order_rows(const Executor& executor, const Plan& plan, Build& build) {
  const bool is_unique = build.rows.unique;
  EdgeTable edges = plan.drops_entries()
                        ? edges_of(executor, std::exchange(build.rows, {}))
                        : concatenate(executor, std::exchange(build.edges.batches, {}));
  for (TableColumn& column : edges.columns) {
    if (const ColumnType* const type = find_key(build.edges.declared.columns, column.key))
      column.meaning = type->meaning;
  }
  build.rows =
      assemble_ordered(executor, std::move(edges), build.edges.declared.vertices.value_or(Shape{}),
                       plan.layout, plan.order_by);
  build.rows.unique = is_unique;
  if (plan.drops_edge_ids) build.rows.columns.pop_back();
  fit_edge_ids(executor, build.rows.columns, plan.layout.index_width);
}

void start_preparing(const Executor& executor, const Plan& plan, Build& build) {
  build.first_numbers = all_vertices(executor, build.rows);
  build.counts.vertices_removed = vertex_count(build.rows);
  build.counts.edges_removed = build.rows.num_edges();
  // Random weights depend only on the first numbers, so they are drawn last and never moved.
  if (plan.preparation.random_weights)
    std::erase_if(build.rows.columns,
                  [](const TableColumn& column) { return column.key == kWeights; });
}

void take(const Executor& executor, const Selection& selection, Build& build) {
  for (const int side : {0, 1})
    build.first_numbers.at(side) =
        gather(executor, build.first_numbers.at(side), selection.at(side));
  build.rows = take_vertices(executor, std::exchange(build.rows, {}), selection);
}

void keep_core(const Executor& executor, const Plan& plan, Build& build) {
  take(executor, select_core(executor, build.rows, plan.preparation.min_degree.value_or(Shape{})),
       build);
}

/// Dropping other components changes no degree, so one move of the entries serves both.
void select_vertices(const Executor& executor, const Plan& plan, Build& build) {
  const Preparation& steps = plan.preparation;
  Selection selection =
      (steps.largest_component ? select_largest_component : all_vertices)(executor, build.rows);
  if (steps.reorder)
    selection = reordered(executor, build.rows, selection, *steps.reorder, steps.seed);
  if (steps.listed_order)
    selection.fill(in_listed_order(executor, *build.rows.ends[0], selection[0], *steps.listed_order,
                                   steps.min_degree || steps.largest_component));
  take(executor, selection, build);
}

void sort_again(const Executor& executor, const Plan& /*plan*/, Build& build) {
  // A bare symmetric graph is its own transpose, which takes less sorting.
  const Rows rows = build.rows.rows;
  const bool turns = build.rows.symmetric && build.rows.columns.empty();
  build.rows = regroup(executor, build.rows, turns ? opposite(rows) : rows);
  build.rows.rows = rows;
}

void add_weights(const Executor& executor, const Plan& plan, Build& build) {
  const Preparation& steps = plan.preparation;
  const Array weights = draw_weights(executor, build.rows, build.first_numbers,
                                     steps.random_weights.value_or(WeightRange{}), steps.seed);
  build.rows.columns.insert(build.rows.columns.begin(), {kWeights, weights});
}

void order_prepared(const Executor& executor, const Plan& plan, Build& build) {
  Relation& graph = build.rows;
  EdgeTable edges = edges_of(executor, graph);
  graph.columns.clear();
  graph = as_regrouped(assemble_ordered(executor, std::move(edges), graph.shape(), plan.layout,
                                        plan.preparation.order_by),
                       graph);
  if (plan.drops_edge_ids) graph.columns.pop_back();
}

void finish_preparing(const Executor& executor, const Plan& plan, Build& build) {
  fit_widths(executor, build.rows, plan.preparation.index_width);
  build.counts.vertices_removed -= vertex_count(build.rows);
  build.counts.edges_removed -= build.rows.num_edges();
  executor.synchronize();
}

Need nothing(const Plan& /*plan*/, const Load& /*load*/) { return {}; }
Need to_copy(const Plan& /*plan*/, const Load& load) { return {bytes_to_copy(load)}; }

Need to_number(const Plan& /*plan*/, const Load& load) {
  return {.kept = load.distinct_ids * kRenumberingBytes};
}

Need to_merge(const Plan& /*plan*/, const Load& load) {
  return {bytes_to_copy(load) + (2 * kWidestOffset * load.rows)};
}

Need to_sort(const Plan& /*plan*/, const Load& load) { return {bytes_to_sort(load)}; }

/// The sort has a key of up to 8 bytes beside each entry, and its row may be widened to match.
Need to_order(const Plan& /*plan*/, const Load& load) {
  Load keyed = load;
  keyed.entry_bytes += 12;
  return {bytes_to_sort(keyed)};
}

/// Repeats whose values differ are sorted by a hash, beside the entries and a few flags.
Need to_compare(const Plan& /*plan*/, const Load& load) {
  const Load hashes{load.entries, 20, load.entries, 0, load.threads};
  return {(load.entries * (load.entry_bytes + 8)) + bytes_to_sort(hashes)};
}

Need to_prepare(const Plan& /*plan*/, const Load& load) {
  return {load.entries * 2 * load.entry_bytes, kPreparingBytes * load.rows};
}

Need to_peel(const Plan& plan, const Load& load) {
  const bool is_adjacency = plan.symmetric && plan.unique && plan.layout.order == Order::sorted;
  return {is_adjacency ? 0 : bytes_for_adjacency(load)};
}

Need to_select(const Plan& plan, const Load& load) {
  return plan.preparation.reorder == Reorder::rcm ? to_peel(plan, load) : Need{};
}

struct Step {
  const char* name;
  Reach reach;
  bool (*is_planned)(const Plan&);
  void (*run)(const Executor&, const Plan&, Build&);
  Need (*need)(const Plan&, const Load&);
};

bool always(const Plan& /*plan*/) { return true; }
bool lists_ids(const Plan& plan) { return plan.lists_edge_ids; }
bool mirrors(const Plan& plan) { return plan.mirroring.changes_edges(); }
bool filters(const Plan& plan) { return plan.filter.has_work(); }
bool sorts(const Plan& plan) { return plan.drops_entries() || !plan.orders(); }
bool pairs(const Plan& plan) { return plan.mirroring.marks_reverses; }
bool merges(const Plan& plan) { return plan.merges(); }
bool compares(const Plan& plan) { return plan.merges_equal; }
bool orders(const Plan& plan) { return plan.orders(); }
bool prepares(const Plan& plan) { return plan.preparation.has_steps(); }
bool peels(const Plan& plan) { return plan.preparation.min_degree.has_value(); }
bool selects(const Plan& plan) {
  return plan.preparation.largest_component || plan.preparation.reorders();
}
bool draws(const Plan& plan) { return plan.preparation.random_weights.has_value(); }
bool orders_last(const Plan& plan) { return prepares(plan) && !plan.preparation.order_by.empty(); }
bool resorts(const Plan& plan) {
  return plan.preparation.reorders() && plan.layout.order == Order::sorted &&
         !plan.restores_order && !orders_last(plan);
}

// clang-format off
constexpr Step kSteps[] = {
  {"number the vertices",    Reach::ids,   always,      number,                to_number},
  {"list the edge ids",      Reach::edge,  lists_ids,   list_edge_ids,         to_copy},
  {"filter",                 Reach::edge,  filters,     filter,                to_copy},
  {"mirror and drop loops",  Reach::edge,  mirrors,     mirror_and_drop_loops, to_copy},
  {"build rows",             Reach::row,   sorts,       build_rows,            to_sort},
  {"drop listed reverses",   Reach::row,   pairs,       drop_listed,           to_compare},
  {"merge repeats",          Reach::row,   merges,      merge_repeats,         to_merge},
  {"merge equal entries",    Reach::row,   compares,    merge_equal,           to_compare},
  {"order the rows",         Reach::row,   orders,      order_rows,            to_order},
  {"start preparing",        Reach::graph, prepares,    start_preparing,       to_prepare},
  {"keep the core",          Reach::graph, peels,       keep_core,             to_peel},
  {"select and reorder",     Reach::graph, selects,     select_vertices,       to_select},
  {"sort the rows",          Reach::graph, resorts,     sort_again,            to_sort},
  {"draw weights",           Reach::graph, draws,       add_weights,           nothing},
  {"order the rows",         Reach::graph, orders_last, order_prepared,        to_order},
  {"finish preparing",       Reach::graph, prepares,    finish_preparing,      nothing},
};
// clang-format on

}  // namespace

void run_plan(const Executor& executor, const Plan& plan, Build& build, Reach reach) {
  for (const Step& step : kSteps) {
    if (step.reach != reach || !step.is_planned(plan)) continue;
    const TraceRange trace(step.name);
    step.run(executor, plan, build);
  }
}

Build build_whole(const Executor& executor, const Plan& plan, RawEdges edges) {
  Build build{std::move(edges)};
  if (const std::optional<Relation> built = std::exchange(build.edges.built, {})) {
    build.rows = *built;
    run_plan(executor, plan, build, Reach::graph);
    return build;
  }
  for (const Reach reach : {Reach::ids, Reach::edge, Reach::row})
    run_plan(executor, plan, build, reach);
  Relation described = describe_graph(plan, build.edges);
  described.unique |= build.rows.unique;
  build.edges = {};
  build.rows = as_regrouped(std::move(build.rows), described);
  build.rows.order = described.order;
  run_plan(executor, plan, build, Reach::graph);
  return build;
}

bool keeps_rows(const Plan& plan, const Relation& graph) {
  const auto changes_edges = [&](const Step& step) {
    return (step.reach == Reach::edge || step.reach == Reach::row) && step.run != build_rows &&
           step.is_planned(plan);
  };
  return prepares(plan) && std::ranges::none_of(kSteps, changes_edges) && !plan.adds_edge_ids() &&
         !plan.numbering.bipartite && plan.layout.rows == graph.rows &&
         plan.layout.order == Order::sorted && graph.order == Order::sorted;
}

std::int64_t bytes_needed(const Plan& plan, const Load& load, Reach first, Reach last) {
  Need total;
  for (const Step& step : kSteps) {
    if (step.reach < first || step.reach > last || !step.is_planned(plan)) continue;
    Load own = load;
    if (step.reach == Reach::graph && draws(plan)) own.entry_bytes += sizeof(std::int32_t);
    const Need need = step.need(plan, own);
    total.kept += need.kept;
    total.peak = std::max(total.peak, total.kept + need.peak);
  }
  return total.peak;
}

void add_counts(ReadSummary& summary, const BuildCounts& counts, const GraphProperties& graph) {
  if (!summary.reading.empty()) {
    const bool has_two_sets = graph.bipartite || graph.num_sources != graph.num_destinations;
    summary.reading += graph.symmetric ? ", undirected" : ", directed";
    summary.reading += has_two_sets ? ", two sets of vertices" : ", one set of vertices";
  }
  summary.ids = counts.ids;
  summary.self_loops_dropped = counts.self_loops_dropped;
  summary.duplicates_merged = counts.duplicates_merged;
  summary.edges_filtered = counts.edges_filtered;
  summary.edges_skipped += counts.edges_skipped;
  summary.vertices_removed = counts.vertices_removed;
  summary.edges_removed = counts.edges_removed;
  if (counts.edges_filtered > 0 && counts.edges_filtered == summary.edges_read)
    summary.warnings.emplace_back("no edge passes the tests of `.where`");
}

}  // namespace csrforge
