// The kernels that parse text. A block finds the line starts in its tile, a scan gives each to a
// thread, and every thread runs the grammar that the host runs.
#include <utility>
#include <vector>

#include "core/argument_batch.hpp"
#include "core/element_types.hpp"
#include "primitives/cuda/block.cuh"
#include "primitives/cuda/for_each.cuh"
#include "text/cuda/parse_tiles.hpp"
#include "text/line_starts.hpp"

namespace csrforge::text {
namespace {

using namespace cuda;

constexpr int kThreads = kTileBytes / kWarpSize;
static_assert(kThreads == kRoundLines);

/// Lists where lines start in the block's tile, and returns how many do.
__device__ int find_lines(const char* text, int size, int tile, std::uint16_t* starts) {
  // A warp looks at 32 bytes a round, and lane r keeps what round r found.
  const int first = tile + (warp_index() * kWarpSize * kWarpSize) + lane_index();
  unsigned found = 0;
#pragma unroll 8
  for (int round = 0; round < kWarpSize; ++round) {
    const int at = first + (round * kWarpSize);
    const char before = at > 0 && at < size ? text[at - 1] : '\n';
    const char here = at < size ? text[at] : '\n';
    const unsigned lanes =
        __ballot_sync(kFullWarp, at < size && (before == '\n' || (before == '\r' && here != '\n')));
    if (round == lane_index()) found = lanes;
  }
  const Scanned<int> lines = block_scan<kThreads>(__popc(found));
  for (int line = lines.before; found != 0; found &= found - 1) {
    starts[line++] = (thread_index() * kWarpSize) + __ffs(static_cast<int>(found)) - 1;
  }
  __syncthreads();
  return lines.total;
}

/// Each thread has parsed its line as if a row started there. This follows the rows from `next_row`
/// through the round's lines, and says whether the thread's line is one of them.
__device__ bool follow_rows(int first, int lines, int quoted_line_breaks, int& next_row) {
  __shared__ int lines_in_row[kThreads];
  lines_in_row[thread_index()] = 1 + quoted_line_breaks;
  __syncthreads();
  bool starts_row = false;
  for (next_row = max(next_row, first); next_row < min(lines, first + kThreads);
       next_row += lines_in_row[next_row - first])
    starts_row |= next_row == first + thread_index();
  return starts_row;
}

/// A thread stores attributes as it meets them, before it knows how many lines ahead of its own are
/// edges. This closes the gaps that the other lines have left.
__device__ void close_gaps(const ParsedTiles& parsed, bool is_edge, std::int64_t from,
                           std::int64_t to) {
  if (__syncthreads_or(is_edge && from != to ? 1 : 0) == 0) return;
  for (int at = 0; at < parsed.num_attributes; ++at) {
    const ValueArray values = parsed.attributes[at].values;
    const ValueBits value = is_edge ? values[from] : ValueBits{};
    __syncthreads();
    if (is_edge) values.set(to, value);
  }
}

template <bool Rich, bool HasAttributes>
__global__ void __launch_bounds__(kThreads, 4)
    parse_kernel(const char* __restrict__ text, int size, Dialect dialect, ParsedTiles parsed,
                 TileResult* results, bool is_first_pass) {
  __shared__ std::uint16_t starts[kTileBytes];
  TileResult& result = results[block_index()];
  if (!is_first_pass && !result.is_stale) return;
  const int skipped = is_first_pass ? 0 : result.lines_skipped;
  const int tile = static_cast<int>(block_index()) * kTileBytes;
  const int lines = find_lines(text, size, tile, starts);
  const std::int64_t first_place = block_index() * parsed.tile_edges;
  Tally tally;
  int stored = 0;
  int next_row = skipped;
  bool has_fault = false;
  for (int first = 0; first < lines; first += kThreads) {
    const int line = first + thread_index();
    bool starts_row = line >= next_row && line < lines;
    Row row{.kind = RowKind::blank};
    const std::int64_t own_place = first_place + stored + thread_index();
    if (starts_row) {
      const char* const at = text + tile + starts[line];
      if constexpr (HasAttributes) {
        row = parse_row<Rich>(at, text + size, dialect, text,
                              AttributeReader(parsed.attributes, parsed.num_attributes, own_place));
      } else {
        row = parse_row<Rich>(at, text + size, dialect, text);
      }
    }
    if (__syncthreads_or(row.kind == RowKind::fault || row.quoted_line_breaks > 0 ? 1 : 0) != 0) {
      starts_row = follow_rows(first, lines, row.quoted_line_breaks, next_row);
      has_fault = __syncthreads_or(starts_row && row.kind == RowKind::fault ? 1 : 0) != 0;
      if (has_fault) break;
    }
    if (starts_row) tally.add(row);
    const bool is_edge = starts_row && row.kind == RowKind::edge;
    const Scanned<int> place = block_scan<kThreads>(is_edge ? 1 : 0);
    const std::int64_t edge = first_place + stored + place.before;
    if (is_edge) parsed.edges[edge] = {row.source, row.destination};
    if (Rich && is_edge) parsed.weights.set(edge, row.weight);
    if constexpr (HasAttributes) close_gaps(parsed, is_edge, own_place, edge);
    stored += place.total;
  }
  tally = block_reduce<kThreads>(tally, [](Tally a, const Tally& b) {
    a.add(b);
    return a;
  });
  if (thread_index() == 0) {
    parsed.counts[block_index()] = stored;
    result = {tally, skipped, has_fault ? 0 : max(0, next_row - lines), has_fault};
  }
}

struct GatheredColumn {
  ValueArray from;
  ValueArray into;
};

/// A launch takes the host longer than a piece's column takes the GPU, so one gathers several.
__global__ void gather_kernel(ParsedTiles parsed, IntegerWriter sources, IntegerWriter destinations,
                              bool gathers_ids, ArgumentBatch<GatheredColumn> columns) {
  const int first = sum_of_earlier_blocks<kThreads, int>(parsed.counts);
  const std::int64_t first_place = block_index() * parsed.tile_edges;
  const ParsedEdge* const edges = parsed.edges + first_place;
  for (int at = thread_index(); at < parsed.counts[block_index()]; at += kThreads) {
    if (gathers_ids) {
      sources.set(first + at, edges[at].source);
      destinations.set(first + at, edges[at].destination);
    }
#pragma unroll
    for (const GatheredColumn& column : columns)
      column.into.set(first + at, column.from[first_place + at]);
  }
}

}  // namespace

void parse_tiles(const Context& context, const char* text, int size, const Dialect& dialect,
                 ParsedTiles parsed, TileResult* results, bool is_first_pass) {
  const auto plain_kernel =
      dialect.is_rich() ? parse_kernel<true, false> : parse_kernel<false, false>;
  launch(context, parsed.num_attributes > 0 ? parse_kernel<true, true> : plain_kernel,
         {ceil_div(size, kTileBytes), kThreads}, text, size, dialect, parsed, results,
         is_first_pass);
}

void gather_tiles(const Context& context, ParsedTiles parsed, int tiles, const ColumnList& columns,
                  const EdgeTable& edges) {
  std::vector<GatheredColumn> gathered;
  gathered.reserve(columns.size());
  for (std::size_t at = 0; at < columns.size(); ++at)
    gathered.push_back({columns[at].values, edges.columns[at].values});
  bool is_first_batch = true;
  for_each_argument_batch(gathered, [&](const ArgumentBatch<GatheredColumn>& batch) {
    launch(context, gather_kernel, {tiles, kThreads}, parsed, IntegerWriter(edges.sources),
           IntegerWriter(edges.destinations), std::exchange(is_first_batch, false), batch);
  });
}

}  // namespace csrforge::text

template void csrforge::for_each(Cuda, std::int64_t, const text::FindLineStarts&);
