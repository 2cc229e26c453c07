// Packing each edge into one key for CUB's radix sort (Adinets and Merrill's Onesweep, 2022), and
// unpacking the sorted keys into rows.
#include <algorithm>
#include <cstdint>
#include <cub/device/device_radix_sort.cuh>

#include "core/buffer.hpp"
#include "core/cuda/context.hpp"
#include "core/element_types.hpp"
#include "primitives/cuda/layouts.cuh"
#include "primitives/cuda/payloads.cuh"
#include "primitives/cuda/sorts.cuh"

namespace csrforge::cuda {
namespace {

using Key = std::uint64_t;
using Share = TileShare<256, 4>;

/// Keys, each with its position in the input if there are payloads.
struct Items {
  Buffer<Key> keys;
  Buffer<int> origins;

  Items(const Executor& executor, const SortJob& job)
      : keys(executor, job.num_edges()),
        origins(executor, job.payloads.empty() ? 0 : job.num_edges()) {}
};

template <class Id>
__global__ void pack_keys(InputKeys<Id, true> source, int count, Key* keys, int* origins) {
  const int begin = static_cast<int>(block_index()) * Share::kCapacity;
  const Share share(min(count - begin, Share::kCapacity));
  Key own[Share::kItems];
  source.load(share, begin, own);
  share.for_held([&](int round) {
    const int at = begin + share.place(round);
    keys[at] = own[round];
    if (origins != nullptr) origins[at] = at;
  });
}

/// Thread i writes entry i and the offset of row i.
__global__ void unpack_keys(const Key* keys, const int* origins, int count, std::int64_t num_rows,
                            RowOutputs outputs, PayloadMoves payloads) {
  const std::int64_t at = (block_index() * Share::kThreads) + thread_index();
  if (at < count) {
    outputs.indices.set(at, outputs.scale.key_at(keys[at] & low_mask<Key>(outputs.column_bits)));
    if (origins != nullptr) payloads.move(origins[at], at);
  }
  if (at <= num_rows) {
    const Key row_key = static_cast<Key>(at) << outputs.column_bits;
    outputs.offsets.set(at, count_before(count, [&](int index) { return keys[index] < row_key; }));
  }
}

}  // namespace

bool sort_whole_keys(Cuda backend, EdgeBatch edges, const SortJob& job) {
  const Context& context = backend.context;
  const auto count = static_cast<int>(job.num_edges());
  Mailbox<int> out_of_range(backend.context);
  const Items packed(backend.executor, job);
  with_integers(edges.rows, [&]<class Id>(const Id* /*rows*/) {
    launch(context, pack_keys<Id>, {ceil_div(count, Share::kCapacity), Share::kThreads},
           InputKeys<Id, true>::of(edges, job, out_of_range.data()), count, packed.keys.data(),
           packed.origins.data());
  });
  edges = {};

  const Items spare(backend.executor, job);
  cub::DoubleBuffer keys(packed.keys.data(), spare.keys.data());
  cub::DoubleBuffer origins(packed.origins.data(), spare.origins.data());
  const int first_bit = job.first_sorted_bit();
  // A key's top bit is never in use, and gives a single row something to sort on.
  const int end_bit = std::max(job.key_bits(), first_bit + 1);
  with_scratch(backend, [&](void* scratch, std::size_t& bytes) {
    return job.payloads.empty()
               ? cub::DeviceRadixSort::SortKeys(scratch, bytes, keys, count, first_bit, end_bit,
                                                context.stream())
               : cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, origins, count, first_bit,
                                                 end_bit, context.stream());
  });
  launch(
      context, unpack_keys,
      {ceil_div(std::max(job.num_edges(), job.offsets.size()), Share::kThreads), Share::kThreads},
      keys.Current(), origins.Current(), count, job.num_rows(), RowOutputs(job),
      PayloadMoves::of(job));
  return out_of_range.read() == 0;
}

}  // namespace csrforge::cuda
