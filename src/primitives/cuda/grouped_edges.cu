// The kernel for edges that come row by row. An edge that differs from the one before it starts a
// row, so the offsets need no count, and a short row is put in order by ranking each of its edges.
#include <algorithm>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "core/buffer.hpp"
#include "core/element_types.hpp"
#include "primitives/cuda/layouts.cuh"
#include "primitives/cuda/payloads.cuh"
#include "primitives/cuda/sorts.cuh"

namespace csrforge::cuda {
namespace {

constexpr int kGroupedThreads = 256;
constexpr int kGroupedItems = 8;
constexpr int kGroupedTile = kGroupedThreads * kGroupedItems;
// Each edge is compared with its whole row, which past this length costs more than partitioning.
constexpr int kShortRow = 32;
// One block writes the offsets of all the rows that its tile spans.
constexpr std::int64_t kWidestSpan = 1 << 18;
// A lane writes the offsets of this many empty rows alone.
constexpr int kShortGap = 8;

template <class Row, class Column>
struct Edges {
  const Row* rows;
  const Column* columns;
  std::int64_t count;
  std::int64_t num_rows;
  /// The least and the greatest column that is in range.
  Column first_column;
  Column last_column;
};

/// Looks at the tiles' last rows only. If they ascend, no two tiles write the same offsets.
template <class Row, class Column>
__global__ void probe_tiles(Edges<Row, Column> edges, int* declined) {
  const std::int64_t begin = ((block_index() * kGroupedThreads) + thread_index()) * kGroupedTile;
  if (begin >= edges.count) return;
  const std::int64_t first = begin > 0 ? edges.rows[begin - 1] : 0;
  const std::int64_t last =
      begin + kGroupedTile < edges.count ? edges.rows[begin + kGroupedTile - 1] : edges.num_rows;
  if (first < 0 || last < first || last - first > kWidestSpan) *declined = 1;
}

/// A tile with a short row's length of edges on either side, in shared memory.
template <class Row, class Column>
class GroupedTile {
 public:
  using Unsigned = std::make_unsigned_t<Row>;

  /// Says whether this thread's ids are in range.
  __device__ __forceinline__ bool load(const Edges<Row, Column>& edges, std::int64_t begin) {
    const Unsigned last_row = last_id<Row>(edges.num_rows);
    const auto first = static_cast<int>(max(-begin, std::int64_t{-kShortRow}));
    const auto end =
        static_cast<int>(min(edges.count - begin, std::int64_t{kGroupedTile + kShortRow}));
    Edge loaded[kGroupedItems + 1];
    for_window([&](int item, int at) {
      if (at < first || at >= end) return;
      loaded[item] = {static_cast<Unsigned>((edges.rows + begin)[at]), (edges.columns + begin)[at]};
    });
    bool valid = true;
    for_window([&](int item, int at) {
      Edge value{at < first ? 0 : Unsigned(-1), 0};
      if (at >= first && at < end) {
        valid &= loaded[item].row <= last_row && loaded[item].column >= edges.first_column &&
                 loaded[item].column <= edges.last_column;
        value = {loaded[item].row + 1, loaded[item].column};
      }
      edges_[kShortRow + at] = value;
    });
    return valid;
  }

  struct Falls {
    bool rows = false;
    bool columns = false;
  };

  /// Whether any of this thread's edges lies below the one before it.
  [[nodiscard]] __device__ __forceinline__ Falls falls() const {
    Falls found;
    for_window([&](int /*item*/, int at) {
      if (at == -kShortRow) return;
      found.rows |= edge(at - 1).row > edge(at).row;
      found.columns |= falls_in_row(at);
    });
    return found;
  }

  [[nodiscard]] __device__ std::int64_t column(int at) const { return edge(at).column; }
  /// The first row that starts after edge `at`.
  [[nodiscard]] __device__ std::int64_t next_row(int at) const { return edge(at).row; }

  /// Where an edge goes in its sorted row. One of a long row stays, and must be in order.
  __device__ __forceinline__ int sorted_place(int at, bool& is_in_order) const {
    const Edge own = edge(at);
    int place = at;
    int before = at - 1;
    int after = at + 1;
#pragma unroll 1
    for (; before >= at - kShortRow && edge(before).row == own.row; --before)
      place -= edge(before).column > own.column;
#pragma unroll 1
    for (; after <= at + kShortRow && edge(after).row == own.row; ++after)
      place += edge(after).column < own.column;
    if (after - before - 1 <= kShortRow) return place;
    is_in_order &= !falls_in_row(at);
    return at;
  }

 private:
  /// Rows count from 1, so that places before and after the list can have rows of their own.
  struct alignas(2 * std::max(sizeof(Row), sizeof(Column))) Edge {
    Unsigned row;
    Column column;
  };

