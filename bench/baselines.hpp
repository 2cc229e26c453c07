// What csrforge is measured against on the GPU. None of it checks its input. All wait for the
// stream.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>

#include "csrforge/csrforge.hpp"

namespace csrforge::bench {

inline constexpr bool kHasCuda = CSRFORGE_HAS_CUDA;

/// Rows by destination through CUB's radix sort, on only the bits in use: of packed keys for sorted
/// rows, with edge ids or 4-byte weights as values, and of (row, source) pairs for input order.
Graph cub_build(const Executor& executor, const EdgeList& edges, const BuildOptions& options,
                const std::optional<Array>& weights = {});

/// Global atomics, then CUB's scan.
Array atomic_row_offsets(const Executor& executor, ArrayView rows, std::int64_t num_rows);

/// A function that copies the file's bytes to the GPU through a pinned ring, and does nothing else.
std::function<void()> file_copier(const std::filesystem::path& path, int threads);

}  // namespace csrforge::bench
