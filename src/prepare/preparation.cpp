// The order of the steps is the one that users are promised, but two shortcuts give the same graph.
// Dropping other components changes no degree, so that and the reordering move the entries once.
// And weights depend on the first numbers of the vertices, so they are drawn last and never moved.
#include "prepare/preparation.hpp"

#include <algorithm>
#include <utility>

#include "core/trace.hpp"
#include "graph/attributes.hpp"
#include "graph/ordered_rows.hpp"
#include "prepare/components.hpp"
#include "prepare/cores.hpp"
#include "prepare/subgraph.hpp"
#include "primitives/for_each.hpp"
#include "primitives/ids.hpp"

namespace csrforge {
namespace {

class Preparer {
 public:
  Preparer(const Executor& executor, const Plan& plan, CsrTable& table)
      : executor_(executor),
        plan_(plan),
        steps_(plan.preparation),
        table_(table),
        graph_(table.structure),
        first_numbers_(all_vertices(executor, graph_)) {}

  void run() {
    if (steps_.random_weights)
      std::erase_if(table_.columns,
                    [](const TableColumn& column) { return column.name == kWeights; });
    if (steps_.min_degree) keep_core(*steps_.min_degree);
    if (steps_.largest_component || steps_.reorder) keep_component_and_reorder();
    if (steps_.reorder && graph_.order == Order::sorted && !plan_.orders()) sort_rows();
    if (steps_.random_weights) draw_weights(*steps_.random_weights);
    if (plan_.orders()) order_rows();
    fit_widths(executor_, table_, plan_.layout.index_width);
    drop_unused_categories(executor_, table_);
  }

 private:
  void take(const Selection& selection) {
    for (const int side : {0, 1})
      first_numbers_.at(side) = gather(executor_, first_numbers_.at(side), selection.at(side));
    table_ = take_vertices(executor_, std::exchange(table_, {}), selection);
  }

  void keep_core(Shape least) {
    const TraceRange trace("keep the core");
    const Array core =
        find_core(executor_, adjacency_of(executor_, graph_), {least, graph_.num_sources});
    take(by_sides(executor_, graph_, core));
  }

  void keep_component_and_reorder() {
    const TraceRange trace("keep the component and reorder");
    Selection selection =
        steps_.largest_component
            ? by_sides(executor_, graph_,
                       largest_component(executor_, find_components(executor_, graph_)))
            : all_vertices(executor_, graph_);
    if (steps_.reorder) {
      selection[0] = reordered(selection[0], 0);
      selection[1] = has_one_vertex_set(graph_) ? selection[0] : reordered(selection[1], 1);
    }
    take(selection);
  }

  [[nodiscard]] Array reordered(const Array& vertices, int side) const {
    const Array keys = zeros(executor_, vertices.size(), ElementType::int64);
    const auto subtract = [&](Rows end) {
      const Array degrees =
          count_degrees(executor_, graph_, end == Rows::source ? Direction::out : Direction::in);
      for_each(executor_, keys.size(),
               SubtractDegrees{degrees, vertices, keys.as<std::int64_t>().data()});
    };
    if (steps_.reorder == Reorder::random) {
      for_each(executor_, keys.size(), DrawKeys{salt(1 + side), keys});
    } else if (!has_one_vertex_set(graph_)) {
      subtract(side == 0 ? Rows::source : Rows::destination);
    } else {
      subtract(graph_.rows);
      if (!graph_.symmetric) subtract(opposite(graph_.rows));
    }
    return gather(executor_, vertices, ascending_order(executor_, keys));
  }

  void sort_rows() {
    const TraceRange trace("sort the rows");
    // A bare symmetric graph is its own transpose, which takes less sorting.
    const Rows rows = graph_.rows;
    const bool turns = graph_.symmetric && table_.columns.empty();
    table_ = regroup(executor_, table_, turns ? opposite(rows) : rows);
    graph_.rows = rows;
  }

  void draw_weights(WeightRange range) {
    const TraceRange trace("draw weights");
    const Array weights(executor_, graph_.num_edges(), ElementType::int32);
    visit_segments(executor_, rows_of(graph_),
                   DrawWeights{graph_.indices, first_numbers_.at(row_side(graph_)),
                               first_numbers_.at(1 - row_side(graph_)), salt(0), range,
                               weights.as<std::int32_t>().data(), weights.size()});
    table_.columns.insert(table_.columns.begin(), {kWeights, weights});
  }

  void order_rows() {
    const TraceRange trace("order the rows");
    EdgeTable edges = edges_of(executor_, table_);
    table_.columns.clear();
    table_ = as_regrouped(
        assemble_ordered(executor_, std::move(edges), {graph_.num_sources, graph_.num_destinations},
                         plan_.layout, plan_.order_by),
        graph_);
    if (plan_.drops_edge_ids) table_.columns.pop_back();
  }

  /// Each use of the seed gets numbers that are independent of the others'.
  [[nodiscard]] std::uint64_t salt(int use) const { return mix_bits(mix_bits(~steps_.seed) + use); }

  const Executor& executor_;
  const Plan& plan_;
  const Preparation& steps_;
  CsrTable& table_;
  Graph& graph_;
  Selection first_numbers_;
};

}  // namespace

void prepare_graph(const Executor& executor, const Plan& plan, Build& build) {
  if (!plan.preparation.has_steps()) return;
  const Graph& graph = build.rows.structure;
  const std::int64_t vertices = vertex_count(graph);
  const std::int64_t entries = graph.num_edges();
  Preparer(executor, plan, build.rows).run();
  build.counts.vertices_removed = vertices - vertex_count(graph);
  build.counts.edges_removed = entries - graph.num_edges();
  executor.synchronize();
}

std::int64_t bytes_to_prepare(const Plan& plan, const Load& load) {
  const Preparation& steps = plan.preparation;
  if (!steps.has_steps()) return 0;
  Load work = load;
  work.entry_bytes += steps.random_weights ? 4 : 0;
  // Copying the entries takes less than this, and so does sorting them beside the old ones.
  std::int64_t bytes = work.entries * 2 * work.entry_bytes;
  if (steps.reorder || plan.orders()) bytes = bytes_needed({.order_by = plan.order_by}, work);
  const bool is_adjacency = plan.symmetric && plan.unique && plan.layout.order == Order::sorted;
  if (steps.min_degree && !is_adjacency) bytes = std::max(bytes, bytes_for_adjacency(load));
  return bytes + (kPreparingBytes * load.rows);
}

}  // namespace csrforge
