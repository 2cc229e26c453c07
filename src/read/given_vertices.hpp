// Vertices that are numbered before any edge is read: by files or arrays of labels, or by another
// graph.
#pragma once

#include <array>
#include <filesystem>
#include <optional>

#include "formats/labels.hpp"
#include "graph/relation.hpp"
#include "text/preamble.hpp"

namespace csrforge {

/// Lists the files that the options for labels name.
std::vector<std::filesystem::path> label_files(const ReadOptions& options);

class GivenVertices {
 public:
  /// Takes what the options for labels name. A stored graph among them is opened at once.
  GivenVertices(const Workspace& workspace, const ReadOptions& options);
  /// Takes the vertices of a graph in host memory.
  GivenVertices(const Relation& graph, const std::filesystem::path& path);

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
  };

  static Side side_of(const Relation& graph, const std::filesystem::path& path, int side);
  static KnownIds kept_ids(const Side& side, const LabelJob& job, const text::Request& asked);
  static KnownIds listed_ids(const Side& side, const LabelJob& job);

  std::array<std::optional<Side>, 2> sides_;
  /// The columns of a graph that lends its numbering.
  ColumnList columns_;
  // Labels that are given for each side leave the number of sets open.
  bool has_two_sets_ = false;
  bool has_one_set_ = false;
  /// A pipe that is named for both sides must be read only once.
  bool has_same_sides_ = false;
};

}  // namespace csrforge
