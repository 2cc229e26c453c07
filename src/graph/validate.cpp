// The checks of a graph, from the cheapest to the most thorough.
#include "graph/validate.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/messages.hpp"
#include "core/transfer.hpp"
#include "csrforge/functors.hpp"
#include "graph/attributes.hpp"
#include "graph/order_keys.hpp"
#include "graph/steps.hpp"
#include "primitives/ids.hpp"
#include "primitives/reduce.hpp"

namespace csrforge {
namespace {

bool has_right_type(const TableColumn& column) {
  return (column.key == kEdgeIds ? is_integer : is_weight_type)(column.values.type());
}

bool labels_fit(const VertexSet& set) {
  const std::optional<Labels>& labels = set.labels;
  if (!labels) return true;
  const ElementType type = labels->values.type();
  return labels->size() == set.count &&
         (labels->name_offsets
              ? type == ElementType::uint8 && labels->name_offsets->type() == ElementType::int64
              : type == ElementType::int64 || type == ElementType::uint64);
}

std::int64_t first_bad_offset(const Executor& executor, const Array& offsets, std::int64_t total) {
  return reduce_items(executor, offsets.size(),
                      FirstWhere<IsBadOffset>{{offsets, offsets.size() - 1, total}});
}

/// Returns the values that the rows claim to ascend by, if the graph has them.
std::optional<Array> ordering_values(const Relation& graph) {
  return column_values(graph.columns, column_for(graph.order_by));
}

std::optional<std::string> fault_in_columns(const ColumnList& columns, std::int64_t count,
                                            Owner owner) {
  std::vector<std::string> names;
  for (const TableColumn& column : columns) {
    if (column.key.role != Role::attribute) continue;
    if (auto fault = fault_in_arrays(column, count, owner)) return fault;
    if (column.categories && column.values.type() != ElementType::int32)
      return "the codes of a category are not int32";
    names.push_back(column.key.name);
  }
  return fault_in_names(names, owner);
}

std::optional<std::string> fault_in_offsets(const Executor& executor,
                                            const std::optional<Labels>& labels) {
  if (labels && labels->name_offsets &&
      first_bad_offset(executor, *labels->name_offsets, labels->values.size()) != kNowhere)
    return "the labels' offsets do not rise from 0 to the end of their bytes";
  return std::nullopt;
}

std::optional<std::string> fault_in_categories(const Executor& executor,
                                               const ColumnList& columns) {
  for (const auto& [key, codes, meaning, categories, zone] : columns) {
    if (categories && stray_code(executor, codes, *categories))
      return fmt::format("the attribute {} has a code with no category", excerpt(key.name));
    if (auto fault = fault_in_offsets(executor, categories)) return fault;
  }
  return std::nullopt;
}

std::optional<std::string> fault_in_attributes(const Relation& graph) {
  if (auto fault = fault_in_columns(graph.columns, graph.num_edges(), Owner::edges)) return fault;
  const std::optional<Array> values = ordering_values(graph);
  if (graph.order == Order::attribute ? !values || !is_real(values->type())
                                      : !graph.order_by.empty())
    return "its rows cannot be ordered by " + excerpt(graph.order_by);
  return std::nullopt;
}

std::int64_t first_disordered_row(const Executor& executor, const Relation& graph) {
  if (graph.order == Order::attribute) {
    const TableColumn& column = *find_key(graph.columns, column_for(graph.order_by));
    return reduce_items(executor, graph.num_rows(),
                        FirstWhere<FallsInsideRow>{
                            {graph.offsets, column.values,
                             column.lacks_lowest() ? lowest_of(column.values.type()) : INT64_MAX}});
  }
  if (graph.order != Order::sorted || graph.num_edges() == 0) return kNowhere;
  // Counting is shared out evenly, where the search gives a whole row to one thread.
  if (const CountFalls falls{graph.indices, graph.unique};
      reduce_items(executor, graph.num_edges() - 1, falls) ==
      reduce_items(executor, graph.num_rows(), CountFallsBetweenRows{falls, graph.offsets}))
    return kNowhere;
  return reduce_items(executor, graph.num_rows(),
                      FirstWhere<IsDisordered>{{graph.offsets, graph.indices, graph.unique}});
}

}  // namespace

bool is_symmetric(const Executor& executor, const Relation& graph) {
  Asymmetry asymmetry{graph.offsets, graph.indices, nullptr, 0};
  if (const std::optional<Array> weights = graph.weights()) {
    asymmetry.weights = static_cast<const std::uint8_t*>(weights->data());
    asymmetry.weight_bytes = static_cast<std::int64_t>(size_of(weights->type()));
  }
  return graph.has_one_vertex_set() && reduce_items(executor, graph.num_rows(), asymmetry) == 0;
}

std::optional<std::string> layout_fault(const VertexSet& set) {
  if (set.count < 0) return "a vertex count is negative";
  if (!labels_fit(set)) return "its labels are not one a vertex";
  return fault_in_columns(set.columns, set.count, Owner::vertices);
}

std::optional<std::string> range_fault(const Executor& executor, const VertexSet& set) {
  if (auto fault = fault_in_offsets(executor, set.labels)) return fault;
  return fault_in_categories(executor, set.columns);
}

std::optional<std::string> layout_fault(const Relation& graph) {
  for (int side = 0; side < graph.num_sets(); ++side) {
    if (auto fault = layout_fault(*graph.ends.at(side))) return fault;
  }
  if (graph.offsets.size() - 1 != graph.num_rows()) {
    return fmt::format("there are {} offsets for {} rows", graph.offsets.size(), graph.num_rows());
  }
  if (auto fault = fault_in_attributes(graph)) return fault;
  if (std::ranges::any_of(graph.columns, [&](const TableColumn& column) {
        return column.values.size() != graph.num_edges();
      }))
    return "its weights or edge ids are not one an edge";
  if (!is_integer(graph.offsets.type()) || !is_integer(graph.indices.type()) ||
      !std::ranges::all_of(graph.columns, has_right_type)) {
    return "an array has a wrong type";
  }
  const auto& [sources, destinations] = graph.ends;
  if (!graph.bipartite && sources->labels.has_value() != destinations->labels.has_value())
    return "its labels are not one a vertex";
  if (graph.symmetric && !graph.has_one_vertex_set()) return "it is symmetric but not square";
  bool is_scattered = false;
  map_arrays(graph, [&](const Array& array) {
    is_scattered |= array.device() != graph.device();
    return array;
  });
  if (is_scattered) return "its arrays are on different devices";
  return std::nullopt;
}

void detail::require_rows(const Executor& executor, const Graph& graph) {
  if (const auto fault = layout_fault(to_relation(graph)))
    throw UsageError("the graph is unsound: " + *fault);
  require_array(executor, graph.offsets, graph.offsets.size(), graph.offsets.type(), "the graph");
}

std::optional<std::string> range_fault(const Executor& executor, const Relation& graph) {
  if (auto fault = layout_fault(graph)) return fault;
  const std::int64_t row = first_bad_offset(executor, graph.offsets, graph.num_edges());
  if (row != kNowhere)
    return fmt::format("the offsets do not rise from 0 to {} at row {}", graph.num_edges(), row);
  if (const auto out_of_range = first_out_of_range(executor, graph.indices, graph.num_columns())) {
    return fmt::format("entry {} is vertex {} of {}", out_of_range->position, out_of_range->id,
                       graph.num_columns());
  }
  if (const auto ids = column_values(graph.columns, kEdgeIds);
      ids && id_range(executor, *ids).min < 0)
    return "an edge id is negative";
  for (int side = 0; side < graph.num_sets(); ++side) {
    if (auto fault = range_fault(executor, *graph.ends.at(side))) return fault;
  }
  return fault_in_categories(executor, graph.columns);
}

std::optional<std::string> structure_fault(const Executor& executor, const Relation& graph) {
  if (auto fault = range_fault(executor, graph)) return fault;
  const std::int64_t row = first_disordered_row(executor, graph);
  if (row == kNowhere) return std::nullopt;
  if (graph.order == Order::attribute)
    return fmt::format("row {} does not ascend by {}", row, excerpt(graph.order_by));
  return fmt::format("row {} is not sorted{}", row, graph.unique ? " and free of repeats" : "");
}

Relation checked_on_device(const Executor& executor, const Graph& graph) {
  Relation local = on_device(executor, to_relation(graph));
  if (const auto fault = range_fault(executor, local))
    throw DataError("the graph is unsound: " + *fault);
  return local;
}

Graph recheck(const Executor& executor, const Graph& given) {
  Relation graph = checked_on_device(executor, given);
  if (first_disordered_row(executor, graph) != kNowhere) {
    graph.order = Order::input;
    graph.order_by.clear();
    graph.unique = false;
  }
  graph.symmetric = graph.symmetric && is_symmetric(executor, graph);
  return to_graph(graph);
}

}  // namespace csrforge
