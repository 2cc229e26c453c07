// Directing the edges, and the CPU's way to their support.
#include "prepare/triangles.hpp"

#include <algorithm>
#include <bit>
#include <ranges>
#include <span>
#include <vector>

#include "graph/assemble.hpp"
#include "primitives/for_each.hpp"
#include "primitives/ids.hpp"

namespace csrforge {
namespace {

Relation directed_upwards(const Executor& executor, const Relation& rows, const Array& ranks) {
  Array places(executor, rows.num_edges() + 1, integer_type_for(executor, rows.num_edges()));
  visit_segments(executor, rows_of(rows), FlagUpwardEntries{rows.indices, ranks, places});
  std::vector<EdgeTable> edges;
  edges.push_back(allocate_edges(executor, scan_in_place(executor, places), ranks.type(), {}));
  visit_segments(
      executor, rows_of(rows),
      ListUpwardEntries{rows.indices, ranks, places, edges[0].sources, edges[0].destinations});
  places = {};
  return assemble(executor, std::move(edges), {ranks.size(), ranks.size()}, {Rows::source});
}

/// Holds one row in a sparse hash table, and looks up the rows of its neighbours there.
template <class Id>
class RowMatcher {
 public:
  RowMatcher(const Relation& upward, std::int32_t* support)
      : offsets_(upward.offsets), ids_(upward.indices.as<Id>().data()), support_(support) {}

  void match(std::int64_t vertex) {
    const std::span<const Id> row = row_of(vertex);
    if (row.size() < 2) return;
    fill(row);
    std::int32_t* const support = support_ + offsets_[vertex];
    for (std::size_t near = 0; near + 1 < row.size(); ++near) {
      __builtin_prefetch(ids_ + offsets_[row[near + 1]]);
      const std::span<const Id> closing = row_of(row[near]);
      std::int32_t closed = 0;
      const auto close = [&](std::size_t far) {
        ++support[far];
        ++closed;
      };
      if (kSearchCost * (row.size() - near) < closing.size()) {
        for (std::size_t far = near + 1; far < row.size(); ++far) {
          if (std::ranges::binary_search(closing, row[far])) close(far);
        }
      } else {
        for (const Id id : closing) {
          if (const int far = find(row, id); far != kEmpty) close(far);
        }
      }
      support[near] += closed;
    }
  }

 private:
  static constexpr std::size_t kSearchCost = 32;
  static constexpr std::size_t kSlotsForEachId = 16;
  // The first entry of a row closes no wedge, so its place can stand for none.
  static constexpr int kEmpty = 0;

  [[nodiscard]] std::span<const Id> row_of(std::int64_t vertex) const {
    return {ids_ + offsets_[vertex], ids_ + offsets_[vertex + 1]};
  }

  [[nodiscard]] std::size_t home_of(Id id) const { return (id * 0x9e3779b97f4a7c15) >> shift_; }

  void fill(std::span<const Id> row) {
    const std::size_t homes = std::bit_ceil(kSlotsForEachId * row.size());
    shift_ = std::countl_zero(homes - 1);
    // A run of full slots may pass the last home, and then need not wrap around.
    slots_.assign(homes + row.size(), kEmpty);
    for (int place = 1; place < std::ssize(row); ++place) {
      std::size_t slot = home_of(row[place]);
      while (slots_[slot] != kEmpty) ++slot;
      slots_[slot] = place;
    }
  }

  [[nodiscard]] int find(std::span<const Id> row, Id id) const {
    const int* slot = slots_.data() + home_of(id);
    while (*slot != kEmpty && row[*slot] != id) ++slot;
    return *slot;
  }

  IntegerReader offsets_;
  const Id* ids_;
  std::int32_t* support_;
  std::vector<int> slots_;
  int shift_ = 0;
};

void find_support(Cpu backend, const Relation& upward, const Array& support) {
  // A task takes the rows that start among this many entries.
  constexpr std::int64_t kEntries = 1024;
  const IntegerReader offsets(upward.offsets);
  const auto first_row_from = [&](std::int64_t entry) {
    return *std::ranges::partition_point(std::views::iota(std::int64_t{0}, upward.num_rows() + 1),
                                         [&](std::int64_t row) { return offsets[row] < entry; });
  };
  with_integers(upward.indices, [&]<class Id>(const Id*) {
    parallel_ranges(backend.executor.threads(), upward.num_edges(), kEntries,
                    [&](std::int64_t begin, std::int64_t end) {
                      RowMatcher<Id> matcher(upward, support.as<std::int32_t>().data());
                      for (std::int64_t row = first_row_from(begin); offsets[row] < end; ++row)
                        matcher.match(row);
                    });
  });
}

template <std::same_as<Cuda> Backend>
void find_support(Backend backend, const Relation& upward, const Array& support) {
  for_each(
      backend, upward.num_edges() * CloseWedges::kLanes,
      CloseWedges{upward.offsets, upward.indices, expand_rows(backend.executor, upward), support});
}

}  // namespace

Array count_triangles(const Executor& executor, const Adjacency& adjacency) {
  const std::int64_t vertices = adjacency.degrees.size();
  const Array ranks = places_in(executor, ascending_order(executor, adjacency.degrees), vertices);
  const Relation upward = directed_upwards(executor, adjacency.rows, ranks);
  const Array support = zeros(executor, upward.num_edges(), ElementType::int32);
  on_backend(executor, [&](auto backend) { find_support(backend, upward, support); });
  const Array doubled = zeros(executor, vertices, ElementType::int64);
  visit_segments(executor, rows_of(upward), CreditCorners{upward.indices, support, doubled});
  Array counts(executor, vertices, ElementType::int64);
  for_each(executor, vertices, HalveByRank{doubled, ranks, counts});
  return counts;
}

}  // namespace csrforge
