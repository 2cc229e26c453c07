// What the comments above an edge list say of its graph.
#pragma once

#include <optional>
#include <string_view>

#include "layout/reading.hpp"

namespace csrforge::text {

/// Reads counts such as `Nodes: 5 Edges: 7`, `vertices=5` and `5 nodes, 7 edges`.
Counts counts_in_comment(std::string_view comment);

/// Returns whether the comment calls the graph undirected, if it says either.
std::optional<bool> direction_in_comment(std::string_view comment);

}  // namespace csrforge::text