  template <class Use>
  __device__ __forceinline__ static void for_window(Use use) {
#pragma unroll
    for (int item = 0; item < kGroupedItems; ++item)
      use(item, (item * kGroupedThreads) + thread_index());
    if (const int at = thread_index() - kShortRow; at < kShortRow)
      use(kGroupedItems, at < 0 ? at : kGroupedTile + at);
  }

  [[nodiscard]] __device__ Edge edge(int at) const { return edges_[kShortRow + at]; }
  [[nodiscard]] __device__ bool falls_in_row(int at) const {
    return edge(at - 1).row == edge(at).row && edge(at - 1).column > edge(at).column;
  }

  Edge edges_[kGroupedTile + (2 * kShortRow)];
};

/// Gives `rows` rows, from `first` on, that offset. The whole warp must call it.
__device__ __forceinline__ void start_rows(const IntegerWriter& offsets, std::int64_t first,
                                           int rows, std::int64_t offset) {
  if (rows <= kShortGap) {
#pragma unroll 1
    for (int row = 0; row < rows; ++row) offsets.set(first + row, offset);
  }
  for (unsigned lanes = __ballot_sync(kFullWarp, rows > kShortGap); lanes != 0;
       lanes &= lanes - 1) {
    const int lane = __ffs(static_cast<int>(lanes)) - 1;
    const std::int64_t gap_first = __shfl_sync(kFullWarp, first, lane);
    const int gap_rows = __shfl_sync(kFullWarp, rows, lane);
#pragma unroll 1
    for (int row = lane_index(); row < gap_rows; row += kWarpSize)
      offsets.set(gap_first + row, offset - lane_index() + lane);
  }
}

template <class Row, class Column>
__global__ void __launch_bounds__(kGroupedThreads)
    place_tiles(Edges<Row, Column> edges, PayloadMoves payloads, RowOutputs outputs,
                volatile int* declined) {
  __shared__ GroupedTile<Row, Column> tile;
  const std::int64_t begin = block_index() * kGroupedTile;
  const auto count = static_cast<int>(min(edges.count - begin, std::int64_t{kGroupedTile}));
  const auto declines = [&](bool reason) {
    if (reason && *declined == 0) *declined = 1;
    return __syncthreads_or(reason) != 0;
  };
  if (declines(*declined != 0 || !tile.load(edges, begin))) return;
  const auto falls = tile.falls();
  if (declines(falls.rows)) return;
  const bool moves = __syncthreads_or(outputs.first_sorted_bit == 0 && falls.columns) != 0;

  bool is_in_order = true;
#pragma unroll 2
  for (int at = thread_index(); at < kGroupedTile; at += kGroupedThreads) {
    const std::int64_t first_row = tile.next_row(at - 1);
    start_rows(outputs.offsets, first_row,
               at < count ? static_cast<int>(tile.next_row(at) - first_row) : 0, begin + at);
    if (at >= count) continue;
    const std::int64_t place = begin + (moves ? tile.sorted_place(at, is_in_order) : at);
    outputs.indices.set(place, tile.column(at));
    payloads.move(begin + at, place);
  }
  if (!is_in_order) *declined = 1;
  if (begin + count < edges.count) return;
  for (std::int64_t row = tile.next_row(count - 1) + thread_index(); row <= edges.num_rows;
       row += kGroupedThreads) {
    outputs.offsets.set(row, edges.count);
  }
}

}  // namespace

bool place_grouped_edges(Cuda backend, const EdgeBatch& edges, const SortJob& job) {
  const Context& context = backend.context;
  const std::int64_t tiles = ceil_div(job.num_edges(), kGroupedTile);
  const Buffer<int> declined(backend.executor, 1);
  clear(context, declined.data(), sizeof(int));
  return with_ends(edges, [&]<class Row, class Column>(const Row* rows, const Column* columns) {
    const auto last_column = static_cast<Column>(std::min<std::int64_t>(
        job.scale.key_at(job.num_columns - 1), std::numeric_limits<Column>::max()));
    const Edges<Row, Column> input{rows,
                                   columns,
                                   job.num_edges(),
                                   job.num_rows(),
                                   static_cast<Column>(job.scale.key_at(0)),
                                   last_column};
    launch(context, probe_tiles<Row, Column>, {ceil_div(tiles, kGroupedThreads), kGroupedThreads},
           input, declined.data());
    if (read_back(context, declined.data()) != 0) return false;
    launch(context, place_tiles<Row, Column>, {tiles, kGroupedThreads}, input,
           PayloadMoves::of(job), RowOutputs(job), declined.data());
    return read_back(context, declined.data()) == 0;
  });
}

}  // namespace csrforge::cuda
