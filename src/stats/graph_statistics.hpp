// The figures of a sound graph on the executor's device.
#pragma once

#include <functional>

#include "csrforge/stats.hpp"
#include "graph/assemble.hpp"
#include "graph/edge_table.hpp"

namespace csrforge {

/// A job's own way to sort edges into rows, on the device that they are on.
using Assembler = std::function<Relation(EdgeTable edges, Shape vertices)>;

GraphStatistics graph_statistics(const Executor& executor, const Relation& graph,
                                 const Assembler& assembler = {});
VertexStatistics vertex_statistics(const Executor& executor, Relation local, Direction direction);

}  // namespace csrforge
