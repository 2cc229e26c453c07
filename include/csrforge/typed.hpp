// Graphs with several sets of vertices and several relations. docs/typed.md describes them.
#pragma once

#include <compare>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "csrforge/convert.hpp"
#include "csrforge/csr_file.hpp"

#pragma GCC visibility push(default)
namespace csrforge {

/// The names of a relation's set of sources, of the relation itself, and of its set of
/// destinations.
struct EdgeType {
  std::string source;
  std::string name;
  std::string destination;

  /// Returns `SOURCE:NAME:DESTINATION`.
  [[nodiscard]] std::string text() const { return source + ':' + name + ':' + destination; }
  friend auto operator<=>(const EdgeType&, const EdgeType&) = default;
  friend bool operator==(const EdgeType&, const EdgeType&) = default;
};

struct Vertices {
  std::int64_t count = 0;
  std::optional<Labels> labels{};
  std::vector<Attribute> attributes{};
};

/// Each relation is an ordinary graph, which shares the labels and attributes of its two sets.
struct TypedGraph {
  std::map<std::string, Vertices> vertices;
  std::map<EdgeType, Graph> relations;

  /// Throws UsageError if there is no such relation.
  const Graph& operator[](const EdgeType& type) const;
};

/// Files, or else a stream of Arrow's C interface, which the build takes over.
struct TableInput {
  std::vector<std::filesystem::path> files{};
  ArrowArrayStream* stream = nullptr;
};

/// With neither a table nor a count, the vertices are the ids that occur, ascending.
struct VertexSchema {
  std::string name;
  TableInput table{};
  /// As `vertex_id` and `vertex_attributes` in ReadOptions.
  std::optional<Column> id{};
  std::vector<AttributeColumn> attributes{};
  /// The ids are the vertex numbers, from 0 up to before this.
  std::optional<std::int64_t> count{};
  /// The ids are names, even where they look like integers.
  bool has_names = false;
  /// The entry's line in the schema's file.
  std::int64_t line = 0;
};

struct EdgeSchema {
  EdgeType type;
  TableInput table;
  /// Only the options that concern one relation.
  ReadOptions read{};
  BuildOptions build{};
  /// Unless this is empty, the relation is also stored turned round, under this name.
  std::string reverse{};
  std::int64_t line = 0;
};

struct GraphSchema {
  std::vector<VertexSchema> vertices;
  std::vector<EdgeSchema> edges;
  /// Messages name this file, if the schema came from one.
  std::filesystem::path file{};
};

/// Reads and checks a schema in TOML. No table is read.
GraphSchema read_schema(const std::filesystem::path& path);

struct TypedResult {
  TypedGraph graph;
  ConvertSummary summary;
};

/// Builds on the device that `resources` name or choose, with the result in host memory.
TypedResult build_typed(const GraphSchema& schema, const Resources& resources = {},
                        const ProgressCallback& progress = {});

/// Does the same for files: a schema, a typed set of the Open Graph Benchmark, a stored typed
/// graph, or a stored one and a schema that it grows by. Of `build`, only the layout applies.
TypedResult read_typed(const std::vector<std::filesystem::path>& inputs,
                       const BuildOptions& build = {}, const Resources& resources = {},
                       const ProgressCallback& progress = {});

/// These two work as `load_csr` and `save_csr` do for one graph.
TypedGraph load_typed(const Executor& executor, const std::filesystem::path& path,
                      const LoadOptions& options = {});
void save_csr(const Executor& executor, const TypedGraph& graph, const std::filesystem::path& path,
              const ProgressCallback& progress = {});

}  // namespace csrforge
#pragma GCC visibility pop
