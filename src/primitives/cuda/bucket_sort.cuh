// Sorting one bucket in shared memory.
//
// Two bincounts do nearly all of it. The first, over the keys' leading bits, gives a
// piecewise-linear estimate of each key's rank. The second, over that estimate, leaves small groups
// to be ordered by comparison, as in Neubert's flashsort (1998). Clustered keys would make large
// groups; they take a sort whose time does not depend on their values.
#pragma once

#include <cstdint>

#include "core/host_device.hpp"
#include "primitives/cuda/ranking.cuh"
#include "primitives/cuda/tile.cuh"
#include "primitives/cuda/window_sort.cuh"

namespace csrforge::cuda {

inline constexpr int kFinishThreads = 512;
inline constexpr int kFinishBlocksPerSm = 2;
inline constexpr int kCellBits = 10;

constexpr int finish_items(std::size_t key_bytes, bool is_small) {
  if (key_bytes > 8) return 4;
  if (is_small) return 8;
  return key_bytes == 4 ? kWindow : 12;
}

template <class Key, bool Small = kSmallTiles>
using FinishShare = TileShare<kFinishThreads, finish_items(sizeof(Key), Small)>;

/// Spares a graph of clustered keys the estimates that would fail. Some blocks always try, and
/// leave word for the others. They race, which can change the time but not the result.
class EstimateRecord {
 public:
  /// `misses` has a bit for each of the latest tries.
  __device__ explicit EstimateRecord(unsigned* misses)
      : misses_(misses), seen_(thread_index() == 0 ? *misses_ : 0) {}

  /// Only thread 0 can say yes.
  [[nodiscard]] __device__ bool is_hopeless() const { return !is_scout() && seen_ == kAllMissed; }
  __device__ void note(bool missed) const {
    if (is_scout() && thread_index() == 0)
      *misses_ = ((*misses_ << 1) | unsigned{missed}) & kAllMissed;
  }

 private:
  static constexpr unsigned kAllMissed = 7;
  __device__ static bool is_scout() { return block_index() % 16 == 0; }

  volatile unsigned* misses_;
  unsigned seen_;
};

/// Lives in shared memory. A sort leaves the keys in order and, if `Tracked`, says in `origins`
/// where each came from, ties in their first order. It ends on a barrier.
template <class Key, bool Tracked, bool Small = kSmallTiles>
class BucketSort {
 public:
  using Share = FinishShare<Key, Small>;
  static constexpr int kItems = Share::kItems;
  static constexpr bool kInWindows = kItems == kWindow && !Tracked;

  std::uint16_t origins[Tracked ? Share::kCapacity : 8];

  /// Keys that are a multiple of kFinishThreads apart lie that far apart.
  __device__ Key& key(unsigned at) { return keys_[kInWindows ? window_place(at) : at]; }

  /// Room for a word of up to 8 bytes for each item, in place of the keys and all behind them.
  template <class Word>
  __device__ Word* room_for() {
    static_assert(sizeof(BucketSort) - sizeof(origins) >= sizeof(Word) * Share::kCapacity);
    return reinterpret_cast<Word*>(keys_);
  }

  /// Needs doing before `sort`; apart, so that it can overlap the loading of the keys.
  __device__ __forceinline__ void prepare(const Share& share) {
    cells_[thread_index()] = {};
    if (has_groups(share)) groups_[thread_index()] = {};
  }

  /// Sorts on bits `first_bit` up to `key_bits - 1`; there are none above.
  __device__ __forceinline__ void sort(const Share& share, Key (&own)[kItems], int first_bit,
                                       int key_bits, const EstimateRecord& record) {
    const bool is_hopeless = __syncthreads_or(record.is_hopeless()) != 0;
    if (first_bit >= key_bits) {
      put_unmoved(share, own);
      __syncthreads();
      return;
    }
    if (first_bit == 0 && !is_hopeless) {
      const bool is_sorted = sort_by_estimate(share, own, key_bits);
      record.note(!is_sorted);
      if (is_sorted) return;
    }
    if constexpr (kInWindows) {
      if (first_bit == 0) {
        put_unmoved(share, own);
        WindowSort(keys_, share.count()).sort_any();
        return;
      }
    }
    sort_by_radix(share, own, first_bit, key_bits);
  }

 private:
  /// Windows order four keys as cheaply as one.
  static constexpr int kGroupShift = kInWindows ? 2 : 0;
  static constexpr unsigned kLargestGroup = kInWindows ? 255 : 63;
  /// Where more than one key in kCostlyShare lies in a group above this size, comparing them all
  /// takes longer than the radix sort.
  static constexpr unsigned kLargestCheapGroup = 20;
  static constexpr unsigned kCostlyShare = 6;

  /// A thread's part of a bincount.
  template <int Size>
  struct alignas(Size % 4 == 0 ? 16 : 8) Counts {
    unsigned of[Size];

    /// Calls `use(count, start)` for each. All threads must call it.
    template <class Use>
    __device__ __forceinline__ void scan(Use use) {
      unsigned sum = 0;
      for (const unsigned count : of) sum += count;
      unsigned start = block_scan<kFinishThreads>(sum).before;
      for (unsigned& entry : of) {
        const unsigned count = entry;
        entry = use(count, start);
        start += count;
      }
    }
  };
  using OwnCells = Counts<(1 << kCellBits) / kFinishThreads>;
  using OwnGroups = Counts<(kItems >> kGroupShift)>;

