// How payloads follow their keys through the GPU's sort. They move as opaque words of 4 or 8 bytes.
#pragma once

#include <cstdint>

#include "core/cuda/launch.cuh"
#include "primitives/sort_edges.hpp"

namespace csrforge::cuda {

/// One word of every item of a payload, whose items are `stride` words long.
template <class WordType>
struct PayloadWords {
  using Word = WordType;
  /// Null gives each item its position.
  const Word* from;
  Word* to;
  int stride = 1;

  [[nodiscard]] __device__ Word load(std::int64_t begin, int place) const {
    return from != nullptr ? (from + (begin * stride))[place * stride]
                           : static_cast<Word>(begin + place);
  }
  __device__ void store(std::int64_t index, Word word) const { to[index * stride] = word; }
};

/// Two payloads of 4 bytes as one word.
struct PairedWords {
  using Word = std::uint64_t;
  PayloadWords<std::uint32_t> low;
  PayloadWords<std::uint32_t> high;

  [[nodiscard]] __device__ Word load(std::int64_t begin, int place) const {
    return low.load(begin, place) | (Word{high.load(begin, place)} << 32);
  }
  __device__ void store(std::int64_t index, Word word) const {
    low.store(index, static_cast<std::uint32_t>(word));
    high.store(index, static_cast<std::uint32_t>(word >> 32));
  }
};

/// One payload's move from one layout to the next. Without a payload, `bytes` is 0.
struct PayloadMove {
  const void* from = nullptr;
  void* to = nullptr;
  int bytes = 0;

  [[nodiscard]] CSRFORGE_HOST_DEVICE int word_count() const { return (bytes + 7) / 8; }

  template <class Word>
  [[nodiscard]] __device__ PayloadWords<Word> words(int first = 0, int stride = 1) const {
    return {static_cast<const Word*>(from) + first, static_cast<Word*>(to) + first, stride};
  }
};

struct PayloadMoves {
  PayloadMove moves[kMaxPayloads];
  /// Between levels, paired payloads may be joined into words of 8 bytes, in the first one's array.
  bool come_joined = false;
  bool go_joined = false;

  /// Returns the moves from the job's inputs to its outputs.
  static PayloadMoves of(const SortJob& job) {
    PayloadMoves all;
    for (PayloadMove* move = all.moves; const Payload& payload : job.payloads) {
      *move++ = {payload.input ? payload.input->data() : nullptr, payload.output.data(),
                 static_cast<int>(size_of(payload.output.type()))};
    }
    return all;
  }

  /// Makes the next move start where this one ends.
  void advance() {
    for (PayloadMove& move : moves) move.from = move.to;
    come_joined = go_joined;
  }

  [[nodiscard]] int count() const { return int{moves[0].bytes > 0} + int{moves[1].bytes > 0}; }
  [[nodiscard]] CSRFORGE_HOST_DEVICE bool are_paired() const {
    return moves[0].bytes == 4 && moves[1].bytes == 4;
  }
  [[nodiscard]] __device__ int word_count() const {
    return are_paired() ? 1 : moves[0].word_count() + moves[1].word_count();
  }

  /// Calls `use(words)` with the `index`th word of the items.
  template <class Use>
  __device__ __forceinline__ void with_word(int index, bool is_joined, Use use) const {
    if (are_paired() && !is_joined) {
      use(PairedWords{moves[0].words<std::uint32_t>(), moves[1].words<std::uint32_t>()});
      return;
    }
    const bool is_first = index < moves[0].word_count();
    const PayloadMove move = is_first ? moves[0] : moves[1];
    if (move.bytes == 4 && !is_joined) {
      use(move.words<std::uint32_t>());
    } else {
      use(move.words<std::uint64_t>(is_first ? index : index - moves[0].word_count(),
                                    move.word_count()));
    }
  }

  /// Moves one item's payloads, which are not joined.
  __device__ __forceinline__ void move(std::int64_t origin, std::int64_t place) const {
    for (int index = 0; index < word_count(); ++index)
      with_word(index, false,
                [&](const auto& words) { words.store(place, words.load(origin, 0)); });
  }
};

/// An item goes from `origin` in its tile to `place` in the output.
struct Route {
  int origin;
  std::int64_t place;
};

/// Takes a tile's payloads through shared memory, so that both loads and stores are in order. Each
/// word is loaded into registers while the keys, or the word before it, are being written.
template <class Share>
class PayloadCarrier {
 public:
  /// Starts loading the first word.
  __device__ __forceinline__ PayloadCarrier(const PayloadMoves& payloads, std::int64_t begin,
                                            int count)
      : payloads_(payloads), begin_(begin), count_(count) {
    load(0);
  }

  /// The `at`th item to be written takes `route_of(at)`. `before_writing` is a barrier.
  /// `room` has 8 bytes of shared memory for each item, which are free once all threads have come
  /// here.
  template <class RouteOf, class Barrier>
  __device__ __forceinline__ void deliver(void* room, RouteOf route_of, Barrier before_writing) {
    for (int index = 0; index < payloads_.word_count(); ++index) {
      __syncthreads();
      payloads_.with_word(index, payloads_.go_joined, [&]<class Words>(const Words& /*words*/) {
        for_own([&](int item, int at) { static_cast<Words::Word*>(room)[at] = own_[item]; });
      });
      load(index + 1);
      before_writing();
      payloads_.with_word(index, payloads_.go_joined, [&]<class Words>(const Words& words) {
#pragma unroll 4
        for (int at = thread_index(); at < count_; at += Share::kThreads) {
          const Route route = route_of(at);
          words.store(route.place, static_cast<const Words::Word*>(room)[route.origin]);
        }
      });
    }
  }

 private:
  template <class Use>
  __device__ __forceinline__ void for_own(Use use) const {
    int first = thread_index();
    // If the compiler knew this value, it would work out every place in advance and spill them.
    asm volatile("" : "+r"(first));
#pragma unroll
    for (int item = 0; item < Share::kItems; ++item) {
      if (item * Share::kThreads < count_ - first) use(item, first + (item * Share::kThreads));
    }
  }

  __device__ __forceinline__ void load(int index) {
    for (std::uint64_t& word : own_) word = 0;
    if (index >= payloads_.word_count()) return;
    payloads_.with_word(index, payloads_.come_joined, [&](const auto& words) {
      for_own([&](int item, int at) { own_[item] = words.load(begin_, at); });
    });
  }

  const PayloadMoves& payloads_;
  std::int64_t begin_;
  int count_;
  std::uint64_t own_[Share::kItems];
};

}  // namespace csrforge::cuda
