// The last step of the GPU's sort: one block sorts one bucket and writes its part of the graph.
#pragma once

#include <cstdint>

#include "primitives/cuda/layouts.cuh"
#include "primitives/cuda/payloads.cuh"
#include "primitives/sort_edges.hpp"

namespace csrforge::cuda {

/// The edges whose keys lie at most `key_bits` bits above that of (`row`, `column`).
struct Bucket {
  std::int64_t begin = 0;
  std::int64_t row = 0;
  std::int64_t column = 0;
  /// How many rows, from `row` on, get their offsets from this bucket.
  std::int64_t rows = 0;
  int count = 0;
  int key_bits = 0;
};

/// The most edges that a bucket of such keys may hold.
int bucket_capacity(const Context& context, const PackedKeys& keys);

/// The keys and payloads may lie in the job's outputs. `estimate_misses` is a word of GPU memory
/// that starts at 0. Does not wait.
void finish_buckets(Cuda backend, const Bucket* buckets, std::int64_t count, const PackedKeys& keys,
                    const PayloadMoves& payloads, const SortJob& job, unsigned* estimate_misses);

}  // namespace csrforge::cuda
