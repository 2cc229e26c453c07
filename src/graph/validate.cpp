// The checks of a graph, from the cheapest to the most thorough.
#include "graph/validate.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/messages.hpp"
#include "core/transfer.hpp"
#include "csrforge/detail/recheck.hpp"
#include "csrforge/functors.hpp"
#include "graph/attributes.hpp"
#include "graph/order_keys.hpp"
#include "graph/steps.hpp"
#include "primitives/ids.hpp"
#include "primitives/reduce.hpp"

namespace csrforge {
namespace {

bool has_right_type(const TableColumn& column) {
  return (column.name == kEdgeIds ? is_integer : is_weight_type)(column.values.type());
}

bool labels_fit(const std::optional<Labels>& labels, std::int64_t vertices) {
  if (!labels) return true;
  const ElementType type = labels->values.type();
  return labels->size() == vertices &&
         (labels->name_offsets
              ? type == ElementType::uint8 && labels->name_offsets->type() == ElementType::int64
              : type == ElementType::int64 || type == ElementType::uint64);
}

std::int64_t first_bad_offset(const Executor& executor, const Array& offsets, std::int64_t total) {
  return reduce_items(executor, offsets.size(),
                      FirstWhere<IsBadOffset>{{offsets, offsets.size() - 1, total}});
}

/// Returns the values that the rows claim to ascend by, if the graph has them.
std::optional<Array> ordering_values(const Graph& graph) {
  return column_named(to_table(graph).columns, column_for(graph.order_by));
}

std::optional<std::string> fault_in_attributes(const Graph& graph) {
  std::vector<std::string> names;
  for (const Attribute& attribute : graph.attributes) {
    if (auto fault = fault_in_arrays(attribute, graph.num_edges())) return fault;
    if (attribute.categories && attribute.values.type() != ElementType::int32)
      return "the codes of a category are not int32";
    names.push_back(attribute.name);
  }
  if (auto fault = fault_in_names(names)) return fault;
  const std::optional<Array> values = ordering_values(graph);
  if (graph.order == Order::attribute ? !values || !is_real(values->type())
                                      : !graph.order_by.empty())
    return "its rows cannot be ordered by " + excerpt(graph.order_by);
  return std::nullopt;
}

std::int64_t first_disordered_row(const Executor& executor, const Graph& graph) {
  if (graph.order == Order::attribute) {
    const Array values = ordering_values(graph).value_or(Array{});
    return reduce_items(executor, graph.num_rows(),
                        FirstWhere<FallsInsideRow>{{graph.offsets, values}});
  }
  if (graph.order != Order::sorted) return kNowhere;
  return reduce_items(executor, graph.num_rows(),
                      FirstWhere<IsDisordered>{{graph.offsets, graph.indices, graph.unique}});
}

bool is_symmetric(const Executor& executor, const Graph& graph) {
  Asymmetry asymmetry{graph.offsets, graph.indices, nullptr, 0};
  if (graph.weights) {
    asymmetry.weights = static_cast<const std::uint8_t*>(graph.weights->data());
    asymmetry.weight_bytes = static_cast<std::int64_t>(size_of(graph.weights->type()));
  }
  return reduce_items(executor, graph.num_rows(), asymmetry) == 0;
}

}  // namespace

std::optional<std::string> layout_fault(const Graph& graph) {
  if (std::min(graph.num_sources, graph.num_destinations) < 0) return "a vertex count is negative";
  if (graph.offsets.size() - 1 != graph.num_rows()) {
    return fmt::format("there are {} offsets for {} rows", graph.offsets.size(), graph.num_rows());
  }
  if (auto fault = fault_in_attributes(graph)) return fault;
  CsrTable table = to_table(graph);
  if (std::ranges::any_of(table.columns, [&](const TableColumn& column) {
        return column.values.size() != graph.num_edges();
      }))
    return "its weights or edge ids are not one an edge";
  if (!is_integer(graph.offsets.type()) || !is_integer(graph.indices.type()) ||
      !std::ranges::all_of(table.columns, has_right_type)) {
    return "an array has a wrong type";
  }
  if (!labels_fit(graph.source_labels, graph.num_sources) ||
      !labels_fit(graph.destination_labels, graph.num_destinations) ||
      (!graph.bipartite &&
       graph.source_labels.has_value() != graph.destination_labels.has_value())) {
    return "its labels are not one a vertex";
  }
  if (graph.symmetric && (graph.bipartite || graph.num_sources != graph.num_destinations))
    return "it is symmetric but not square";
  for (const Array* array : arrays_of(table)) {
    if (array->device() != graph.device()) return "its arrays are on different devices";
  }
  return std::nullopt;
}

void detail::require_rows(const Executor& executor, const Graph& graph) {
  if (const auto fault = layout_fault(graph)) throw UsageError("the graph is unsound: " + *fault);
  require_array(executor, graph.offsets, graph.offsets.size(), graph.offsets.type(), "the graph");
}

std::optional<std::string> range_fault(const Executor& executor, const Graph& graph) {
  if (auto fault = layout_fault(graph)) return fault;
  const std::int64_t row = first_bad_offset(executor, graph.offsets, graph.num_edges());
  if (row != kNowhere)
    return fmt::format("the offsets do not rise from 0 to {} at row {}", graph.num_edges(), row);
  if (const auto out_of_range = first_out_of_range(executor, graph.indices, graph.num_columns())) {
    return fmt::format("entry {} is vertex {} of {}", out_of_range->position, out_of_range->id,
                       graph.num_columns());
  }
  if (graph.edge_ids && id_range(executor, *graph.edge_ids).min < 0)
    return "an edge id is negative";
  std::vector<std::optional<Labels>> all_labels{graph.source_labels, graph.destination_labels};
  for (const auto& [name, codes, is_time, categories] : graph.attributes) {
    if (categories && first_out_of_range(executor, codes, categories->size()))
      return fmt::format("the attribute {} has a code with no category", excerpt(name));
    all_labels.push_back(categories);
  }
  for (const std::optional<Labels>& labels : all_labels) {
    if (labels && labels->name_offsets &&
        first_bad_offset(executor, *labels->name_offsets, labels->values.size()) != kNowhere) {
      return "the labels' offsets do not rise from 0 to the end of their bytes";
    }
  }
  return std::nullopt;
}

std::optional<std::string> structure_fault(const Executor& executor, const Graph& graph) {
  if (auto fault = range_fault(executor, graph)) return fault;
  const std::int64_t row = first_disordered_row(executor, graph);
  if (row == kNowhere) return std::nullopt;
  if (graph.order == Order::attribute)
    return fmt::format("row {} does not ascend by {}", row, excerpt(graph.order_by));
  return fmt::format("row {} is not sorted{}", row, graph.unique ? " and free of repeats" : "");
}

Graph checked_on_device(const Executor& executor, const Graph& graph) {
  Graph local = on_device(executor, graph);
  if (const auto fault = range_fault(executor, local))
    throw DataError("the graph is unsound: " + *fault);
  return local;
}

Graph detail::recheck(const Executor& executor, Graph graph) {
  graph = checked_on_device(executor, graph);
  if (first_disordered_row(executor, graph) != kNowhere) {
    graph.order = Order::input;
    graph.order_by.clear();
    graph.unique = false;
  }
  graph.symmetric = graph.symmetric && is_symmetric(executor, graph);
  return graph;
}

}  // namespace csrforge
