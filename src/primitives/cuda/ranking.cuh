// A counting sort's ranks, for a tile held in registers. Atomics in shared memory rank most tiles,
// and a warp's votes rank the rest stably, as in GPU multisplit (Ashkiani and others, 2016).
#pragma once

#include "primitives/cuda/block.cuh"

namespace csrforge::cuda {

inline constexpr int kDigitBits = 8;
inline constexpr int kDigits = 1 << kDigitBits;
inline constexpr int kNoDigit = -1;

__device__ inline unsigned lanes_before() { return (1U << lane_index()) - 1; }

/// Gives each item the next value of its digit's counter, in no promised order. Lanes that add to
/// one counter take turns, so those with the `crowded` digit are counted by a vote.
template <class Share, class DigitOf>
__device__ __forceinline__ void rank_by_atomics(const Share& share, unsigned* counters, int crowded,
                                                DigitOf digit_of,
                                                unsigned (&ranks)[Share::kItems]) {
  if (crowded == kNoDigit) {
    share.for_held([&](int round) { ranks[round] = atomicAdd(counters + digit_of(round), 1U); });
    return;
  }
  unsigned crowd = 0;
  share.for_rounds([&](int round) {
    const bool is_in_crowd = share.holds(round) && digit_of(round) == crowded;
    const unsigned lanes = __ballot_sync(kFullWarp, is_in_crowd);
    ranks[round] = crowd + __popc(lanes & lanes_before());
    if (share.holds(round) && !is_in_crowd)
      ranks[round] = atomicAdd(counters + digit_of(round), 1U);
    crowd += __popc(lanes);
  });
  const unsigned first =
      __shfl_sync(kFullWarp, lane_index() == 0 ? atomicAdd(counters + crowded, crowd) : 0, 0);
  share.for_held([&](int round) { ranks[round] += digit_of(round) == crowded ? first : 0; });
}

/// Which of the `active` lanes have this lane's digit. Faster than the match instruction, whose
/// time grows with the number of distinct values.
template <int Bits>
__device__ unsigned lanes_with(int digit, unsigned active) {
#pragma unroll
  for (int bit = 0; bit < Bits; ++bit) {
    // The compiler spends six instructions on this, where three or four do.
    unsigned alike = 0;
    asm volatile(
        "{ .reg .pred set;\n"
        "  setp.ne.u32 set, %1, 0;\n"
        "  vote.sync.ballot.b32 %0, set, 0xffffffff;\n"
        "  @!set not.b32 %0, %0; }"
        : "=r"(alike)
        : "r"(digit & (1 << bit)));
    active &= alike;
  }
  return active;
}

/// Adds to each item's rank the next value of its digit's counter, in input order. The counters
/// are the warp's own.
template <int Bits = kDigitBits, class Share, class DigitOf>
__device__ __forceinline__ void rank_by_votes(const Share& share, unsigned* counters,
                                              DigitOf digit_of, unsigned (&ranks)[Share::kItems]) {
  share.for_rounds([&](int round) {
    const int digit = digit_of(round);
    const unsigned peers = lanes_with<Bits>(digit, __ballot_sync(kFullWarp, share.holds(round)));
    const unsigned rank = counters[digit] + __popc(peers & lanes_before());
    __syncwarp();
    const bool is_last_peer = (peers >> lane_index()) == 1;
    if (is_last_peer) counters[digit] = rank + 1;
    __syncwarp();
    ranks[round] += rank;
  });
}

/// A bincount for each warp, in shared memory. Ranks that keep input order inside every warp then
/// keep it in the tile.
template <int Threads, int Digits = kDigits>
class WarpCounts {
 public:
  static_assert(Threads >= Digits);

  /// The calling warp's counters, at zero.
  __device__ unsigned* cleared() {
    unsigned* const own = of_[warp_index()];
    for (int digit = lane_index(); digit < Digits; digit += kWarpSize) own[digit] = 0;
    __syncwarp();
    return own;
  }

  /// Turns ranks inside a warp's digit into places in the grouped tile. It has passed a barrier
  /// when it returns, but is still reading the counters. Thread d gets the start and the size of
  /// the run of digit d.
  template <class Share, class DigitOf>
  __device__ __forceinline__ Scanned<unsigned> place(const Share& share, DigitOf digit_of,
                                                     unsigned (&ranks)[Share::kItems]) {
    __syncthreads();
    const int digit = thread_index();
    unsigned total = 0;
    if (digit < Digits) {
      for (const auto& warp : of_) total += warp[digit];
    }
    const unsigned first = block_scan<Threads>(total).before;
    if (unsigned start = first; digit < Digits) {
      for (auto& warp : of_) {
        const unsigned count = warp[digit];
        warp[digit] = start;
        start += count;
      }
    }
    __syncthreads();
    share.for_held([&](int round) { ranks[round] += of_[warp_index()][digit_of(round)]; });
    return {first, total};
  }

 private:
  unsigned of_[Threads / kWarpSize][Digits];
};

}  // namespace csrforge::cuda
