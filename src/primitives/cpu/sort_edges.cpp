// The CPU's sort. One partition makes buckets that fit a core's cache, and one thread radix sorts
// each.
#include "primitives/sort_edges.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/buffer.hpp"
#include "core/host_memory.hpp"
#include "csrforge/error.hpp"
#include "primitives/cpu/edge_items.hpp"
#include "primitives/cpu/partition.hpp"
#include "primitives/cpu/radix_sort.hpp"

namespace csrforge {
namespace cpu {
namespace {

// What a partition aims for, and what one thread may always sort by itself.
constexpr std::int64_t kTargetBucket = std::int64_t{1} << 14;
constexpr std::int64_t kLoneBucket = std::int64_t{1} << 19;

int partition_bits(std::int64_t items, int available) {
  return std::min({bits_for(ceil_div(items, kTargetBucket)), kMaxPartitionBits, available});
}

/// The edges whose keys are `first_key` up to `first_key + 2^bits - 1`.
template <class Item>
struct Bucket {
  std::span<Item> items;
  /// Where they start in the result.
  std::int64_t begin = 0;
  uint128 first_key = 0;
  int bits = 0;
};

template <class Item>
class Sorter {
 public:
  Sorter(Cpu backend, const SortJob& job, int position_bits)
      : backend_(backend),
        job_(job),
        column_bits_(job.column_bits()),
        position_bits_(position_bits),
        threads_(threads_for(job.num_edges() + job.num_rows(), backend.executor.threads())),
        spares_(threads_) {}

  bool sort(std::vector<EdgeBatch> batches, int shift) {
    const std::int64_t parts = ceil_div(job_.num_rows(), std::int64_t{1} << (shift - column_bits_));
    const InputEdges<Item> source(batches, job_, shift, position_bits_);
    const DigitCounts table(backend_, source, job_.num_edges(), parts);
    const Buffer<Item> grouped(backend_.executor, job_.num_edges());
    make_all_pages(
        {grouped.data(), grouped.size() * std::int64_t{sizeof(Item)}, ElementType::uint8});
    table.scatter(source, grouped.data());
    if (source.met_out_of_range()) return false;
    batches.clear();
    make_all_pages(job_.offsets);
    make_all_pages(job_.indices);
    for (const Payload& payload : job_.payloads) make_all_pages(payload.output);
    finish_parts(table, parts,
                 {{grouped.data(), static_cast<std::size_t>(job_.num_edges())}, 0, 0, shift});
    IntegerWriter(job_.offsets).set(job_.num_rows(), job_.num_edges());
    return true;
  }

 private:
  void make_all_pages(MutableArrayView array) const {
    parallel_ranges(threads_, static_cast<std::int64_t>(array.bytes()), std::int64_t{8} << 20,
                    [&](std::int64_t begin, std::int64_t end) {
                      make_pages(backend_.executor, array, begin, end);
                    });
  }

  /// `first` has all the parts' items, and otherwise describes part 0.
  void finish_parts(const DigitCounts& table, std::int64_t parts, const Bucket<Item>& first) {
    const auto part_at = [&](std::int64_t part) {
      return Bucket<Item>{first.items.subspan(table.start(part), table.count(part)),
                          first.begin + table.start(part),
                          first.first_key + (static_cast<uint128>(part) << first.bits), first.bits};
    };
    // With this share, the threads still end together and their spare buffers stay small.
    const std::int64_t largest =
        std::max(kLoneBucket, job_.num_edges() / (32L * std::max(threads_, 8)));
    const auto is_split = [&](std::int64_t part) {
      return table.count(part) > largest && first.bits > job_.first_sorted_bit();
    };
    parallel_tasks(threads_, parts, [&](std::int64_t part, int thread) {
      if (!is_split(part)) finish(part_at(part), spares_[thread]);
    });
    for (std::int64_t part = 0; part < parts; ++part) {
      if (is_split(part)) split(part_at(part));
    }
  }

  /// Puts all threads on a bucket that a hub made too large.
  void split(const Bucket<Item>& bucket) {
    const std::int64_t size = std::ssize(bucket.items);
    const int bits = partition_bits(size, bucket.bits - job_.first_sorted_bit());
    const int shift = bucket.bits - bits;
    const GroupedEdges<Item> source{bucket.items.data(), shift + position_bits_, bits};
    const DigitCounts table(backend_, source, size, std::int64_t{1} << bits);
    {
      // Copied back, so that memory does not grow with the depth.
      const Buffer<Item> grouped(backend_.executor, size);
      table.scatter(source, grouped.data());
      parallel_ranges(threads_, size, kGrain, [&](std::int64_t begin, std::int64_t end) {
        std::copy(grouped.data() + begin, grouped.data() + end, bucket.items.data() + begin);
      });
    }
    finish_parts(table, std::int64_t{1} << bits,
                 {bucket.items, bucket.begin, bucket.first_key, shift});
  }

