// A stable counting sort's ranks, for a tile held in registers.
#pragma once

#include <cstdint>

#include "primitives/cuda/block.cuh"

namespace csrforge::cuda {

inline constexpr int kDigitBits = 8;
inline constexpr int kDigits = 1 << kDigitBits;

/// Shared memory: a bincount for each warp.
template <int Threads>
struct WarpCounts {
  std::uint16_t of[Threads / kWarpSize][kDigits];
};

/// Which of the `active` lanes have this lane's digit. Faster than the match instruction, whose
/// time grows with the number of distinct values.
__device__ inline unsigned lanes_with(int digit, unsigned active) {
#pragma unroll
  for (int bit = 0; bit < kDigitBits; ++bit) {
    const bool set = (digit & (1 << bit)) != 0;
    const unsigned lanes = __ballot_sync(kFullWarp, set);
    active &= set ? lanes : ~lanes;
  }
  return active;
}

/// Adds to `ranks[round]` the place of that item once the tile is grouped by `digit_of(round)`.
/// It has passed a barrier when it returns, but is still reading `counts`.
template <class Share, class DigitOf>
__device__ __forceinline__ void rank_stably(const Share& share, WarpCounts<Share::kThreads>& counts,
                                            DigitOf digit_of, unsigned (&ranks)[Share::kItems]) {
  static_assert(Share::kThreads >= kDigits);
  std::uint16_t* const own = counts.of[warp_index()];
  for (int digit = lane_index(); digit < kDigits; digit += kWarpSize) own[digit] = 0;
  __syncwarp();
  const unsigned lanes_before = (1U << lane_index()) - 1;
  share.for_rounds([&](int round) {
    const int digit = digit_of(round);
    const unsigned peers = lanes_with(digit, __ballot_sync(kFullWarp, share.holds(round)));
    const unsigned rank = own[digit] + __popc(peers & lanes_before);
    __syncwarp();
    const bool is_last_peer = (peers >> lane_index()) == 1;
    if (is_last_peer) own[digit] = rank + 1;
    __syncwarp();
    ranks[round] += rank;
  });
  __syncthreads();
  const int digit = thread_index();
  int total = 0;
  if (digit < kDigits) {
    for (const auto& warp : counts.of) total += warp[digit];
  }
  int start = block_scan<Share::kThreads>(total).before;
  if (digit < kDigits) {
    for (auto& warp : counts.of) {
      const int count = warp[digit];
      warp[digit] = start;
      start += count;
    }
  }
  __syncthreads();
  share.for_held([&](int round) { ranks[round] += own[digit_of(round)]; });
}

}  // namespace csrforge::cuda
