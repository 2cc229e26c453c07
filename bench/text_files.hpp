// The headline workload as the files that people have, and the edges that those must give.
#pragma once

#include <cstdint>
#include <filesystem>

#include "csrforge/csrforge.hpp"

namespace csrforge::bench {

enum class TextKind : std::uint8_t { snap, matrix_market, sparse_ids, names };

Workload text_workload();

/// Made once, and kept for later runs.
std::filesystem::path text_file(TextKind kind);

/// The graph in that file, built from arrays.
Graph graph_in(const Executor& executor, TextKind kind);

/// Scatters int32 ids over 63 bits, into host memory. peers.py does the same.
Array sparse_ids(const Array& ids);

}  // namespace csrforge::bench
