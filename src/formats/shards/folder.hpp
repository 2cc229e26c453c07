// A folder of shards as one graph.
#pragma once

#include <filesystem>

#include "graph/stream.hpp"
#include "memory/mappings.hpp"

namespace csrforge::shards {

/// Returns the whole graph of a folder, with each shard checked as its turn comes. `host` gives the
/// memory.
GraphStream stream_folder(const Executor& host, const std::filesystem::path& folder,
                          Mappings* mappings);

}  // namespace csrforge::shards
