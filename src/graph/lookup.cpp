// Between one vertex and its label.
#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "core/element_types.hpp"
#include "csrforge/view.hpp"
#include "table/columns.hpp"

namespace csrforge {
namespace {

const std::optional<Labels>& labels_on(const Graph& graph, Rows side) {
  const std::optional<Labels>& labels =
      side == Rows::source ? graph.source_labels : graph.destination_labels;
  if (labels && labels->values.device().is_cuda())
    throw UsageError("the labels are on the GPU; look them up in the graph's copy_to_host");
  return labels;
}

std::int64_t count_on(const Graph& graph, Rows side) {
  return side == Rows::source ? graph.num_sources : graph.num_destinations;
}

template <class Integer>
std::optional<Integer> as_integer(const Label& label) {
  const auto fitting = [](const auto* id) {
    return id != nullptr && std::in_range<Integer>(*id) ? std::optional<Integer>(*id)
                                                        : std::nullopt;
  };
  const std::optional<Integer> id = fitting(std::get_if<std::int64_t>(&label));
  return id ? id : fitting(std::get_if<std::uint64_t>(&label));
}

template <class Wanted, class LabelAt>
std::optional<std::int64_t> find_label(std::int64_t count, const std::optional<Wanted>& wanted,
                                       LabelAt label_at) {
  if (!wanted) return std::nullopt;
  const auto vertices = std::views::iota(std::int64_t{0}, count);
  auto found = std::ranges::partition_point(
      vertices, [&](std::int64_t vertex) { return label_at(vertex) < *wanted; });
  if (found == vertices.end() || label_at(*found) != *wanted)
    found = std::ranges::find(vertices, *wanted, label_at);
  return found != vertices.end() ? std::optional(*found) : std::nullopt;
}

}  // namespace

Label label_of(const Graph& graph, std::int64_t vertex, Rows side) {
  const std::optional<Labels>& labels = labels_on(graph, side);
  if (!in_range(vertex, count_on(graph, side)))
    throw UsageError(
        fmt::format("{} is not one of the graph's {} vertices", vertex, count_on(graph, side)));
  if (!labels) return vertex + graph.base;
  if (labels->name_offsets) return std::string(name_at(*labels, vertex));
  if (labels->values.type() == ElementType::uint64)
    return labels->values.as<std::uint64_t>()[vertex];
  return IntegerReader(labels->values)[vertex];
}

std::optional<std::int64_t> vertex_of(const Graph& graph, const Label& label, Rows side) {
  const std::optional<Labels>& labels = labels_on(graph, side);
  const std::int64_t count = count_on(graph, side);
  if (!labels) {
    const std::optional<std::int64_t> id = as_integer<std::int64_t>(label);
    return id && *id >= graph.base && *id - graph.base < count ? std::optional(*id - graph.base)
                                                               : std::nullopt;
  }
  if (labels->name_offsets) {
    const auto* const name = std::get_if<std::string>(&label);
    return find_label(count,
                      name != nullptr ? std::optional<std::string_view>(*name) : std::nullopt,
                      [&](std::int64_t vertex) { return name_at(*labels, vertex); });
  }
  if (labels->values.type() == ElementType::uint64) {
    return find_label(
        count, as_integer<std::uint64_t>(label),
        [ids = labels->values.as<std::uint64_t>()](std::int64_t vertex) { return ids[vertex]; });
  }
  return find_label(
      count, as_integer<std::int64_t>(label),
      [ids = IntegerReader(labels->values)](std::int64_t vertex) { return ids[vertex]; });
}

}  // namespace csrforge
