// Built graphs among the inputs. Their entries become edges again, and take the same way as any
// others from there on.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "read/read_edges.hpp"

namespace csrforge {

/// Makes the entries of a graph that is the only input the edges, which keep its vertex numbers.
void take_entries(Workspace& workspace, const Relation& graph, RawEdges& edges);

/// One built graph, or the edges of the other inputs that stand between two.
struct Stretch {
  std::filesystem::path path;
  std::optional<Relation> graph;
  RawEdges edges{};
  /// The known ids are this graph's vertices.
  bool lends = false;
};

/// Joins the stretches by label, in their order. `all` is what the inputs that are no built graphs
/// found, and gains the graphs' marks. `edges` has the known ids. The first graph decides the
/// columns.
void join_stretches(Workspace& workspace, const Job& job, std::vector<Stretch> stretches,
                    InputResult& all, RawEdges& edges);

}  // namespace csrforge
