// Loading and saving a .csr file inside a job.
#pragma once

#include <filesystem>

#include "core/export.hpp"
#include "csrforge/csr_file.hpp"
#include "csrforge/progress.hpp"
#include "graph/relation.hpp"
#include "graph/stream.hpp"
#include "graph/typed.hpp"
#include "memory/mappings.hpp"

namespace csrforge {

class OutputSpace;

/// Loads as `load_csr` does. With `mappings`, the graph must not be changed.
Relation map_csr(const Executor& executor, const std::filesystem::path& path,
                 const LoadOptions& options, Mappings* mappings);

TypedRelations map_typed(const Executor& host, const std::filesystem::path& path,
                         const LoadOptions& options, Mappings* mappings);

void save_csr(const Executor& executor, const TypedRelations& graph,
              const std::filesystem::path& path, const ProgressCallback& progress,
              OutputSpace* space = nullptr);

/// A stream gives the same bytes as its whole graph would.
void save_csr(const Executor& executor, const GraphStream& stream,
              const std::filesystem::path& path, const ProgressCallback& progress,
              OutputSpace* space = nullptr);

/// Returns the bytes of the graph's file, in host memory.
CSRFORGE_EXPORT Array encode_csr(const Executor& executor, const Graph& graph);
CSRFORGE_EXPORT Array encode_csr(const Executor& executor, const TypedGraph& graph);

}  // namespace csrforge
