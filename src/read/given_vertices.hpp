// Vertices that are numbered before any edge is read: by files or arrays of labels, or by another
// graph.
#pragma once

#include <algorithm>
#include <array>
#include <filesystem>
#include <optional>

#include "formats/labels.hpp"
#include "graph/relation.hpp"
#include "text/preamble.hpp"

namespace csrforge {

/// Lists the files that the options for labels name.
std::vector<std::filesystem::path> label_files(const ReadOptions& options);

/// In the record of a graph that stands for a table of vertices, that table's name.
inline constexpr const char* kVertexTable = "vertex-table";

/// What is known of one set of a typed graph before a relation is read.
struct GivenSet {
  /// What a message calls the set.
  std::string name;
  /// Null if nothing is known. The arrays are in host memory.
  std::shared_ptr<const VertexSet> vertices;
  /// What becomes of other ids.
  Unknown unknown = Unknown::error;
};

struct GivenSets {
  std::array<GivenSet, 2> ends;
  bool are_one = false;
  /// The columns of the relation as it is stored, whose categories keep their codes.
  ColumnList columns{};

  [[nodiscard]] bool have_counts() const {
    return std::ranges::all_of(
        ends, [](const GivenSet& set) { return set.vertices && !set.vertices->labels; });
  }
};

class GivenVertices {
 public:
  /// Takes what the options for labels name. A stored graph among them is opened at once.
  GivenVertices(const Workspace& workspace, const ReadOptions& options);
  /// Takes the vertices of a graph in host memory.
  GivenVertices(const Relation& graph, const std::filesystem::path& path);
  /// The pointer may be null.
  explicit GivenVertices(const std::shared_ptr<const Graph>& numbering);
  explicit GivenVertices(const GivenSets& sets);

  /// As in text::Request.
  [[nodiscard]] std::array<bool, 2> named_ends() const;
  /// Returns the attributes of the given vertices.
  [[nodiscard]] const VertexValues& values() const { return values_; }

  void make_room_in(NameTable& names) const;
  /// Changes the request so that inputs are read with ids of the given vertices' kind.
  void prepare(text::Request& request) const;

  /// Returns the given ids as the edges have theirs, once those are read. `asked` is the request as
  /// it was before `prepare`, and says what becomes of other vertices.
  [[nodiscard]] std::array<std::optional<KnownIds>, 2> known_ids(
      LabelJob job, const text::Request& asked,
      const std::function<void()>& while_waiting = poll_cancel) const;

  /// Returns the ids that the labels of a graph's vertices spell, whatever the edges' base.
  [[nodiscard]] std::array<std::optional<KnownIds>, 2> ids_by_label(LabelJob job) const;

  /// Returns the first categories of each column of categories that the edges have.
  [[nodiscard]] std::map<ColumnKey, KnownIds> categories(const Executor& host,
                                                         const Schema& columns,
                                                         NameTable& names) const;

 private:
  /// A side has labels, or kept ids, or else its labels are in the text file.
  struct Side {
    std::filesystem::path file;
    std::optional<Labels> labels{};
    std::optional<std::int64_t> kept{};
    /// The id of the first kept vertex.
    std::int64_t base = 0;
    /// It takes the place of the option, if it is set.
    std::optional<Unknown> unknown{};
  };

  static Side side_of(const VertexSet& set, const std::filesystem::path& path);
  static KnownIds kept_ids(const Side& side, const LabelJob& job, const text::Request& asked);
  static KnownIds listed_ids(const Side& side, const LabelJob& job);

  std::array<std::optional<Side>, 2> sides_;
  /// The columns of a graph that lends its numbering.
  ColumnList columns_;
  VertexValues values_;
  /// A table says nothing of whether the edges' two ends are one set.
  bool is_table_ = false;
  // Labels that are given for each side leave the number of sets open.
  bool has_two_sets_ = false;
  bool has_one_set_ = false;
  /// A pipe that is named for both sides must be read only once.
  bool has_same_sides_ = false;
};

}  // namespace csrforge
