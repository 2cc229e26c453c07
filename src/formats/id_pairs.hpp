// What .npy and raw pairs share: reading binary ids, checking them and storing them as edges.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "formats/format.hpp"

namespace csrforge {

struct IdPairs {
  int id_bytes = 4;
  bool is_signed = true;
  bool is_big_endian = false;
  /// Without this count, the edges run to the input's end.
  std::optional<std::int64_t> edges{};
  /// Whether an edge's ends stand side by side. Otherwise all the sources come first.
  bool is_interleaved = true;
};

/// Returns the type in which the ends of such a graph's edges are written.
inline ElementType type_of_pairs(const GraphProperties& graph) {
  return std::max(graph.num_sources, graph.num_destinations) - 1 > INT32_MAX ? ElementType::int64
                                                                             : ElementType::int32;
}

/// Writes each edge's ends side by side.
void write_id_pairs(const WriteJob& job);

InputResult read_id_pairs(Input& input, const InputJob& job, const IdPairs& layout);

}  // namespace csrforge
