// A set of small ids, as one bit for each possible id and a scan of the words' counts. An id's rank
// is then two reads from arrays that fit a cache, where a hash table would miss it.
#pragma once

#include <cstdint>
#include <functional>

#include "core/element_types.hpp"

namespace csrforge {

/// Calls its argument for each of some arrays, which need not all be in memory at once.
using ForEachInput = std::function<void(const std::function<void(const Array&)>&)>;

class DenseSet {
 public:
  /// The inputs are on the executor's device, and their ids are from 0 to `largest`. The set takes
  /// at most a quarter of a byte for each of those.
  DenseSet(const Executor& executor, const ForEachInput& inputs, std::int64_t largest);

  [[nodiscard]] std::int64_t size() const { return size_; }
  /// Returns the members in ascending order. Neither call waits.
  [[nodiscard]] Array members(const Executor& executor, ElementType type) const;
  /// Returns each id's place among the members, or `size()` for one that is no member.
  [[nodiscard]] Array ranks_of(const Executor& executor, const Array& ids) const;

 private:
  Array bits_;
  Array ranks_;
  std::int64_t size_ = 0;
};

// The steps of a dense set. cuda/unique.cu instantiates them for the GPU.

inline constexpr int kIdsInWord = 64;

CSRFORGE_HOST_DEVICE inline int count_members(std::uint64_t word) {
#ifdef __CUDA_ARCH__
  return __popcll(word);
#else
  // Plain x86-64 has no instruction for this, and the compiler's own function is a slow call.
  word -= (word >> 1) & 0x5555555555555555;
  word = (word & 0x3333333333333333) + ((word >> 2) & 0x3333333333333333);
  return static_cast<int>((((word + (word >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101) >> 56);
#endif
}

struct CountMembers {
  const std::uint64_t* bits;
  IntegerWriter counts;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t word) const {
    counts.set(word, count_members(bits[word]));
  }
};

struct ListMembers {
  const std::uint64_t* bits;
  IntegerReader ranks;
  IntegerWriter members;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t word) const {
    std::int64_t rank = ranks[word];
    for (std::uint64_t left = bits[word]; left != 0; left &= left - 1)
      members.set(rank++, (word * kIdsInWord) + count_members(~left & (left - 1)));
  }
};

struct RankMembers {
  const std::uint64_t* bits;
  std::int64_t words;
  IntegerReader ranks;
  IntegerReader ids;
  IntegerWriter results;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t index) const {
    const auto id = static_cast<std::uint64_t>(ids[index]);
    const auto word = static_cast<std::int64_t>(id / kIdsInWord);
    const std::uint64_t bit = std::uint64_t{1} << (id % kIdsInWord);
    const bool is_member = word < words && (bits[word] & bit) != 0;
    results.set(index,
                is_member ? ranks[word] + count_members(bits[word] & (bit - 1)) : ranks[words]);
  }
  void prefetch(std::int64_t index) const {
    const auto word =
        static_cast<std::int64_t>(static_cast<std::uint64_t>(ids[index]) / kIdsInWord);
    if (word >= words) return;
    __builtin_prefetch(bits + word);
    ranks.prefetch(word);
  }
};

}  // namespace csrforge
