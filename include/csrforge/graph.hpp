#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "csrforge/array.hpp"

#pragma GCC visibility push(default)
namespace csrforge {

/// The end by which edges are grouped. It never changes what they mean: source -> destination.
enum class Rows : std::uint8_t {
  destination,  ///< Row v lists the sources of v's incoming edges.
  source,       ///< Row v lists the destinations of v's outgoing edges.
};

/// The order inside a row.
enum class Order : std::uint8_t {
  sorted,  ///< Neighbours ascending, ties in input order.
  input,
  attribute,  ///< Ascending by the values that `order_by` names.
};

/// A `time` is stored as int64 microseconds since 1970 in UTC, and a `category` as an int32 code.
enum class AttributeType : std::uint8_t { int32, int64, float32, float64, time, category };

std::string_view name_of(Rows rows);
std::string_view name_of(Order order);
std::string_view name_of(AttributeType type);

/// What is known of a graph besides its arrays.
struct GraphProperties {
  std::int64_t num_sources = 0;
  std::int64_t num_destinations = 0;
  Rows rows = Rows::destination;
  Order order = Order::sorted;
  /// The input's id of vertex 0, where there are no labels.
  std::int64_t base = 0;
  /// Guarantees, not findings: `false` means "not known to be".
  bool bipartite = false;
  bool symmetric = false;
  bool unique = false;
  /// With `Order::attribute`, this is an attribute's name or `weight`. Otherwise it is empty.
  std::string order_by{};

  [[nodiscard]] std::int64_t num_rows() const {
    return rows == Rows::source ? num_sources : num_destinations;
  }
  [[nodiscard]] std::int64_t num_columns() const {
    return rows == Rows::source ? num_destinations : num_sources;
  }
  friend bool operator==(const GraphProperties&, const GraphProperties&) = default;
};

/// What the input called each vertex.
struct Labels {
  /// int64 or uint64 ids, one a vertex; or, as uint8, all the names one after another.
  Array values;
  /// For names, int64: that of vertex v is `values[name_offsets[v]]` up to before `name_offsets[v +
  /// 1]`.
  std::optional<Array> name_offsets;

  [[nodiscard]] std::int64_t size() const {
    return name_offsets ? name_offsets->size() - 1 : values.size();
  }
};

/// One vertex's id or name. It is nothing where there is none.
using Label = std::variant<std::monostate, std::int64_t, std::uint64_t, std::string>;

/// The most attributes that a graph may have.
inline constexpr int kMaxAttributes = 256;

/// The options that shaped a graph, by the names of the command's flags and with their values.
using OptionRecord = std::map<std::string, std::vector<std::string>>;

/// A further value for each edge or vertex. A missing float is NaN, a missing time the lowest
/// int64, and a missing category the code -1.
struct Attribute {
  std::string name;
  /// One int32, int64, float32 or float64 for each entry or vertex.
  Array values;
  /// The values are int64 microseconds since 1970.
  bool is_time = false;
  /// If these names are set, each value is the place of one of them. In a built graph the values
  /// are int32.
  std::optional<Labels> categories{};
  /// Of times: `UTC`, an offset such as `+01:00`, or a name such as `Europe/Paris`. The values then
  /// count from midnight in UTC. Empty for times that have no zone.
  std::string zone = "UTC";
  /// Of integers: the type's lowest value stands for a missing one.
  bool is_nullable = false;

  [[nodiscard]] AttributeType type() const;
};

/// Compressed sparse rows: row r holds `indices[offsets[r]]` up to `indices[offsets[r + 1] - 1]`.
/// Offsets, indices and edge ids are each int32 or int64. All arrays are on one device. Copies
/// share the arrays.
struct Graph : GraphProperties {
  Array offsets;
  Array indices;
  /// int32, int64, float32, float64 or complex128.
  std::optional<Array> weights;
  /// Each entry's position in the input, if it was asked for.
  std::optional<Array> edge_ids;
  /// Where vertices were renumbered. The two are the same unless the graph is bipartite.
  std::optional<Labels> source_labels;
  std::optional<Labels> destination_labels;
  /// The attributes, in the byte order of their names.
  std::vector<Attribute> attributes{};
  /// Building the graph again, or growing it, follows these.
  OptionRecord options{};
  /// Each has a value for every vertex. If there are two sets, the first are those of the sources.
  /// Otherwise the two are the same.
  std::vector<Attribute> vertex_attributes{};
  std::vector<Attribute> destination_attributes{};

  [[nodiscard]] std::int64_t num_edges() const { return indices.size(); }
  [[nodiscard]] Device device() const { return offsets.device(); }
  /// Both throw UsageError if no attribute has that name.
  [[nodiscard]] const Attribute& attribute(std::string_view name) const;
  [[nodiscard]] const Attribute& vertex_attribute(std::string_view name) const;
};

/// Edges in coordinate (COO) form: edge i is `sources[i] -> destinations[i]`.
struct EdgeList {
  Array sources;
  Array destinations;
};

/// Both calls copy all of a graph's arrays, and wait as the copy of one array does.
Graph copy_to_device(const Executor& executor, const Graph& graph);
Graph copy_to_host(const Executor& executor, const Graph& graph);

}  // namespace csrforge
#pragma GCC visibility pop
