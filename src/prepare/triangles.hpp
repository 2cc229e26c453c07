// Triangles. Vertices are ranked by degree and each edge is directed upwards, so that no row is
// longer than the root of twice the edges. A triangle is then found once, as two entries of its
// lowest corner's row, and both of them count it as their support.
#pragma once

#include "core/atomics.hpp"
#include "prepare/adjacency.hpp"

namespace csrforge {

/// Does as `triangles`.
Array count_triangles(const Executor& executor, const Adjacency& adjacency);

struct FlagUpwardEntries {
  IntegerReader indices;
  IntegerReader ranks;
  IntegerWriter flags;

  CSRFORGE_HOST_DEVICE static std::int64_t fetch(std::int64_t entry) { return entry; }
  CSRFORGE_HOST_DEVICE void finish(std::int64_t entry, std::int64_t row) const {
    flags.set(entry, ranks[indices[entry]] > ranks[row] ? 1 : 0);
  }
};

struct ListUpwardEntries {
  IntegerReader indices;
  IntegerReader ranks;
  IntegerReader places;
  IntegerWriter lower;
  IntegerWriter higher;

  CSRFORGE_HOST_DEVICE static std::int64_t fetch(std::int64_t entry) { return entry; }
  CSRFORGE_HOST_DEVICE void finish(std::int64_t entry, std::int64_t row) const {
    if (const std::int64_t place = places[entry]; places[entry + 1] > place) {
      lower.set(place, ranks[row]);
      higher.set(place, ranks[indices[entry]]);
    }
  }
};

/// The GPU's way to the support. A few threads share the wedges of each entry with the later ones
/// of its row, and search for the edge that would close each.
struct CloseWedges {
  static constexpr int kLanes = 8;
  IntegerReader offsets;
  IntegerReader indices;
  IntegerReader row_of_entry;
  SharedIntegers support;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t index) const {
    const std::int64_t entry = index / kLanes;
    const std::int64_t row_end = offsets[row_of_entry[entry] + 1];
    const std::int64_t first = entry + 1 + (index % kLanes);
    if (first >= row_end) return;
    const std::int64_t begin = offsets[indices[entry]];
    const auto length = static_cast<int>(offsets[indices[entry] + 1] - begin);
    const int closed = indices.visit([&](const auto* ids) {
      const auto* const closing = ids + begin;
      int count = 0;
      // The wedges' far ends ascend, so each search starts where the last one ended.
      int low = 0;
      for (std::int64_t far = first; far < row_end && low < length; far += kLanes) {
        const auto wanted = ids[far];
        for (int high = length; low < high;) {
          const int middle = (low + high) / 2;
          closing[middle] < wanted ? low = middle + 1 : high = middle;
        }
        if (low == length || closing[low] != wanted) continue;
        support.add(far, 1);
        ++count;
      }
      return count;
    });
    if (closed > 0) support.add(entry, closed);
  }
};

/// An entry's higher end is a corner of all the triangles that it supports. The lowest corner has
/// two such entries, so the counts are kept doubled.
struct CreditCorners {
  IntegerReader indices;
  IntegerReader support;
  SharedIntegers doubled;

  CSRFORGE_HOST_DEVICE static std::int64_t fetch(std::int64_t entry) { return entry; }
  CSRFORGE_HOST_DEVICE void finish(std::int64_t entry, std::int64_t row) const {
    if (support[entry] == 0) return;
    doubled.add(row, support[entry]);
    doubled.add(indices[entry], 2 * support[entry]);
  }
};

struct HalveByRank {
  IntegerReader doubled;
  IntegerReader ranks;
  IntegerWriter counts;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t vertex) const {
    counts.set(vertex, doubled[ranks[vertex]] / 2);
  }
};

}  // namespace csrforge
