// Atomic operations on words and on arrays of integers, for functors that run on either device.
#pragma once

#include <cstdint>

#include "core/host_device.hpp"
#include "csrforge/array.hpp"

namespace csrforge {

/// May be stale, so a word that looks free must still be won by `exchange_if`.
CSRFORGE_HOST_DEVICE inline std::uint64_t peek_word(const std::uint64_t* word) {
#ifdef __CUDA_ARCH__
  return *word;
#else
  return __atomic_load_n(word, __ATOMIC_RELAXED);
#endif
}

/// Also sees what the word's writer wrote before `publish_if`.
CSRFORGE_HOST_DEVICE inline std::uint64_t acquire_word(const std::uint64_t* word) {
#ifdef __CUDA_ARCH__
  std::uint64_t value = 0;
  asm volatile("ld.acquire.gpu.u64 %0, [%1];" : "=l"(value) : "l"(word) : "memory");
  return value;
#else
  return __atomic_load_n(word, __ATOMIC_ACQUIRE);
#endif
}

/// Stores `desired` if the word holds `expected`. Returns what it held.
CSRFORGE_HOST_DEVICE inline std::uint64_t exchange_if(std::uint64_t* word, std::uint64_t expected,
                                                      std::uint64_t desired) {
#ifdef __CUDA_ARCH__
  return atomicCAS(reinterpret_cast<unsigned long long*>(word), expected, desired);
#else
  __atomic_compare_exchange_n(word, &expected, desired, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
  return expected;
#endif
}

/// Does as `exchange_if`, after this thread's earlier writes have become visible.
CSRFORGE_HOST_DEVICE inline std::uint64_t publish_if(std::uint64_t* word, std::uint64_t expected,
                                                     std::uint64_t desired) {
#ifdef __CUDA_ARCH__
  __threadfence();
#endif
  return exchange_if(word, expected, desired);
}

CSRFORGE_HOST_DEVICE inline std::uint64_t fetch_add(std::uint64_t* word, std::uint64_t amount) {
#ifdef __CUDA_ARCH__
  return atomicAdd(reinterpret_cast<unsigned long long*>(word), amount);
#else
  return __atomic_fetch_add(word, amount, __ATOMIC_RELAXED);
#endif
}

/// Looks first, so that threads do not contend for a word whose bits are set already.
CSRFORGE_HOST_DEVICE inline void set_bits(std::uint64_t* word, std::uint64_t bits) {
  if ((peek_word(word) & bits) == bits) return;
#ifdef __CUDA_ARCH__
  atomicOr(reinterpret_cast<unsigned long long*>(word), bits);
#else
  __atomic_fetch_or(word, bits, __ATOMIC_RELAXED);
#endif
}

CSRFORGE_HOST_DEVICE inline void flip_bits(std::uint64_t* word, std::uint64_t bits) {
#ifdef __CUDA_ARCH__
  atomicXor(reinterpret_cast<unsigned long long*>(word), bits);
#else
  __atomic_fetch_xor(word, bits, __ATOMIC_RELAXED);
#endif
}

CSRFORGE_HOST_DEVICE inline void raise_to(std::uint64_t* word, std::uint64_t value) {
  for (std::uint64_t seen = peek_word(word); seen < value;) {
    const std::uint64_t held = exchange_if(word, seen, value);
    seen = held == seen ? value : held;
  }
}

/// An array of int32 or int64 that many threads change at once. A load may be stale.
class SharedIntegers {
 public:
  SharedIntegers(MutableArrayView array) : data_(array.data()), wide_(size_of(array.type()) == 8) {}

  CSRFORGE_HOST_DEVICE std::int64_t operator[](std::int64_t at) const {
#ifdef __CUDA_ARCH__
    return wide_ ? *wide(at) : *narrow(at);
#else
    return wide_ ? __atomic_load_n(wide(at), __ATOMIC_RELAXED)
                 : __atomic_load_n(narrow(at), __ATOMIC_RELAXED);
#endif
  }

  CSRFORGE_HOST_DEVICE void set(std::int64_t at, std::int64_t value) const {
#ifdef __CUDA_ARCH__
    wide_ ? *wide(at) = value : *narrow(at) = static_cast<int>(value);
#else
    wide_ ? __atomic_store_n(wide(at), value, __ATOMIC_RELAXED)
          : __atomic_store_n(narrow(at), static_cast<int>(value), __ATOMIC_RELAXED);
#endif
  }

  /// Returns the value before.
  // NOLINTNEXTLINE(modernize-use-nodiscard): most callers only add.
  CSRFORGE_HOST_DEVICE std::int64_t add(std::int64_t at, std::int64_t amount) const {
    if (wide_) return static_cast<std::int64_t>(fetch_add(word(at), amount));
#ifdef __CUDA_ARCH__
    return atomicAdd(narrow(at), static_cast<int>(amount));
#else
    return __atomic_fetch_add(narrow(at), static_cast<int>(amount), __ATOMIC_RELAXED);
#endif
  }

  /// Stores `desired` if the element is `expected`. Returns what it was.
  [[nodiscard]] CSRFORGE_HOST_DEVICE std::int64_t replace(std::int64_t at, std::int64_t expected,
                                                          std::int64_t desired) const {
    if (wide_) return static_cast<std::int64_t>(exchange_if(word(at), expected, desired));
    auto held = static_cast<int>(expected);
#ifdef __CUDA_ARCH__
    held = atomicCAS(narrow(at), held, static_cast<int>(desired));
#else
    __atomic_compare_exchange_n(narrow(at), &held, static_cast<int>(desired), false,
                                __ATOMIC_RELAXED, __ATOMIC_RELAXED);
#endif
    return held;
  }

  void prefetch(std::int64_t at) const { __builtin_prefetch(narrow(wide_ ? 2 * at : at)); }

 private:
  [[nodiscard]] CSRFORGE_HOST_DEVICE int* narrow(std::int64_t at) const {
    return static_cast<int*>(data_) + at;
  }
  [[nodiscard]] CSRFORGE_HOST_DEVICE std::int64_t* wide(std::int64_t at) const {
    return static_cast<std::int64_t*>(data_) + at;
  }
  [[nodiscard]] CSRFORGE_HOST_DEVICE std::uint64_t* word(std::int64_t at) const {
    return static_cast<std::uint64_t*>(data_) + at;
  }

  void* data_;
  bool wide_;
};

}  // namespace csrforge
