// Segments of one length need no search and no shared memory. Long ones are cut into chunks, a few
// lanes reduce each chunk, and the chunks' results are reduced in the same way.
#pragma once

#include <algorithm>
#include <new>

#include "core/buffer.hpp"
#include "core/cuda/launch.cuh"
#include "csrforge/detail/warp.cuh"
#include "primitives/segmented_reduce.hpp"

namespace csrforge::cuda {

inline constexpr int kEvenThreads = 256;
inline constexpr int kChunkItems = 1024;
inline constexpr int kItemsPerLane = 8;

struct Chunks {
  Chunks(std::int64_t segments, std::int64_t length)
      : length(length),
        per_segment(std::max<std::int64_t>(1, ceil_div(length, kChunkItems))),
        count(segments * per_segment),
        lane_bits(std::min(bits_for(length / kItemsPerLane), bits_for(kWarpSize))) {}

  [[nodiscard]] Grid grid() const {
    return {ceil_div(count << lane_bits, kEvenThreads), kEvenThreads};
  }

  std::int64_t length;
  std::int64_t per_segment;
  std::int64_t count;
  int lane_bits;
};

/// Reads `source`, and stores a chunk that is a whole segment; any other goes to `partials`.
template <class Reducer, class Source>
__global__ void __launch_bounds__(kEvenThreads)
    reduce_chunks(Chunks chunks, Source source, Reducer reducer, std::int64_t segment_items,
                  typename Reducer::Value* partials, int* faults) {
  const int lanes = 1 << chunks.lane_bits;
  const int lane = thread_index() & (lanes - 1);
  const std::int64_t chunk = ((block_index() * kEvenThreads) + thread_index()) >> chunks.lane_bits;
  const std::int64_t segment = partials == nullptr ? chunk : chunk / chunks.per_segment;
  const std::int64_t skipped = (chunk - (segment * chunks.per_segment)) * kChunkItems;
  const std::int64_t first = (segment * chunks.length) + skipped;
  const auto size = chunk < chunks.count
                        ? static_cast<int>(min(chunks.length - skipped, std::int64_t{kChunkItems}))
                        : 0;
  const auto load = [&](int at) { return source.load(first + at); };
  const auto value = detail::reduce_lanes<Reducer>(
      lanes == kWarpSize ? detail::reduce_strided<Reducer>(lane, size, kWarpSize, load)
                         : detail::reduce_strided<Reducer>(lane, size, lanes, load),
      lanes);
  if (lane != 0 || chunk >= chunks.count) return;
  if (partials != nullptr) {
    partials[chunk] = value;
  } else if (!reducer.store(chunk, value, segment_items) && faults != nullptr) {
    *faults = detail::kOverflow;
  }
}

struct GpuEvenSegments {
  /// Returns a mask of faults. Waits for the stream.
  template <class Reducer>
  static int reduce(const Executor& executor, const EvenSegments& segments,
                    const Reducer& reducer) {
    using Value = Reducer::Value;
    // The kernels write to pinned memory, since clearing and fetching a word would add a fifth.
    const SlotLease pinned =
        Reducer::kMayOverflow ? ExecutorAccess::context(executor).lease_slot() : nullptr;
    int* const faults = pinned ? new (pinned->bytes.get()) int{detail::kNoFault} : nullptr;
    const auto pass = [&]<class Source>(const Source& source, std::int64_t length) {
      const Chunks chunks(segments.count, length);
      Buffer<Value> partials(executor, chunks.per_segment > 1 ? chunks.count : 0);
      detail::launch_on(executor.stream(), reduce_chunks<Reducer, Source>, chunks.grid(), chunks,
                        source, reducer, segments.offsets.length, partials.data(), faults);
      return partials;
    };
    for (Buffer<Value> partials = pass(reducer, segments.offsets.length); partials.size() > 0;)
      partials = pass(Elements<Value>{partials.data()}, partials.size() / segments.count);
    executor.synchronize();
    return faults != nullptr ? *faults : int{detail::kNoFault};
  }
};

}  // namespace csrforge::cuda
