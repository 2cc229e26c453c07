// The GPU's scan, in two passes: each block sums its stretch, and then scans it from the sum of the
// stretches before (reduce-then-scan; Merrill and Grimshaw, 2009).

#include "core/buffer.hpp"
#include "primitives/cuda/block.cuh"
#include "primitives/scan.hpp"

namespace csrforge {
namespace cuda {
namespace {

constexpr int kScanThreads = 256;
constexpr int kScanItems = 7;  // Odd, so that threads reading their own runs meet in no bank.
constexpr int kScanTile = kScanThreads * kScanItems;
constexpr int kMaxBlocks = 1024;

using Sum = std::uint64_t;

/// The values that some output depends on, with zeros after them.
template <class T>
struct Addends {
  const T* values;
  std::int64_t count;

  __device__ void load(std::int64_t tile, T (&loaded)[kScanItems]) const {
#pragma unroll
    for (std::int64_t item = 0; item < kScanItems; ++item) {
      const std::int64_t index = tile + (item * kScanThreads) + thread_index();
      loaded[item] = index < count ? values[index] : 0;
    }
  }
};

template <class T>
__global__ void sum_stretches(Addends<T> addends, std::int64_t stretch, Sum* totals) {
  Sum sum = 0;
  for (std::int64_t offset = 0; offset < stretch; offset += kScanTile) {
    T loaded[kScanItems];
    addends.load((block_index() * stretch) + offset, loaded);
    for (const T value : loaded) sum += static_cast<Sum>(value);
  }
  sum = block_scan<kScanThreads>(sum).total;
  if (thread_index() == 0) totals[block_index()] = sum;
}

template <class T>
__global__ void scan_stretches(Addends<T> addends, std::int64_t stretch, const Sum* totals,
                               IntegerWriter sums, std::int64_t outputs, int* overflowed) {
  __shared__ std::int64_t staged[kScanTile];
  std::int64_t* const run = staged + (std::ptrdiff_t{thread_index()} * kScanItems);
  Sum base = sum_of_earlier_blocks<kScanThreads, Sum>(totals);
  bool fit = true;
  for (std::int64_t tile = block_index() * stretch; tile < (block_index() + 1) * stretch;
       tile += kScanTile) {
    T loaded[kScanItems];
    addends.load(tile, loaded);
    for (int item = 0; item < kScanItems; ++item)
      staged[(item * kScanThreads) + thread_index()] = loaded[item];
    __syncthreads();
    Sum sum = 0;
    for (int item = 0; item < kScanItems; ++item) {
      loaded[item] = static_cast<T>(run[item]);
      sum += static_cast<Sum>(loaded[item]);
    }
    const Scanned<Sum> scanned = block_scan<kScanThreads>(sum);
    sum = base + scanned.before;
    base += scanned.total;
    for (int item = 0; item < kScanItems; ++item) {
      run[item] = static_cast<std::int64_t>(sum);
      fit &= advance_sum(sum, loaded[item], sums);
    }
    __syncthreads();
    for (int at = thread_index(); at < kScanTile && tile + at < outputs; at += kScanThreads) {
      sums.set(tile + at, staged[at]);
    }
  }
  if (!fit && overflowed != nullptr) *overflowed = 1;
}

void queue_scan(Cuda backend, ArrayView values, MutableArrayView sums, int* overflowed) {
  if (sums.size() == 0) return;
  const std::int64_t stretch = ceil_div(ceil_div(sums.size(), kScanTile), kMaxBlocks) * kScanTile;
  const std::int64_t blocks = ceil_div(sums.size(), stretch);
  const Buffer<Sum> totals(backend.executor, blocks - 1);
  with_integers(values, [&]<class T>(const T* data) {
    const Addends<T> addends{data, sums.size() - 1};
    launch(backend.context, sum_stretches<T>, {blocks - 1, kScanThreads}, addends, stretch,
           totals.data());
    launch(backend.context, scan_stretches<T>, {blocks, kScanThreads}, addends, stretch,
           totals.data(), IntegerWriter(sums), sums.size(), overflowed);
  });
}

}  // namespace
}  // namespace cuda

void scan_counts(Cuda backend, ArrayView counts, MutableArrayView sums) {
  cuda::queue_scan(backend, counts, sums, nullptr);
}

bool scan(Cuda backend, ArrayView values, MutableArrayView sums) {
  const Buffer<int> overflowed(backend.executor, 1);
  cuda::clear(backend.context, overflowed.data(), sizeof(int));
  cuda::queue_scan(backend, values, sums, overflowed.data());
  return cuda::read_back(backend.context, overflowed.data()) == 0;
}

}  // namespace csrforge
