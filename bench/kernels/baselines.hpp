// What csrforge is measured against on the GPU. None of it checks its input. All wait for the
// stream.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "csrforge/csrforge.hpp"

namespace csrforge::bench {

inline constexpr bool kHasCuda = CSRFORGE_HAS_CUDA;

/// Fewer than 2^31 edges, to become rows by destination.
struct BuildInput : EdgeList {
  /// Has `vertices`.
  BuildOptions options;
  std::optional<Array> weights{};
};

/// Room for the result's offsets and indices.
inline Graph allocate_graph(const Executor& executor, const BuildInput& input) {
  const Shape shape = input.options.vertices.value_or(Shape{});
  Graph graph;
  graph.num_sources = shape.sources;
  graph.num_destinations = shape.destinations;
  const ElementType type =
      input.options.index_width == IndexWidth::bits64 ? ElementType::int64 : ElementType::int32;
  graph.offsets = {executor, graph.num_rows() + 1, type};
  graph.indices = {executor, input.sources.size(), type};
  return graph;
}

/// CUB's radix sort, on only the bits in use: of packed keys for sorted rows, with edge ids or
/// weights as values, and of (row, source) pairs for input order.
Graph cub_build(const Executor& executor, const BuildInput& input);

/// Builds rows by source in the order of the int64 `times`, which lie below 2^time_bits. CUB's
/// radix sort takes the row and the time as one key, and the neighbours and weights are gathered.
Graph cub_ordered_build(const Executor& executor, const BuildInput& input, const Array& times,
                        int time_bits);

/// These three take int32 ids to sorted rows, and no values.
/// Global atomics to count and to scatter, then CUB's segmented sort.
Graph atomic_build(const Executor& executor, const BuildInput& input);
/// Thrust's sort of zipped pairs, as cuGraph does it.
Graph thrust_build(const Executor& executor, const BuildInput& input);
/// cuSPARSE's coosort and coo2csr.
Graph cusparse_build(const Executor& executor, const BuildInput& input);

/// The GPU's name and the toolkit's versions.
std::map<std::string, std::string> describe_gpu();

/// Global atomics, then CUB's scan.
Array atomic_row_offsets(const Executor& executor, ArrayView rows, std::int64_t num_rows);

/// A function that copies the file's bytes to the GPU through a pinned ring, and does nothing else.
std::function<void()> file_copier(const std::filesystem::path& path, int threads);

}  // namespace csrforge::bench
