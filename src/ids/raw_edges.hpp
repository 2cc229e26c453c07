// Edges as they were read, before their ids are vertex numbers, and what their source says of them.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "csrforge/build.hpp"
#include "graph/edge_table.hpp"
#include "graph/relation.hpp"
#include "ids/vertex_values.hpp"

namespace csrforge {

class NameTable;

inline bool is_rectangular(const std::optional<Shape>& shape) {
  return shape && shape->sources != shape->destinations;
}

inline bool renumbers(std::optional<Ids> ids) { return ids == Ids::compact || ids == Ids::names; }

enum class IdKind : std::uint8_t {
  vertex,   ///< The vertex number itself.
  integer,  ///< Any 64 bits, still to be kept or renumbered.
  name,     ///< The id of a record in a NameTable.
};

enum class Symmetry : std::uint8_t {
  none,
  mirrored,  ///< Each edge is given once, and its reverse is to be added.
  listed,    ///< Both directions of each edge are given.
  either,  ///< An edge may be given once or in both directions, and gets the reverse that it lacks.
};

// Marks of an input: an attribute of integers lacks a value, or holds the one that would stand for
// that.
inline constexpr unsigned kMissingInteger = 32;
inline constexpr unsigned kLowestInteger = 64;

struct Declaration {
  /// The sources' kind comes first, and then the destinations'.
  std::array<IdKind, 2> ids{IdKind::vertex, IdKind::vertex};
  std::optional<Shape> vertices{};
  /// The input's id of vertex 0. The reader has taken it off the ids already.
  std::int64_t base = 0;
  Schema columns{};
  Symmetry symmetry = Symmetry::none;
  bool bipartite = false;
  /// No edge is repeated.
  bool unique = false;
  /// Repeats mean nothing in this format, so they go unless the options say otherwise.
  bool repeats_are_noise = false;
  /// The vertices are the ids that occur, which have gaps between them.
  bool has_gaps = false;
  /// Some edges are settled without their reverses, whatever becomes of the others.
  bool is_partly_directed = false;
  /// The tests of `where` that the edges marked kIsTested have passed already.
  std::vector<std::string> passed_tests{};

  [[nodiscard]] std::optional<ElementType> weight_type() const {
    const ColumnType* const weights = find_key(columns, kWeights);
    return weights != nullptr ? std::optional(weights->type) : std::nullopt;
  }
  friend bool operator==(const Declaration&, const Declaration&) = default;
};

/// The ids of the first vertices, in their order, as a file of labels or another graph gives them.
struct KnownIds {
  /// The ids, in host memory. Those of names may be on the job's device.
  Array ids;
  std::string file;
  /// A count in place of the list: the ids are 0 up to before it, and may be kept.
  std::optional<std::int64_t> kept{};
  Unknown unknown = Unknown::append;
  /// The names that the ids stand for, in host memory, if a graph may share them.
  std::optional<Labels> names{};

  [[nodiscard]] std::int64_t size() const { return kept.value_or(ids.size()); }
};

/// The sources and the destinations, in host memory, that may have no edge.
using LoneIds = std::array<std::vector<Array>, 2>;

struct RawEdges {
  /// There is at least one batch, which may be empty.
  std::vector<EdgeTable> batches;
  /// The number of batches at the start that are spilled. The others are on the executor's device.
  std::size_t spilled = 0;
  Declaration declared{};
  /// The largest id read, or -1 if there are no edges. A negative id makes it the largest int64.
  std::int64_t largest_id = -1;
  /// Some id is above the largest int64, so none is negative.
  bool is_unsigned = false;
  std::shared_ptr<NameTable> names{};
  /// The sources' and the destinations'. One set of vertices stands in both places.
  std::array<std::optional<KnownIds>, 2> known_ids{};
  /// The first categories of each column. The very first is the empty name, for a missing value.
  std::map<ColumnKey, KnownIds> known_categories{};
  std::array<std::optional<Labels>, 2> labels{};
  /// Once a column of categories is numbered, its key leads to the names that its codes stand for.
  std::map<ColumnKey, Labels> categories{};
  /// The number of vertices that a comment or a line of counts announces.
  std::optional<std::int64_t> announced_vertices{};

  LoneIds lone_ids{};

  /// The edges have their numbers and codes already, since they are built more than once.
  bool is_numbered = false;
  /// The ids are left for the sort to check, which throws IdOutOfRange.
  bool is_unchecked = false;
  /// A built graph that stands in place of the batches, since the plan keeps its rows.
  std::optional<Relation> built{};
  /// The id that a further edge would get, if the edges have ids.
  std::int64_t next_edge_id = 0;
  VertexValues vertex_values{};

  [[nodiscard]] std::int64_t size() const { return size_of(batches); }
  /// Returns the lone ids of the set of vertices that holds a side. `largest_id` counts them.
  [[nodiscard]] std::vector<Array> lone(int side) const {
    if (side >= kFirstColumn) return {};
    std::vector<Array> ids = lone_ids.at(side);
    if (!declared.bipartite)
      ids.insert(ids.end(), lone_ids.at(1 - side).begin(), lone_ids.at(1 - side).end());
    return ids;
  }
  /// Returns the known ids of a side as EdgeTable counts them.
  [[nodiscard]] std::optional<KnownIds> known(int side) const {
    if (side < kFirstColumn) return known_ids.at(side);
    const auto found = known_categories.find(declared.columns.at(side - kFirstColumn).key);
    return found != known_categories.end() ? std::optional(found->second) : std::nullopt;
  }
  void set_labels(int side, const Labels& names) {
    if (side < kFirstColumn) {
      labels.at(side) = names;
    } else {
      categories[declared.columns.at(side - kFirstColumn).key] = names;
    }
  }
};

/// Returns the largest id, as `RawEdges::largest_id` defines it.
std::int64_t largest_id_of(const Executor& executor, const Array& ids);

/// Returns the largest id, or -1 if there are no edges. Throws DataError for the first edge with an
/// id outside `vertices`, or outside kMaxVertices if there is no count. The message counts edges
/// from `first_position`, and ids from `base`.
std::int64_t check_ids(const Executor& executor, const EdgeTable& edges,
                       const std::optional<Shape>& vertices, std::int64_t first_position,
                       std::int64_t base = 0);

}  // namespace csrforge
