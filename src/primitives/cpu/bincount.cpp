// Few bins are counted as they are. Many are first grouped by their high bits, so that each thread
// counts into a range of its own that fits its cache.
#include "primitives/bincount.hpp"

#include <algorithm>
#include <atomic>

#include "core/buffer.hpp"
#include "core/element_types.hpp"
#include "core/host_memory.hpp"
#include "primitives/cpu/partition.hpp"
#include "primitives/scan.hpp"

namespace csrforge {
namespace {

constexpr int kCachedBits = 15;
constexpr std::int64_t kPagedIdsPerThread = std::int64_t{1} << 19;

/// Ids split at `shift`. One that has no bin is flagged and stands in as 0.
template <class Id>
struct SplitIds {
  const Id* ids;
  std::int64_t bins;
  int shift;
  std::atomic<bool>* out_of_range;

  template <class Use>
  void for_items(std::int64_t begin, std::int64_t end, Use use) const {
    const SplitIds local = *this;
    const auto mask = low_mask<std::uint64_t>(shift);
    for (std::int64_t index = begin; index < end; ++index) {
      std::int64_t id = local.ids[index];
      if (!in_range(id, local.bins)) [[unlikely]] {
        out_of_range->store(true, std::memory_order_relaxed);
        id = 0;
      }
      use(id >> local.shift, static_cast<std::uint32_t>(id & mask));
    }
  }

  template <class Use>
  void for_keys(std::int64_t begin, std::int64_t end, Use use) const {
    for_items(begin, end, [&](std::size_t digit, std::uint32_t /*low*/) { use(digit); });
  }
};

/// The first block of ids sets the counts, and each later one adds to them.
template <class Id, class Count>
bool count_block(Cpu backend, const Id* ids, std::int64_t size, Count* counts, std::int64_t bins,
                 bool is_first) {
  const int bits = bits_for(bins);
  const int shift =
      bits <= kCachedBits ? 0 : std::clamp(bits - cpu::kMaxPartitionBits, kCachedBits - 3, 32);
  const std::int64_t part_bins = std::int64_t{1} << shift;
  const std::int64_t parts = ceil_div(bins, part_bins);
  std::atomic<bool> out_of_range = false;
  const SplitIds<Id> source{ids, bins, shift, &out_of_range};
  const cpu::DigitCounts table(backend, source, size, parts);
  if (out_of_range) return false;
  if (shift == 0) {
    for (std::int64_t bin = 0; bin < bins; ++bin)
      counts[bin] = static_cast<Count>(table.count(bin) + (is_first ? 0 : counts[bin]));
    return true;
  }
  const Buffer<std::uint32_t> grouped(backend.executor, size);
  table.scatter(source, grouped.data());
  parallel_tasks(threads_for(size + bins, backend.executor.threads()), parts,
                 [&](std::int64_t part, int) {
                   Count* const own = counts + (part * part_bins);
                   if (is_first)
                     std::fill_n(own, std::min(part_bins, bins - (part * part_bins)), 0);
                   for (const std::uint32_t low :
                        std::span(grouped.data() + table.start(part), table.count(part)))
                     ++own[low];
                 });
  return true;
}

}  // namespace

bool count_ids(Cpu backend, ArrayView ids, MutableArrayView results, BinResult wanted) {
  const MutableArrayView counts = counts_in(results, wanted);
  // Grouping writes all over its buffer, so all of a mapped one would be resident.
  const std::int64_t block =
      is_file_backed(backend.executor)
          ? std::max(counts.size(), backend.executor.threads() * kPagedIdsPerThread)
          : ids.size();
  const bool have_bins = with_integers(ids, [&](const auto* id_data) {
    return with_integers(counts, [&](auto* count_data) {
      std::int64_t begin = 0;
      do {
        if (!count_block(backend, id_data + begin, std::min(block, ids.size() - begin), count_data,
                         counts.size(), begin == 0))
          return false;
      } while ((begin += block) < ids.size());
      return true;
    });
  });
  if (have_bins && wanted == BinResult::offsets) scan_counts(backend, counts, results);
  return have_bins;
}

}  // namespace csrforge
