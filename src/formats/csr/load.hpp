// Loading a .csr file within a job's memory limit.
#pragma once

#include <filesystem>

#include "csrforge/csr_file.hpp"
#include "graph/relation.hpp"
#include "memory/mappings.hpp"

namespace csrforge {

/// Loads as `load_csr` does, for a CPU executor. With `mappings`, the graph must not be changed.
Relation map_csr(const Executor& host, const std::filesystem::path& path,
                 const LoadOptions& options, Mappings* mappings);

}  // namespace csrforge
