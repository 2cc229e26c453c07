// The headline workload as the files that people have, and the edges that those must give.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>

#include "csrforge/csrforge.hpp"

namespace csrforge::bench {

enum class TextKind : std::uint8_t { snap, matrix_market, sparse_ids, names };

/// Gives the text of the rows from `begin` up to before `end`, on any thread.
using RowFormat = std::function<std::string(std::int64_t begin, std::int64_t end)>;

/// Returns a file of the data folder, which is written first unless an earlier run left it.
std::filesystem::path made_once(const std::string& name, const std::string& header,
                                std::int64_t rows, const RowFormat& format);

Workload text_workload();

/// Made once, and kept for later runs.
std::filesystem::path text_file(TextKind kind);

/// The graph in that file, built from arrays.
Graph graph_in(const Executor& executor, TextKind kind);

/// Scatters int32 ids over 63 bits, into host memory. peers.py does the same.
Array sparse_ids(const Array& ids);

}  // namespace csrforge::bench
