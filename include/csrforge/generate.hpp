// Seeded synthetic graphs. A workload gives the same edges on every device and at any thread count.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

#include "csrforge/array.hpp"
#include "csrforge/executor.hpp"
#include "csrforge/graph.hpp"
#include "csrforge/progress.hpp"

#pragma GCC visibility push(default)
namespace csrforge {

/// Rows are destinations. Edges come in random order unless stated.
enum class WorkloadKind : std::uint8_t {
  kronecker,         ///< Graph500's generator, ids scrambled and taken modulo the vertex count.
  kronecker_sorted,  ///< The same edges by row, then neighbour.
  uniform,           ///< Both ends uniform.
  road,              ///< Grouped by row, rows of even length, neighbours within 1,000 of the row.
  web,               ///< Kronecker rows; nine in ten neighbours lie near the row.
  star,              ///< One row holds half the edges.
};

struct Workload {
  WorkloadKind kind = WorkloadKind::kronecker;
  std::int64_t vertices = 0;
  std::int64_t edges = 0;
  std::uint64_t seed = 1;
};

/// `skewed148`, `kron24`, `kron24-sorted`, `uniform24`, `road`, `web` or `star`, at its usual size.
Workload named_workload(std::string_view name);

/// The edges on the executor's device, int32 where the ids fit. Waits for the stream.
EdgeList generate_edges(const Executor& executor, const Workload& workload);

enum class EdgeFormat : std::uint8_t {
  text,   ///< As SNAP's files are.
  npy,    ///< A NumPy array of shape (edges, 2).
  pairs,  ///< The same without its header: int32 where the ids fit, else int64.
};

/// Writes the edges whole or not at all; `-` is standard output.
/// Only `kronecker_sorted` holds them all in memory. Waits for the stream.
void generate_file(const Executor& executor, const Workload& workload,
                   const std::filesystem::path& path, EdgeFormat format = EdgeFormat::text,
                   const ProgressCallback& progress = {});

}  // namespace csrforge
#pragma GCC visibility pop
