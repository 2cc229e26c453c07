// A graph as the library works on it: sets of vertices, and relations between them. A graph of
// several relations is a list of them that share their sets. Every copy waits for the stream.
#pragma once

#include <array>
#include <functional>
#include <memory>

#include "csrforge/build.hpp"
#include "table/columns.hpp"

namespace csrforge {

struct VertexSet {
  std::int64_t count = 0;
  /// The input's id of vertex 0, where there are no labels.
  std::int64_t base = 0;
  std::optional<Labels> labels{};
  /// Each has a value for every vertex.
  ColumnList columns{};
};

/// The set of the sources, and that of the destinations. They may be the same.
using VertexSets = std::array<std::shared_ptr<const VertexSet>, 2>;

/// Returns two sets, or with no `destinations` one set for both ends.
VertexSets vertex_sets(VertexSet sources, std::optional<VertexSet> destinations = {});

/// Compressed sparse rows from one set of vertices to another, or to itself. The fields mean what
/// those of the public Graph do, and all arrays are on one device.
struct Relation {
  VertexSets ends;
  Rows rows = Rows::destination;
  Order order = Order::sorted;
  std::string order_by;
  /// The input or the options asked for two sets. A rectangular matrix has two without this.
  bool bipartite = false;
  bool symmetric = false;
  bool unique = false;
  Array offsets;
  Array indices;
  /// Each has a value for every entry.
  ColumnList columns;
  OptionRecord options;

  Relation();
  /// Makes a relation that has no arrays yet.
  explicit Relation(const GraphProperties& properties,
                    const std::array<std::optional<Labels>, 2>& labels = {});

  [[nodiscard]] GraphProperties properties() const;
  /// Gives the vertices these columns. One set takes only the first list.
  void set_vertex_columns(const std::array<ColumnList, 2>& lists);
  [[nodiscard]] bool has_one_vertex_set() const { return ends[0] == ends[1]; }
  [[nodiscard]] int num_sets() const { return has_one_vertex_set() ? 1 : 2; }
  [[nodiscard]] std::int64_t num_sources() const { return ends[0]->count; }
  [[nodiscard]] std::int64_t num_destinations() const { return ends[1]->count; }
  [[nodiscard]] Shape shape() const { return {num_sources(), num_destinations()}; }
  /// Returns the end that the rows go by. As everywhere, side 0 is the sources.
  [[nodiscard]] int row_side() const { return rows == Rows::source ? 0 : 1; }
  [[nodiscard]] std::int64_t num_rows() const { return ends.at(row_side())->count; }
  [[nodiscard]] std::int64_t num_columns() const { return ends.at(1 - row_side())->count; }
  [[nodiscard]] std::int64_t num_edges() const { return indices.size(); }
  [[nodiscard]] Device device() const { return offsets.device(); }
  [[nodiscard]] std::optional<Array> weights() const { return column_values(columns, kWeights); }
};

/// The only links between the public types and the library's own.
TableColumn to_column(const Attribute& attribute, Role role = Role::attribute);
ColumnList to_columns(const std::vector<Attribute>& attributes);
std::vector<Attribute> to_attributes(const ColumnList& columns);
Relation to_relation(const Graph& graph);
Graph to_graph(const Relation& relation);

/// Returns the set with every array replaced by `change(array)`.
VertexSet map_arrays(VertexSet set, const std::function<Array(const Array&)>& change);
/// Returns the relation with every array, those of its vertices too, replaced by `change(array)`.
Relation map_arrays(Relation relation, const std::function<Array(const Array&)>& change);

/// Returns the relation on the device of `target`, copying only what is elsewhere.
Relation copy_into(const Executor& executor, const Relation& relation, const Executor& target);

inline Relation on_device(const Executor& executor, const Relation& relation) {
  return relation.device() == executor.device() ? relation
                                                : copy_into(executor, relation, executor);
}

}  // namespace csrforge
