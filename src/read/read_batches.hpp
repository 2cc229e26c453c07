// Edges that the calling program reads itself, and hands over in batches.
#pragma once

#include "csrforge/read.hpp"
#include "ids/raw_edges.hpp"

namespace csrforge {

class Workspace;

/// Collects the batches as `read_edges` collects files. `marks` gets the signs of their ids.
RawEdges collect_batches(const Executor& executor, const BatchReader& next, const ReadOptions& read,
                         const BuildOptions& build, ReadSummary& summary, unsigned* marks = nullptr,
                         Workspace* workspace = nullptr);

}  // namespace csrforge
