#pragma once

#include <filesystem>

#include "io/graph_stream.hpp"
#include "spill/mappings.hpp"

namespace csrforge::shards {

/// The whole graph of a folder, each shard checked as its turn comes. `host` gives the memory.
GraphStream stream_folder(const Executor& host, const std::filesystem::path& folder,
                          Mappings* mappings);

}  // namespace csrforge::shards
