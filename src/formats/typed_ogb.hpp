// The typed sets of the Open Graph Benchmark, as a folder or as the zip that is published.
#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include "csrforge/typed.hpp"

namespace csrforge {

struct TypedOgb {
  GraphSchema schema;
  /// The number of edges that the set announces for a relation.
  std::map<EdgeType, std::int64_t> edges;
};

/// Returns nothing if the path is no such set. No edge is read.
std::optional<TypedOgb> open_typed_ogb(const std::filesystem::path& path);

}  // namespace csrforge
