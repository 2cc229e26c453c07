// Sorting one bucket in shared memory.
//
// Two bincounts do nearly all of it. The first, over the keys' leading bits, gives a
// piecewise-linear estimate of each key's rank. The second, over that estimate, leaves groups of a
// key or two, which order themselves by comparison. Clustered keys would make large groups; they
// take a radix sort.
#pragma once

#include <cstdint>

#include "primitives/cuda/stable_rank.cuh"
#include "primitives/cuda/tile.cuh"

namespace csrforge::cuda {

inline constexpr int kFinishThreads = 512;
inline constexpr int kFinishBlocksPerSm = 2;
inline constexpr int kCellBits = 10;
inline constexpr int kLargestGroup = 63;

template <class Key>
using FinishShare = TileShare<kFinishThreads, sizeof(Key) == 4 ? 16 : (sizeof(Key) == 8 ? 12 : 4)>;

/// Lives in shared memory. A sort leaves `keys` in order and, if `Tracked`, says in `origins` where
/// each came from, ties in their first order. It ends on a barrier.
template <class Key, bool Tracked>
class BucketSort {
 public:
  using Share = FinishShare<Key>;
  static constexpr int kItems = Share::kItems;

  std::uint16_t origins[Tracked ? Share::kCapacity : 8];
  alignas(16) Key keys[Share::kCapacity];

  /// Room for a word of up to 8 bytes for each item, in place of the keys and all behind them.
  template <class Word>
  __device__ Word* room_for() {
    static_assert(sizeof(BucketSort) - sizeof(origins) >= sizeof(Word) * Share::kCapacity);
    return reinterpret_cast<Word*>(keys);
  }

  /// Needs doing before `sort`; apart, so that it can overlap the loading of the keys.
  __device__ __forceinline__ void prepare(const Share& share) {
    reinterpret_cast<OwnCells*>(cells_)[thread_index()] = {};
    if (has_groups(share)) reinterpret_cast<OwnGroups*>(groups_)[thread_index()] = {};
  }

  /// Sorts on bits `first_bit` up to `key_bits - 1`; there are none above.
  __device__ __forceinline__ void sort(const Share& share, const Key (&own)[kItems], int first_bit,
                                       int key_bits) {
    __syncthreads();
    if (first_bit == 0 && key_bits > 0 && sort_by_estimate(share, own, key_bits)) return;
    share.for_held([&](int round) { put(share.place(round), own[round], share.place(round)); });
    __syncthreads();
    for (int shift = first_bit; shift < key_bits; shift += kDigitBits) radix_pass(share, shift);
  }

 private:
  static constexpr int kCells = 1 << kCellBits;
  static constexpr int kOwnCells = kCells / kFinishThreads;
  struct alignas(4 * kOwnCells) OwnCells {
    unsigned of[kOwnCells];
  };
  /// Group sizes are 16 bits, two to a word.
  struct alignas(kItems % 8 == 0 ? 16 : 8) OwnGroups {
    unsigned pairs[kItems / 2];
  };

  __device__ static bool has_groups(const Share& share) {
    return thread_index() * kItems <= share.count();
  }

  __device__ void put(unsigned at, Key key, unsigned origin) {
    keys[at] = key;
    if constexpr (Tracked) origins[at] = origin;
  }

  __device__ __forceinline__ bool sort_by_estimate(const Share& share, const Key (&own)[kItems],
                                                   int key_bits) {
    const int spare_bits = static_cast<int>(8 * sizeof(Key)) - key_bits;
    const auto leading = [&](int round) {
      return static_cast<unsigned>((own[round] << spare_bits) >> ((8 * sizeof(Key)) - 32));
    };
    share.for_held([&](int round) { atomicAdd(&cells_[leading(round) >> (32 - kCellBits)], 1U); });
    __syncthreads();
    scan_cells();
    __syncthreads();

    // Low half: the key's group, later its start. High half: its turn in the group, later the size
    // too.
    unsigned state[kItems];
    share.for_held([&](int round) {
      const unsigned cell = cells_[leading(round) >> (32 - kCellBits)];
      const unsigned group = (cell & 0xffff) + __umulhi(leading(round) << kCellBits, cell >> 16);
      const unsigned half = 16 * (group & 1);
      const unsigned before =
          atomicAdd(reinterpret_cast<unsigned*>(groups_) + (group / 2), 1U << half);
      state[round] = group | ((before >> half) << 16);
    });
    __syncthreads();
    if (__syncthreads_or(scan_groups(share))) return false;

    share.for_held([&](int round) {
      const unsigned group = state[round] & 0xffff;
      const unsigned turn = state[round] >> 16;
      const unsigned start = groups_[group];
      put(start + turn, own[round], share.place(round));
      state[round] = start | (turn << 16) | ((groups_[group + 1] - start) << 24);
    });
    __syncthreads();
    share.for_held([&](int round) {
      state[round] = place_in_group(state[round], own[round], share.place(round));
    });
    __syncthreads();
    share.for_held([&](int round) {
      if (state[round] != kStays) put(state[round], own[round], share.place(round));
    });
    __syncthreads();
    return true;
  }