  __device__ static bool has_groups(const Share& share) {
    return thread_index() * kItems < share.count();
  }
  __device__ unsigned& cell(unsigned at) { return reinterpret_cast<unsigned*>(cells_)[at]; }
  __device__ unsigned& group(unsigned at) { return reinterpret_cast<unsigned*>(groups_)[at]; }

  __device__ void put(unsigned at, Key value, unsigned origin) {
    key(at) = value;
    if constexpr (Tracked) origins[at] = origin;
  }

  __device__ __forceinline__ void put_unmoved(const Share& share, const Key (&own)[kItems]) {
    share.for_held([&](int round) { put(share.place(round), own[round], share.place(round)); });
  }

  __device__ __forceinline__ bool sort_by_estimate(const Share& share, const Key (&own)[kItems],
                                                   int key_bits) {
    const int spare_bits = static_cast<int>(8 * sizeof(Key)) - key_bits;
    const auto leading = [&](int round) {
      return static_cast<unsigned>((own[round] << spare_bits) >> ((8 * sizeof(Key)) - 32));
    };
    share.for_held([&](int round) { atomicAdd(&cell(leading(round) >> (32 - kCellBits)), 1U); });
    __syncthreads();
    OwnCells cells = cells_[thread_index()];
    cells.scan([](unsigned count, unsigned start) { return start | (count << 16); });
    cells_[thread_index()] = cells;
    __syncthreads();

    unsigned state[kItems];
    share.for_held([&](int round) {
      const unsigned span = cell(leading(round) >> (32 - kCellBits));
      state[round] =
          ((span & 0xffff) + __umulhi(leading(round) << kCellBits, span >> 16)) >> kGroupShift;
    });
    share.for_held([&](int round) { atomicAdd(&group(state[round]), 1U); });
    __syncthreads();
    if (!scan_groups(share)) return false;

    // The key's place goes above its group.
    share.for_held([&](int round) { state[round] |= atomicAdd(&group(state[round]), 1U) << 16; });
    share.for_held([&](int round) { put(state[round] >> 16, own[round], share.place(round)); });
    if constexpr (kInWindows) {
      WindowSort(keys_, share.count()).sort_nearly_sorted();
    } else {
      order_groups(share, own, state);
    }
    return true;
  }

  /// Turns each group's size into its start. Says whether they are small enough. Ends on a barrier.
  __device__ __forceinline__ bool scan_groups(const Share& share) {
    OwnGroups groups{};
    if (has_groups(share)) groups = groups_[thread_index()];
    unsigned largest = 0;
    groups.scan([&](unsigned count, unsigned start) {
      largest = max(largest, count);
      return start;
    });
    if (has_groups(share)) groups_[thread_index()] = groups;
    if (__syncthreads_or(largest > kLargestGroup) != 0) return false;
    if constexpr (kInWindows) return true;
    const int costly_groups = __syncthreads_count(largest > kLargestCheapGroup);
    return costly_groups * kLargestCheapGroup * kCostlyShare <= share.count();
  }

  static constexpr unsigned kStays = ~0U;

  __device__ __forceinline__ void order_groups(const Share& share, const Key (&own)[kItems],
                                               unsigned (&state)[kItems]) {
    __syncthreads();
    share.for_held([&](int round) {
      state[round] =
          place_in_group(state[round] & 0xffff, state[round] >> 16, own[round], share.place(round));
    });
    __syncthreads();
    share.for_held([&](int round) {
      if (state[round] != kStays) put(state[round], own[round], share.place(round));
    });
    __syncthreads();
  }

  /// Where a key belongs: its group's start, plus the members that go before it. Each group's
  /// counter has reached its end.
  __device__ __forceinline__ unsigned place_in_group(unsigned index, unsigned now, Key value,
                                                     unsigned origin) {
    const unsigned start = index > 0 ? group(index - 1) : 0;
    const unsigned end = group(index);
    if (end - start == 1) return kStays;
    unsigned place = start;
#pragma unroll 1
    for (unsigned at = start; at < end; ++at) {
      const Key other = key(at);
      place += other < value || (other == value && (Tracked ? origins[at] < origin : at < now));
    }
    return place == now ? kStays : place;
  }

  __device__ __forceinline__ void sort_by_radix(const Share& share, Key (&own)[kItems], int shift,
                                                int key_bits) {
    // The origin rides above the rank.
    unsigned state[kItems] = {};
    if constexpr (Tracked)
      share.for_held([&](int round) { state[round] = share.place(round) << 16; });
    while (true) {
      const auto digit_of = [&](int round) {
        return static_cast<int>(own[round] >> shift) & (kDigits - 1);
      };
      rank_by_votes(share, counts_.cleared(), digit_of, state);
      counts_.place(share, digit_of, state);
      share.for_held(
          [&](int round) { put(state[round] & 0xffff, own[round], state[round] >> 16); });
      __syncthreads();
      shift += kDigitBits;
      if (shift >= key_bits) return;
      share.for_held([&](int round) {
        own[round] = key(share.place(round));
        state[round] = Tracked ? unsigned{origins[share.place(round)]} << 16 : 0;
      });
    }
  }

  alignas(16) Key keys_[Share::kCapacity];
  OwnCells cells_[kFinishThreads];
  union {
    OwnGroups groups_[kFinishThreads];
    WarpCounts<kFinishThreads> counts_;
  };
};

}  // namespace csrforge::cuda
