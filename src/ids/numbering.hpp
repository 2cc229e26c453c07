// From ids to vertex numbers: at once, or in steps for edges that are not all in one place.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "csrforge/build.hpp"
#include "ids/raw_edges.hpp"

namespace csrforge {

/// Ids far sparser than the edges are most likely keys, and keeping them would make mostly empty
/// rows.
bool is_dense(std::int64_t largest_id, std::int64_t edges);

struct NumberingOptions {
  /// Integer ids are renumbered even if they are dense.
  bool compacts = false;
  bool bipartite = false;
};

/// Makes every id a vertex number and every category a code, and sets the counts and the labels.
/// Integers are
/// renumbered if they must be, or are sparse or negative. Returns the way taken.
Ids number_vertices(const Executor& executor, RawEdges& edges, const NumberingOptions& options);

/// How each side is to be numbered. Side 0 is the sources.
struct NumberingPlan {
  std::array<Ids, 2> ways{};
  /// The vertex count of each side that keeps its ids.
  std::array<std::int64_t, 2> counts{};
  /// For a side that keeps its ids, the most vertices that it may have, or -1.
  std::array<std::int64_t, 2> limits{-1, -1};
  /// The file that gave those limits.
  std::string limited_by;
  /// The sides that are renumbered, with those that share their vertices in one set. Each column of
  /// categories follows as a set of its own.
  std::vector<std::vector<int>> sets;

  [[nodiscard]] Ids way_of(int side) const {
    return side < kFirstColumn ? ways.at(side) : Ids::names;
  }

  /// Returns the way to report for the whole graph: names if either side has them, and so on.
  [[nodiscard]] Ids way() const {
    return ways[0] == Ids::names || ways[1] == Ids::keep ? ways[0] : ways[1];
  }
};

/// Plans for `size` edges, and marks them as bipartite if they turn out to be. Only then does it
/// ask for `largest_id(side)`.
NumberingPlan plan_numbering(RawEdges& edges, std::int64_t size, const NumberingOptions& options,
                             const std::function<std::int64_t(int)>& largest_id);

/// Replaces the `ids`, which belong to the set that holds `side`, by their numbers. Returns that
/// set's labels, less those of vertices to skip. Throws DataError if a known id is repeated, or
/// another is not allowed.
Labels renumber(const Executor& executor, const RawEdges& edges, int side, Ids way,
                const std::vector<Array*>& ids);

/// Turns the numbers of categories into codes, which are -1 for a missing value.
void finish_codes(const Executor& executor, const EdgeTable& edges, const NumberingPlan& plan);

/// Declares the edges as numbered, once they have the labels of every set. Returns the way taken.
Ids finish_numbering(RawEdges& edges, const NumberingPlan& plan);

}  // namespace csrforge
