// The kernel behind `reduce_items`. Each block reduces its tiles, and one block then reduces their
// results. The grid depends only on the count, so floats add in the same order every time.
#pragma once

#include <algorithm>

#include "core/buffer.hpp"
#include "primitives/cuda/block.cuh"
#include "primitives/reduce.hpp"

namespace csrforge {
namespace cuda {

inline constexpr int kReduceThreads = 256;
inline constexpr int kReduceItems = 8;
inline constexpr int kReduceTile = kReduceThreads * kReduceItems;
inline constexpr int kReduceMaxBlocks = 4096;

template <class Reducer>
__global__ void reduce_kernel(std::int64_t count, Reducer reducer,
                              typename Reducer::Value* results) {
  using Value = Reducer::Value;
  Value partial = Reducer::identity();
  const std::int64_t stride = std::int64_t{gridDim.x} * kReduceTile;
  std::int64_t first = (block_index() * kReduceTile) + thread_index();
  // A test for the end around each load would keep them from overlapping.
  for (; first + (kReduceTile - kReduceThreads) < count; first += stride) {
    Value loaded[kReduceItems];
#pragma unroll
    for (std::int64_t item = 0; item < kReduceItems; ++item)
      loaded[item] = reducer.load(first + (item * kReduceThreads));
#pragma unroll
    for (const Value& value : loaded) partial = Reducer::combine(partial, value);
  }
#pragma unroll 1
  for (; first < count; first += kReduceThreads)
    partial = Reducer::combine(partial, reducer.load(first));
  partial = block_reduce<kReduceThreads>(partial,
                                         [](Value a, Value b) { return Reducer::combine(a, b); });
  if (thread_index() == 0) results[block_index()] = partial;
}

/// Reduces the results of the blocks of a first pass.
template <class Reducer>
struct Partials {
  using Value = Reducer::Value;
  const Value* values;

  __device__ static Value identity() { return Reducer::identity(); }
  [[nodiscard]] __device__ Value load(std::int64_t index) const { return values[index]; }
  __device__ static Value combine(Value a, Value b) { return Reducer::combine(a, b); }
};

}  // namespace cuda

template <class Reducer>
Reducer::Value reduce_items(Cuda backend, std::int64_t count, const Reducer& reducer) {
  using namespace cuda;
  const std::int64_t blocks =
      std::clamp<std::int64_t>(ceil_div(count, kReduceTile), 1, kReduceMaxBlocks);
  const Buffer<typename Reducer::Value> results(backend.executor, blocks + 1);
  launch(backend.context, reduce_kernel<Reducer>, {blocks, kReduceThreads}, count, reducer,
         results.data());
  launch(backend.context, reduce_kernel<Partials<Reducer>>, {1, kReduceThreads}, blocks,
         Partials<Reducer>{results.data()}, results.data() + blocks);
  return read_back(backend.context, results.data() + blocks);
}

}  // namespace csrforge