  void finish(Bucket<Item> bucket, Buffer<Item>& spare) const {
    BitRange bits{position_bits_ + job_.first_sorted_bit(), position_bits_ + bucket.bits};
    // Lists often come sorted by one end or both. The checks give up at once on any other.
    const BitRange column{bits.first, std::min(bits.last, position_bits_ + column_bits_)};
    if (!is_sorted_on(bucket.items, bits)) {
      if (is_sorted_on(bucket.items, column)) bits.first = column.last;
      spare.make_room(backend_.executor, std::int64_t{1} << bits_for(std::ssize(bucket.items)));
      bucket.items = radix_sort(bucket.items, spare.data(), bits);
    }
    write_offsets(bucket);
    with_integers(job_.indices, [&](auto* indices) { write_indices(bucket, indices); });
    for (const Payload& payload : job_.payloads) write_payload(bucket, payload);
  }

  /// Writes the offsets of the rows whose first key lies in the bucket.
  void write_offsets(const Bucket<Item>& bucket) const {
    const auto row_from = [&](uint128 key) {
      const uint128 row = (key + low_mask<uint128>(column_bits_)) >> column_bits_;
      return static_cast<std::int64_t>(std::min<uint128>(row, job_.num_rows()));
    };
    const std::int64_t first_row = row_from(bucket.first_key);
    const std::int64_t rows = row_from(bucket.first_key + (uint128{1} << bucket.bits)) - first_row;
    with_integers(job_.offsets, [&]<class Offset>(Offset* all_offsets) {
      Offset* const offsets = all_offsets + first_row;
      std::fill_n(offsets, rows, 0);
      if (rows > 1) {
        const int shift = position_bits_ + column_bits_;
        const auto mask = low_mask<std::size_t>(bucket.bits - column_bits_);
        // Each row's last item leaves its end. Counting would make every store wait for the last.
        for (Offset end = 0; const Item item : bucket.items)
          offsets[static_cast<std::size_t>(item >> shift) & mask] = ++end;
      }
      for (Offset start = 0; Offset& offset : std::span(offsets, rows)) {
        const Offset end = std::exchange(offset, static_cast<Offset>(bucket.begin + start));
        start = std::max(start, end);
      }
    });
  }

  template <class Index>
  void write_indices(const Bucket<Item>& bucket, Index* indices) const {
    const auto first_column =
        static_cast<std::uint64_t>(bucket.first_key) & low_mask<std::uint64_t>(column_bits_);
    const auto mask = low_mask<std::uint64_t>(std::min(column_bits_, bucket.bits));
    const int shift = std::min<int>(position_bits_, (8 * sizeof(Item)) - 1);
    const KeyScale scale = job_.scale;
    std::ranges::transform(bucket.items, indices + bucket.begin, [=](Item item) {
      return static_cast<Index>(
          scale.key_at(first_column | (static_cast<std::uint64_t>(item >> shift) & mask)));
    });
  }

  void write_payload(const Bucket<Item>& bucket, const Payload& payload) const {
    const auto mask = low_mask<std::uint64_t>(position_bits_);
    const auto position = [mask](Item item) { return static_cast<std::int64_t>(item & mask); };
    std::int64_t at = bucket.begin;
    if (!payload.input) {
      for (const IntegerWriter output(payload.output); const Item item : bucket.items)
        output.set(at++, position(item));
      return;
    }
    const ValueArray input(payload.input);
    const ValueArray output(payload.output.data(), payload.output.type());
    constexpr std::size_t kAhead = 48;
    const std::span<const Item> items = bucket.items;
    for (std::size_t index = 0; index < items.size(); ++index) {
      if (index + kAhead < items.size()) input.prefetch(position(items[index + kAhead]));
      output.set(at++, input[position(items[index])]);
    }
  }

  Cpu backend_;
  const SortJob& job_;
  int column_bits_;
  int position_bits_;
  int threads_;
  std::vector<Buffer<Item>> spares_;
};

}  // namespace
}  // namespace cpu

bool sort_edges(Cpu backend, std::vector<EdgeBatch> batches, const SortJob& job) {
  using cpu::Sorter;
  // Merging shares out only the ordered edges evenly, so they must be most of the work.
  const std::int64_t enough = job.num_edges() - (job.num_edges() / 8);
  if (batches.front().rows.size() >= std::max(enough, job.num_rows())) {
    const std::int64_t ordered = cpu::count_ordered(backend, batches.front(), job);
    if (ordered >= enough) return cpu::merge_edges(backend, std::move(batches), ordered, job);
  }
  const int shift = job.key_bits() -
                    cpu::partition_bits(job.num_edges() + job.num_rows(), bits_for(job.num_rows()));
  const int position_bits = job.payloads.empty() ? 0 : bits_for(job.num_edges());
  const int item_bits = shift + position_bits;
  if (item_bits <= 32)
    return Sorter<std::uint32_t>(backend, job, position_bits).sort(std::move(batches), shift);
  if (item_bits <= 64)
    return Sorter<std::uint64_t>(backend, job, position_bits).sort(std::move(batches), shift);
  if (item_bits <= 128)
    return Sorter<uint128>(backend, job, position_bits).sort(std::move(batches), shift);
  throw DataError(
      "the graph's row, column and edge numbers together need over 128 bits; number its vertices "
      "densely");
}

}  // namespace csrforge