  /// Turns each cell's count into its start, with the count in the high half.
  __device__ __forceinline__ void scan_cells() {
    OwnCells cells = reinterpret_cast<OwnCells*>(cells_)[thread_index()];
    int sum = 0;
    for (const unsigned count : cells.of) sum += static_cast<int>(count);
    unsigned start = block_scan<kFinishThreads>(sum).before;
    for (unsigned& cell : cells.of) {
      const unsigned count = cell;
      cell = start | (count << 16);
      start += count;
    }
    reinterpret_cast<OwnCells*>(cells_)[thread_index()] = cells;
  }

  /// Turns each group's size into its start. Says whether this thread met one that is too large.
  __device__ __forceinline__ bool scan_groups(const Share& share) {
    static_assert(((kLargestGroup + 1) & kLargestGroup) == 0);
    OwnGroups groups{};
    if (has_groups(share)) groups = reinterpret_cast<OwnGroups*>(groups_)[thread_index()];
    unsigned sums = 0;
    unsigned any = 0;
    for (const unsigned pair : groups.pairs) {
      sums += pair;
      any |= pair;
    }
    unsigned start =
        block_scan<kFinishThreads>(static_cast<int>((sums & 0xffff) + (sums >> 16))).before;
    if (has_groups(share)) {
      for (unsigned& pair : groups.pairs) {
        const unsigned sizes = pair;
        pair = (start * 0x10001U) + (sizes << 16);
        start = (pair >> 16) + (sizes >> 16);
      }
      reinterpret_cast<OwnGroups*>(groups_)[thread_index()] = groups;
    }
    if (thread_index() == 0) groups_[Share::kCapacity] = share.count();
    return (any & ~(kLargestGroup * 0x10001U)) != 0;
  }

  static constexpr unsigned kStays = ~0U;

  /// Where a key belongs: its group's start, plus the members that go before it.
  __device__ __forceinline__ unsigned place_in_group(unsigned state, Key key,
                                                     unsigned origin) const {
    const unsigned start = state & 0xffff;
    const unsigned end = start + (state >> 24);
    const unsigned now = start + ((state >> 16) & 0xff);
    if (end - start == 1) return kStays;
    unsigned place = start;
#pragma unroll 1
    for (unsigned at = start; at < end; ++at) {
      const Key other = keys[at];
      if constexpr (Tracked) {
        place += other < key || (other == key && origins[at] < origin);
      } else {
        place += other < key || (other == key && at < now);
      }
    }
    return place == now ? kStays : place;
  }

  __device__ __forceinline__ void radix_pass(const Share& share, int shift) {
    Key own[kItems];
    share.load(keys, own);
    // The origin rides above the rank.
    unsigned state[kItems] = {};
    if constexpr (Tracked)
      share.for_held(
          [&](int round) { state[round] = unsigned{origins[share.place(round)]} << 16; });
    rank_stably(
        share, counts_,
        [&](int round) { return static_cast<int>(own[round] >> shift) & (kDigits - 1); }, state);
    share.for_held([&](int round) { put(state[round] & 0xffff, own[round], state[round] >> 16); });
    __syncthreads();
  }

  alignas(16) unsigned cells_[kCells];
  union {
    alignas(16) std::uint16_t groups_[Share::kCapacity + 8];
    WarpCounts<kFinishThreads> counts_;
    std::uint32_t payload_room_[Tracked && sizeof(Key) == 4 ? Share::kCapacity : 1];
  };
};

}  // namespace csrforge::cuda
