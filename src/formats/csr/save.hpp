// Saving a stream as a .csr file, with an array for each column.
#pragma once

#include <filesystem>

#include "csrforge/progress.hpp"
#include "graph/stream.hpp"

namespace csrforge {

/// A stream gives the same bytes as its whole graph would.
void save_csr(const Executor& executor, const GraphStream& stream,
              const std::filesystem::path& path, const ProgressCallback& progress);

}  // namespace csrforge
