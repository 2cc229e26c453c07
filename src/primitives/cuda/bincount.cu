// Atomics on global memory are several times slower than reading the ids, and a hub makes them take
// turns. So where there are many ids, they are grouped into parts whose bins fit shared memory.
#include <algorithm>
#include <limits>

#include "core/cuda/context.hpp"
#include "primitives/bincount.hpp"
#include "primitives/cuda/part_counts.cuh"

namespace csrforge {
namespace cuda {
namespace {

constexpr int kAtomicThreads = 1024;
// Below this many ids, launching the passes costs more than they save.
constexpr std::int64_t kGroupsFrom = std::int64_t{1} << 21;
constexpr int kMostBinBits = 31;

/// Neighbouring lanes with one id add once, which spares sorted lists most of their atomics.
template <class Id, class Count>
__global__ void count_globally(const Id* ids, std::int64_t size, Count* counts, std::int64_t bins,
                               int* out_of_range) {
  const std::int64_t index = (block_index() * kAtomicThreads) + thread_index();
  const Id id = index < size ? ids[index] : -1;
  const bool starts_run = __shfl_up_sync(kFullWarp, id, 1) != id || lane_index() == 0;
  const unsigned later_starts = __ballot_sync(kFullWarp, starts_run) >> lane_index() >> 1;
  if (index >= size) return;
  if (!in_range(id, bins)) {
    *out_of_range = 1;
  } else if (starts_run) {
    add_to(counts + id,
           later_starts != 0 ? __ffs(static_cast<int>(later_starts)) : kWarpSize - lane_index());
  }
}

/// The most bits of an id that one part's bins can cover in this GPU's shared memory.
int most_low_bits(const Context& context) {
  const std::size_t room =
      context.shared_bytes_per_block() - kStaticSharedBytes - sizeof(PartStorage);
  return std::min(bits_for(static_cast<std::int64_t>(room / sizeof(unsigned)) + 1) - 1, 16);
}

/// Returns false, having written nothing, if tiles that are `centred` on their first ids do not do.
template <class Id, class Count>
bool count_in_parts(Cuda backend, const InputKeys<Id>& ids, IdStretches stretches, Digit digit,
                    bool centred, Count* counts, bool scans) {
  const auto& [executor, context] = backend;
  const std::int64_t bins = ids.num_rows;
  const std::int64_t parts = ceil_div(bins, std::int64_t{1} << digit.shift);
  const Buffer<std::uint16_t> lows(executor, stretches.tiles() * kGroupTile);
  const Buffer<std::uint16_t> starts(executor, stretches.tiles() * (digit.count() + 1));
  const Buffer<int> first_parts(executor, stretches.tiles());
  // The parts' ranges and two numbers follow the totals, so that one call clears them all.
  const Buffer<std::int64_t> totals(executor, (2 * parts) + 1);
  clear(context, totals.data(), totals.size() * sizeof(std::int64_t));
  int* const slice_count = reinterpret_cast<int*>(totals.data() + (2 * parts));
  const TileGroups groups{.stretches = stretches,
                          .digit = digit,
                          .scattered = centred ? slice_count + 1 : nullptr,
                          .lows = lows.data(),
                          .starts = starts.data(),
                          .first_parts = first_parts.data(),
                          .totals = totals.data(),
                          .ranges = reinterpret_cast<TileRange*>(totals.data() + parts)};
  launch(context, group_tiles<Id>, {stretches.tiles(), kGroupThreads}, ids.rows, bins, groups,
         ids.out_of_range);
  if (centred && read_back(context, groups.scattered) != 0) return false;

  const Buffer<std::int64_t> ids_before(executor, scans ? parts : 0);
  scan_counts(backend, {totals.data(), ids_before.size(), executor.device()},
              {ids_before.data(), ids_before.size(), executor.device()});
  // A few slices for each multiprocessor keep them all busy to the end.
  const std::int64_t slice_size =
      std::max<std::int64_t>(stretches.size / (3L * context.multiprocessors()), 2L * kGroupTile);
  const Buffer<Slice> slices(executor, 2 * ceil_div(stretches.size, slice_size));
  const PartCounts<Count> job{.groups = groups,
                              .counts = counts,
                              .bins = bins,
                              .slice_size = slice_size,
                              .slices = slices.data(),
                              .slice_count = slice_count,
                              .ids_before = scans ? ids_before.data() : nullptr};
  const std::size_t shared_bytes = sizeof(PartStorage) + (sizeof(unsigned) << digit.shift);
  launch(context, list_slices<Count>, {parts, kPartThreads}, job);
  launch(context, add_slices<Count>, {slices.size(), kPartThreads, shared_bytes}, job);
  launch(context, finish_parts<Count>, {parts, kPartThreads, shared_bytes}, job);
  return true;
}

/// Where a tile has ids of too many parts, a level of the sort comes first.
template <class Id, class Count>
void count_in_groups(Cuda backend, const InputKeys<Id>& ids, std::int64_t size, Count* counts,
                     bool scans) {
  using Key = std::uint32_t;
  const int bits = bits_for(ids.num_rows);
  const int low_bits = std::clamp(bits - kDigitBits, 0, most_low_bits(backend.context));
  const int part_bits = bits - low_bits;
  if (count_in_parts(backend, ids, {size}, {low_bits, std::min(part_bits, kMostPartBits)},
                     part_bits > kMostPartBits, counts, scans))
    return;

  const int top_bits = std::min(part_bits / 2, kDigitBits);
  const Digit top{bits - top_bits, top_bits};
  const Tiling tiling = tiling_of<Key>(backend.context, size);
  const Buffer<std::int64_t> places = place_digits<Key>(backend, ids, tiling, top);
  const Buffer<Key> grouped(backend.executor, size);
  scatter<Key, Ties::in_any_order>(backend, ids, tiling, top, places,
                                   PackedKeys{.low = grouped.data()});
  count_in_parts(backend,
                 InputKeys<std::int32_t>{.rows = reinterpret_cast<std::int32_t*>(grouped.data()),
                                         .num_rows = ids.num_rows,
                                         .out_of_range = ids.out_of_range},
                 {size, top.count(), places.data(), tiling.tiles}, {low_bits, part_bits - top_bits},
                 false, counts, scans);
}

}  // namespace
}  // namespace cuda

bool count_ids(Cuda backend, ArrayView ids, MutableArrayView results, BinResult wanted) {
  using namespace cuda;
  const MutableArrayView counts = counts_in(results, wanted);
  const std::int64_t bins = counts.size();
  const bool groups = ids.size() >= kGroupsFrom && bits_for(bins) <= kMostBinBits;
  // Shared memory holds 32-bit sums.
  const bool scans_parts =
      groups && wanted == BinResult::offsets && ids.size() <= std::numeric_limits<unsigned>::max();
  Mailbox<int> out_of_range(backend.context);
  with_integers(ids, [&]<class Id>(const Id* id_data) {
    with_integers(counts, [&]<class Count>(Count* count_data) {
      if (groups) {
        count_in_groups(
            backend,
            InputKeys<Id>{.rows = id_data, .num_rows = bins, .out_of_range = out_of_range.data()},
            ids.size(), count_data, scans_parts);
      } else {
        clear(backend.context, counts.data(), counts.bytes());
        launch(backend.context, count_globally<Id, Count>,
               {ceil_div(ids.size(), kAtomicThreads), kAtomicThreads}, id_data, ids.size(),
               count_data, bins, out_of_range.data());
      }
    });
  });
  if (wanted == BinResult::offsets && !scans_parts) scan_counts(backend, counts, results);
  return out_of_range.read() == 0;
}

}  // namespace csrforge
