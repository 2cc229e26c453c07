#include "build/structure.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "build/functors.hpp"
#include "core/transfer.hpp"
#include "primitives/for_each.hpp"
#include "primitives/ids.hpp"
#include "primitives/reduce.hpp"

namespace csrforge {
namespace {

/// Whether a row falls anywhere, or stands still where entries are to be distinct.
template <class Index>
struct IsDisordered {
  IntegerReader offsets;
  const Index* indices;
  bool unique;

  bool operator()(std::int64_t row) const {
    const Index* const end = indices + offsets[row + 1];
    return std::adjacent_find(indices + offsets[row], end,
                              [&](Index a, Index b) { return unique ? a >= b : a > b; }) != end;
  }
};

}  // namespace

std::string_view name_of(Rows rows) { return rows == Rows::source ? "source" : "destination"; }
std::string_view name_of(Order order) { return order == Order::input ? "input" : "sorted"; }

Graph on_device(const Executor& executor, const Graph& graph) {
  if (graph.device() == executor.device()) return graph;
  Graph moved = graph;
  moved.offsets = copy_to_device(executor, graph.offsets);
  moved.indices = copy_to_device(executor, graph.indices);
  if (graph.edge_ids) moved.edge_ids = copy_to_device(executor, *graph.edge_ids);
  return moved;
}

std::optional<std::string> layout_fault(const Graph& graph) {
  if (std::min(graph.num_sources, graph.num_destinations) < 0) return "a vertex count is negative";
  if (graph.offsets.size() - 1 != graph.num_rows()) {
    return fmt::format("there are {} offsets for {} rows", graph.offsets.size(), graph.num_rows());
  }
  const Array& edge_ids = graph.edge_ids ? *graph.edge_ids : graph.indices;
  if (edge_ids.size() != graph.num_edges()) {
    return fmt::format("there are {} edge ids for {} edges", edge_ids.size(), graph.num_edges());
  }
  for (const Array* array : {&graph.offsets, &graph.indices, &edge_ids}) {
    if (!is_integer(array->type())) return "an array of ids or offsets holds no integers";
    if (array->device() != graph.device()) return "its arrays are on different devices";
  }
  return std::nullopt;
}

std::optional<std::string> range_fault(const Executor& executor, const Graph& graph) {
  if (auto fault = layout_fault(graph)) return fault;
  const std::int64_t row =
      reduce_items(executor, graph.offsets.size(),
                   FirstWhere<IsBadOffset>{{graph.offsets, graph.num_rows(), graph.num_edges()}});
  if (row != kNowhere)
    return fmt::format("the offsets do not rise from 0 to {} at row {}", graph.num_edges(), row);
  if (const auto stray = first_stray(executor, graph.indices, graph.num_columns())) {
    return fmt::format("entry {} is vertex {} of {}", stray->position, stray->id,
                       graph.num_columns());
  }
  if (graph.edge_ids && id_range(executor, *graph.edge_ids).min < 0)
    return "an edge id is negative";
  return std::nullopt;
}

std::optional<std::string> structure_fault(const Executor& executor, const Graph& graph) {
  if (auto fault = range_fault(executor, graph)) return fault;
  if (graph.order != Order::sorted) return std::nullopt;
  const std::int64_t row = with_integers(graph.indices, [&]<class Index>(const Index* indices) {
    return reduce_items(Cpu{executor}, graph.num_rows(),
                        FirstWhere<IsDisordered<Index>>{{graph.offsets, indices, graph.unique}});
  });
  if (row == kNowhere) return std::nullopt;
  return fmt::format("row {} is not sorted{}", row, graph.unique ? " and free of repeats" : "");
}

Array expand_rows(const Executor& executor, const Graph& graph) {
  Array rows(executor, graph.num_edges(), integer_type_for(graph.num_rows() - 1));
  for_each(executor, ceil_div(graph.num_edges(), ExpandRows::kEntries),
           ExpandRows{graph.offsets, graph.num_rows(), graph.num_edges(), rows});
  return rows;
}

}  // namespace csrforge
