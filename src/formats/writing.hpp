// What the formats' writers share. Where a function takes a `format`, that is for its message.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "core/element_types.hpp"
#include "formats/format.hpp"

namespace csrforge {

/// Returns the weights, or an empty array if there are none.
inline Array weights_of(const Relation& graph) { return graph.weights().value_or(Array{}); }

void require_square(const Relation& graph, std::string_view format, std::int64_t most_vertices);
void require_int32_entries(const Relation& graph, std::string_view format);
/// Throws unless the graph can be a table with the columns `source` and `target`.
void require_tabular(const Relation& graph);
void require_weights(const Relation& graph, std::string_view format, bool weighted);

/// Returns, as text, the first real weight that is no whole number from `least` up that fits int32.
std::optional<std::string> first_beyond_int32(
    const Executor& host, const Array& weights,
    std::int64_t least = std::numeric_limits<std::int32_t>::min());

/// Returns the weights as int32. They must be whole numbers, from `least` up, that fit.
Array int32_weights(const WriteJob& job, std::string_view format, std::int64_t least);

/// Returns the entries on and above the diagonal, if the graph is symmetric in all its values.
std::optional<Relation> undirected_half(const Executor& host, const Relation& graph);

/// Writes a line for each entry, with its row and column counted from `base`, and its weight. With
/// `is_lower_half`, the entries above the diagonal are left out.
void write_entries(const WriteJob& job, std::int64_t base, bool is_lower_half = false);

/// For `Format::weights_read_as`, where all weights come back as one type.
template <ElementType Type>
std::optional<ElementType> read_as(const Executor& /*host*/, const Relation& graph) {
  return graph.weights() ? std::optional(Type) : std::nullopt;
}

/// The same where integers come back as int64, and other weights as float64.
inline std::optional<ElementType> read_widened(const Executor& /*host*/, const Relation& graph) {
  if (!graph.weights()) return std::nullopt;
  return is_integer(weights_of(graph).type()) ? ElementType::int64 : ElementType::float64;
}

/// Writes integers from host memory in binary, as that type.
void write_as(Output& output, const Array& integers, ElementType type);

/// Writes the elements of an array in host memory as they are.
void write_elements(Output& output, ArrayView array);

}  // namespace csrforge
