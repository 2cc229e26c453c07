// The kernel that finishes buckets. A whole bucket fits in shared memory, so each key is read and
// written once, as in the local sort of Stehle and Jacobsen's hybrid radix sort (2017).
#include "core/element_types.hpp"
#include "primitives/cuda/bucket_sort.cuh"
#include "primitives/cuda/finish.cuh"

namespace csrforge::cuda {
namespace {

/// Writes a sorted bucket's indices and offsets.
template <class Key, bool Tracked>
__device__ __forceinline__ void write_rows(BucketSort<Key, Tracked>& sort, const Bucket& bucket,
                                           const RowOutputs& outputs) {
  const Key column_mask = low_mask<Key>(outputs.column_bits);
  outputs.indices.visit([&]<class Index>(Index* indices) {
    Index* const own = indices + bucket.begin + thread_index();
    const Key* const own_keys = &sort.key(thread_index());
    const std::uint64_t first = outputs.scale.key_at(bucket.column);
    const std::uint64_t step = outputs.scale.step();
#pragma unroll
    for (int at = 0; at < FinishShare<Key>::kCapacity; at += kFinishThreads) {
      if (at % (4 * kFinishThreads) == 0 && at >= bucket.count) break;
      if (at < bucket.count - thread_index())
        own[at] = static_cast<Index>(
            first + (step * static_cast<std::uint64_t>(own_keys[at] & column_mask)));
    }
  });
  for (std::int64_t row = thread_index(); row < bucket.rows; row += kFinishThreads) {
    const Key row_key = shift_left(static_cast<Key>(row), outputs.column_bits);
    outputs.offsets.set(bucket.row + row, bucket.begin + count_before(bucket.count, [&](int at) {
                                            return sort.key(at) < row_key;
                                          }));
  }
}

template <class Key, bool Tracked>
__global__ void __launch_bounds__(kFinishThreads, kFinishBlocksPerSm)
    finish_kernel(const Bucket* buckets, PackedKeys source, PayloadMoves payloads,
                  RowOutputs outputs, unsigned* estimate_misses) {
  using Sort = BucketSort<Key, Tracked>;
  Sort& sort = *shared_memory<Sort>();
  const EstimateRecord record(estimate_misses);
  const Bucket bucket = buckets[block_index()];
  const typename Sort::Share share(bucket.count);

  Key keys[Sort::kItems];
  source.load(share, bucket.begin, keys);
  sort.prepare(share);
  // Stored keys have lost their top bits, but their distance from the bucket's first key has not.
  const Key first_key = shift_left(static_cast<Key>(bucket.row), outputs.column_bits) +
                        static_cast<Key>(bucket.column);
  for (const Key mask = low_mask<Key>(bucket.key_bits); Key& key : keys)
    key = (key - first_key) & mask;
  sort.sort(share, keys, outputs.first_sorted_bit, bucket.key_bits, record);

  if constexpr (Tracked) {
    PayloadCarrier<typename Sort::Share> carrier(payloads, bucket.begin, bucket.count);
    write_rows(sort, bucket, outputs);
    carrier.deliver(
        sort.template room_for<std::uint64_t>(),
        [&](int at) { return Route{sort.origins[at], bucket.begin + at}; },
        [] { __syncthreads(); });
  } else {
    write_rows(sort, bucket, outputs);
  }
}

/// Calls `use(Key{})` with the narrowest type that holds the stored keys.
template <class Use>
auto with_key_type(const PackedKeys& keys, Use use) {
  if (keys.stored_bits() <= 32) return use(std::uint32_t{});
  if (keys.stored_bits() <= 64) return use(std::uint64_t{});
  return use(uint128{});
}

template <class Key, bool Tracked>
std::size_t bytes_to_finish(const Context& context) {
  return context.has_small_tiles() ? sizeof(BucketSort<Key, Tracked, true>)
                                   : sizeof(BucketSort<Key, Tracked, false>);
}

}  // namespace

int bucket_capacity(const Context& context, const PackedKeys& keys) {
  return with_key_type(keys, [&]<class Key>(Key) {
    return kFinishThreads * finish_items(sizeof(Key), context.has_small_tiles());
  });
}

void finish_buckets(Cuda backend, const Bucket* buckets, std::int64_t count, const PackedKeys& keys,
                    const PayloadMoves& payloads, const SortJob& job, unsigned* estimate_misses) {
  with_key_type(keys, [&]<class Key>(Key) {
    const bool tracked = !job.payloads.empty();
    launch(backend.context, tracked ? finish_kernel<Key, true> : finish_kernel<Key, false>,
           {count, kFinishThreads,
            (tracked ? bytes_to_finish<Key, true> : bytes_to_finish<Key, false>)(backend.context)},
           buckets, keys, payloads, RowOutputs(job), estimate_misses);
  });
}

}  // namespace csrforge::cuda
