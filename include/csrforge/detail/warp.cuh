// Moving and reducing values of any size among a warp's lanes. All lanes must call.
#pragma once

#include <cstring>

#include "csrforge/detail/launch.cuh"

namespace csrforge::detail {

template <class Value>
__device__ Value value_of_lane(Value value, int lane) {
  static_assert(sizeof(Value) % 4 == 0);
  std::int32_t words[sizeof(Value) / 4];
  memcpy(words, &value, sizeof(Value));
#pragma unroll
  for (int& word : words) word = __shfl_sync(kFullWarp, word, lane);
  memcpy(&value, words, sizeof(Value));
  return value;
}

/// The copy above would take this type through memory.
__device__ inline int128 value_of_lane(int128 value, int lane) {
  const auto high =
      static_cast<__uint128_t>(value_of_lane(static_cast<std::uint64_t>(value >> 64), lane));
  return static_cast<int128>((high << 64) | value_of_lane(static_cast<std::uint64_t>(value), lane));
}

/// Reduces each group of `lanes`, a power of two, into its first lane.
template <class Reducer, class Value>
__device__ Value reduce_lanes(Value value, int lanes) {
  for (int distance = lanes / 2; distance > 0; distance /= 2)
    value = Reducer::combine(value, value_of_lane(value, lane_index() ^ distance));
  return value;
}

/// One thread's share of a reduction: `load(first)`, `load(first + stride)` and so on below `end`,
/// with several loads in flight.
template <class Reducer, class Index, class Load>
__device__ auto reduce_strided(Index first, Index end, int stride, Load load) {
  constexpr int kLoads = 8;
  auto value = Reducer::identity();
  for (; first + ((kLoads - 1) * stride) < end; first += kLoads * stride) {
    decltype(value) loaded[kLoads];
#pragma unroll
    for (int at = 0; at < kLoads; ++at) loaded[at] = load(first + (at * stride));
#pragma unroll
    for (const auto& next : loaded) value = Reducer::combine(value, next);
  }
#pragma unroll
  for (int at = 0; at < kLoads - 1; ++at) {
    if (first + (at * stride) < end) value = Reducer::combine(value, load(first + (at * stride)));
  }
  return value;
}

}  // namespace csrforge::detail
