// What the statistics reduce, for both devices. steps.cu instantiates it for the GPU.
#pragma once

#include <cstdint>

#include "core/atomics.hpp"
#include "core/element_types.hpp"
#include "csrforge/graph.hpp"
#include "graph/relation.hpp"

namespace csrforge {

struct RowLengths {
  IntegerReader offsets;
  IntegerWriter lengths;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t row) const {
    lengths.set(row, offsets[row + 1] - offsets[row]);
  }
};

struct SortedRows {
  SortedRows(const Relation& graph) : offsets(graph.offsets), indices(graph.indices) {}

  /// The first of the entries `begin` up to `end - 1` that is at least `column`, or `end`.
  [[nodiscard]] CSRFORGE_HOST_DEVICE std::int64_t find(std::int64_t begin, std::int64_t end,
                                                       std::int64_t column) const {
    while (begin < end) {
      const std::int64_t middle = begin + ((end - begin) / 2);
      if (indices[middle] < column) {
        begin = middle + 1;
      } else {
        end = middle;
      }
    }
    return begin;
  }

  IntegerReader offsets;
  IntegerReader indices;
};

/// Writes each entry with its higher end first, so that an edge and its reverse become repeats.
struct FoldEntries {
  IntegerReader indices;
  IntegerWriter higher;
  IntegerWriter lower;

  struct Entry {
    std::int64_t place;
    std::int64_t neighbor;
  };

  [[nodiscard]] CSRFORGE_HOST_DEVICE Entry fetch(std::int64_t entry) const {
    return {entry, indices.non_negative(entry)};
  }
  CSRFORGE_HOST_DEVICE void finish(const Entry& entry, std::int64_t row) const {
    higher.set(entry.place, row > entry.neighbor ? row : entry.neighbor);
    lower.set(entry.place, row > entry.neighbor ? entry.neighbor : row);
  }
};

// Sources for reduce_segments.

/// 1 for an entry that does not repeat the one before it.
struct NewNeighbors {
  using Item = std::int32_t;
  SortedRows rows;

  struct Entry {
    std::int64_t place;
    bool differs;
  };

  [[nodiscard]] CSRFORGE_HOST_DEVICE Entry fetch(std::int64_t entry) const {
    return {entry, rows.indices.non_negative(entry) !=
                       rows.indices.non_negative(entry > 0 ? entry - 1 : 0)};
  }
  [[nodiscard]] CSRFORGE_HOST_DEVICE Item finish(const Entry& entry, std::int64_t row) const {
    return entry.differs || entry.place == rows.offsets[row] ? 1 : 0;
  }
};

template <class T>
struct NeighborValues {
  using Item = T;
  IntegerReader indices;
  const T* values;

  [[nodiscard]] CSRFORGE_HOST_DEVICE Item load(std::int64_t entry) const {
    return values[indices.non_negative(entry)];
  }
};

struct WidenedFloats {
  using Item = double;
  const float* values;

  [[nodiscard]] CSRFORGE_HOST_DEVICE Item load(std::int64_t entry) const { return values[entry]; }
};

// Reducers for reduce_items, and the steps that go with them.

/// Exact sums, which no order of adding changes.
template <int Count>
struct Sums {
  struct Value {
    int128 sums[Count];
  };

  CSRFORGE_HOST_DEVICE static Value identity() { return {}; }
  CSRFORGE_HOST_DEVICE static Value combine(Value a, Value b) {
    for (int at = 0; at < Count; ++at) a.sums[at] += b.sums[at];
    return a;
  }
};

/// The loops, and the vertices that have any.
struct CountLoops : Sums<2> {
  SortedRows rows;

  [[nodiscard]] CSRFORGE_HOST_DEVICE Value load(std::int64_t row) const {
    const std::int64_t end = rows.offsets[row + 1];
    const std::int64_t first = rows.find(rows.offsets[row], end, row);
    if (first == end || rows.indices[first] != row) return {};
    return {{rows.find(first, end, row + 1) - first, 1}};
  }
};

struct CountEqualNeighbors : Sums<1> {
  IntegerReader indices;

  [[nodiscard]] CSRFORGE_HOST_DEVICE Value load(std::int64_t entry) const {
    return {{indices.non_negative(entry) == indices.non_negative(entry + 1) ? 1 : 0}};
  }
};

/// Of the neighbouring entries that are equal, those that stand in different rows.
struct CountEqualAcrossRows : Sums<1> {
  SortedRows rows;

  [[nodiscard]] CSRFORGE_HOST_DEVICE Value load(std::int64_t row) const {
    const std::int64_t first = rows.offsets[row];
    return {{first > 0 && first < rows.offsets[row + 1] &&
                     rows.indices[first] == rows.indices[first - 1]
                 ? 1
                 : 0}};
  }
};

struct CountIsolated : Sums<1> {
  IntegerReader in_degrees;
  IntegerReader out_degrees;

  [[nodiscard]] CSRFORGE_HOST_DEVICE Value load(std::int64_t vertex) const {
    return {{(in_degrees[vertex] | out_degrees[vertex]) == 0 ? 1 : 0}};
  }
};

struct DotProduct : Sums<1> {
  IntegerReader left;
  IntegerReader right;

  [[nodiscard]] CSRFORGE_HOST_DEVICE Value load(std::int64_t at) const {
    return {{int128{left[at]} * right[at]}};
  }
};

/// Adds finite floats as fixed-point numbers of two limbs, the upper of which just holds the
/// largest.
template <class T>
struct FixedPointSum : Sums<2> {
  static constexpr int kLimbBits = 62;
  const T* values;
  /// Two powers of two, since their product may be beyond a double.
  double scales[2];

  [[nodiscard]] CSRFORGE_HOST_DEVICE Value load(std::int64_t at) const {
    const double scaled = values[at] * scales[0] * scales[1];
    const auto upper = static_cast<std::int64_t>(scaled);
    constexpr auto kLimb = static_cast<double>(std::int64_t{1} << kLimbBits);
    return {{upper, static_cast<std::int64_t>((scaled - static_cast<double>(upper)) * kLimb)}};
  }
};

struct Ranked {
  std::int64_t degree;
  std::int64_t vertex;

  [[nodiscard]] CSRFORGE_HOST_DEVICE bool outranks(const Ranked& other) const {
    return degree > other.degree || (degree == other.degree && vertex < other.vertex);
  }
};

struct CapDegrees {
  IntegerReader degrees;
  std::int64_t cap;
  IntegerWriter capped;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t vertex) const {
    capped.set(vertex, degrees[vertex] < cap ? degrees[vertex] : cap);
  }
};

/// In any order.
struct ListDegreesFrom {
  IntegerReader degrees;
  std::int64_t least;
  std::uint64_t* listed;
  Ranked* list;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t vertex) const {
    if (degrees[vertex] >= least) list[fetch_add(listed, 1)] = {degrees[vertex], vertex};
  }
};

/// The vertex that ranks right behind `previous`.
struct NextRanked {
  using Value = Ranked;
  IntegerReader degrees;
  Ranked previous;

  CSRFORGE_HOST_DEVICE static Value identity() { return {-1, 0}; }
  [[nodiscard]] CSRFORGE_HOST_DEVICE Value load(std::int64_t vertex) const {
    const Ranked own{degrees[vertex], vertex};
    return previous.outranks(own) ? own : identity();
  }
  CSRFORGE_HOST_DEVICE static Value combine(Value a, Value b) { return b.outranks(a) ? b : a; }
};

}  // namespace csrforge
