// Tables of vertices, which the readers of edges read.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/export.hpp"
#include "csrforge/typed.hpp"
#include "read/read_edges.hpp"

namespace csrforge {

/// Returns the keys and attributes of the schema's files, or else of a table in memory, in the
/// workspace's paged memory. A repeated key is a DataError.
VertexSet read_vertex_table(Workspace& workspace, const VertexSchema& schema,
                            const std::optional<Table>& table, const ProgressCallback& progress);

/// Returns the schema of the table that the options name.
VertexSchema vertex_schema_of(const ReadOptions& read, const BuildOptions& build);

/// Returns the vertices of a stored graph and of a table, without columns. A table that has all the
/// stored ones gives the order, and otherwise its new rows follow them.
VertexSet grown_by(const Executor& host, const VertexSet& stored, const VertexSet& table);

/// Returns a graph with no edges that lends these vertices. Messages call it `name`.
std::shared_ptr<const Graph> as_numbering(const Executor& host, const VertexSet& vertices,
                                          const std::string& name);

/// Returns the options with such a graph in place of those that name a table.
ReadOptions with_numbering(ReadOptions read, std::shared_ptr<const Graph> numbering);

/// Reads a table in memory, or else the file that the options name, as such a graph.
CSRFORGE_EXPORT Graph numbering_from(const Executor& host, const std::optional<Table>& table,
                                     const ConvertOptions& options);

/// Returns the graph with the attributes that such a graph has for its vertices.
CSRFORGE_EXPORT Graph with_values_of(const Executor& executor, const Graph& graph,
                                     const Graph& numbering);

}  // namespace csrforge
