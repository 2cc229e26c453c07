// The four reductions, over any source of items. A source has an `Item` type, and gets its items as
// a Reducer gets its values.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include "csrforge/detail/segments.hpp"
#include "csrforge/primitives.hpp"

namespace csrforge::detail {

/// std::complex is aligned only for its parts, which halves the speed of a GPU's loads.
template <class Part>
struct alignas(2 * sizeof(Part)) Complex {
  Part real;
  Part imag;
};

template <class T>
inline constexpr bool kIsComplex = false;
template <class Part>
inline constexpr bool kIsComplex<Complex<Part>> = true;

/// The caller's results need be aligned only for their parts.
template <class T>
CSRFORGE_HOST_DEVICE void put(void* results, std::int64_t at, T value) {
  if constexpr (kIsComplex<T>) {
    put(results, 2 * at, value.real);
    put(results, (2 * at) + 1, value.imag);
  } else {
    static_cast<T*>(results)[at] = value;
  }
}

/// Sums and means. Integers add exactly, and anything else as doubles that are rounded once.
template <class T>
struct Adding {
  using Value = std::conditional_t<std::is_integral_v<T>,
                                   std::conditional_t<sizeof(T) == 4, std::int64_t, int128>,
                                   std::conditional_t<kIsComplex<T>, Complex<double>, double>>;
  static constexpr bool kMayOverflow = std::is_same_v<Value, int128>;
  void* results;
  bool divides;

  CSRFORGE_HOST_DEVICE static Value identity() { return {}; }

  [[nodiscard]] CSRFORGE_HOST_DEVICE Value value_of(T item) const {
    if constexpr (kIsComplex<T>) {
      return {item.real, item.imag};
    } else {
      return item;
    }
  }

  CSRFORGE_HOST_DEVICE static Value combine(Value a, Value b) {
    if constexpr (kIsComplex<T>) {
      return {a.real + b.real, a.imag + b.imag};
    } else {
      return a + b;
    }
  }

  [[nodiscard]] CSRFORGE_HOST_DEVICE bool store(std::int64_t at, Value sum,
                                                std::int64_t items) const {
    const auto finish = [&](double total) {
      return divides ? total / static_cast<double>(items) : total;
    };
    if constexpr (kIsComplex<T>) {
      using Part = decltype(T::real);
      put(results, at, T{static_cast<Part>(finish(sum.real)), static_cast<Part>(finish(sum.imag))});
    } else if constexpr (std::is_floating_point_v<T>) {
      put(results, at, static_cast<T>(finish(sum)));
    } else if (divides) {
      put(results, at, finish(static_cast<double>(sum)));
    } else {
      put(results, at, static_cast<std::int64_t>(sum));
      return sum == static_cast<std::int64_t>(sum);
    }
    return true;
  }
};

template <class T>
inline constexpr T kHighest =
    std::numeric_limits<T>::has_infinity ? std::numeric_limits<T>::infinity()
                                         : std::numeric_limits<T>::max();

/// The least item, or the greatest as the least of the reversed items, which spares a kernel.
template <class T>
struct Picking {
  using Value = T;
  static constexpr bool kMayOverflow = false;
  void* results;
  bool reverses;

  CSRFORGE_HOST_DEVICE static Value identity() {
    if constexpr (kIsComplex<T>) {
      return {kHighest<decltype(T::real)>, kHighest<decltype(T::real)>};
    } else {
      return kHighest<T>;
    }
  }

  [[nodiscard]] CSRFORGE_HOST_DEVICE Value value_of(T item) const {
    if constexpr (kIsComplex<T>) {
      return reverses ? T{-item.real, -item.imag} : item;
    } else if constexpr (std::is_integral_v<T>) {
      return reverses ? ~item : item;
    } else {
      return reverses ? -item : item;
    }
  }

  /// A NaN wins.
  CSRFORGE_HOST_DEVICE static Value combine(Value a, Value b) {
    if constexpr (kIsComplex<T>) {
      const bool is_less = (a.real < b.real) | ((a.real == b.real) & (a.imag <= b.imag));
      return ((is_less & (b.imag == b.imag)) | (a.real != a.real) | (a.imag != a.imag)) ? a : b;
    } else {
      return ((a <= b) | (a != a)) ? a : b;
    }
  }

  [[nodiscard]] CSRFORGE_HOST_DEVICE bool store(std::int64_t at, Value least,
                                                std::int64_t /*items*/) const {
    put(results, at, value_of(least));
    return true;
  }
};

/// The Reducer that applies an operation to a source's items.
template <class Operation, class Source>
struct Reducing : Operation {
  Source source;

  [[nodiscard]] CSRFORGE_HOST_DEVICE Operation::Value load(std::int64_t item) const
    requires(!LoadsBySegment<Source>)
  {
    return Operation::value_of(source.load(item));
  }
  [[nodiscard]] CSRFORGE_HOST_DEVICE auto fetch(std::int64_t item) const
    requires LoadsBySegment<Source>
  {
    return source.fetch(item);
  }
  template <class Fetched>
  [[nodiscard]] CSRFORGE_HOST_DEVICE Operation::Value finish(const Fetched& fetched,
                                                             std::int64_t segment) const {
    return Operation::value_of(source.finish(fetched, segment));
  }
};

/// `Backend` is HostSegments or GpuSegments, and `results` have the `reduced_type`.
template <class Backend, class Offsets, class Source>
void reduce_source(const Executor& executor, const Segments<Offsets>& segments,
                   const Source& source, Reduction reduction, void* results) {
  using Item = Source::Item;
  const bool adds = reduction == Reduction::sum || reduction == Reduction::mean;
  require_no_fault(adds ? Backend::reduce(executor, segments,
                                          Reducing<Adding<Item>, Source>{
                                              {results, reduction == Reduction::mean}, source})
                        : Backend::reduce(executor, segments,
                                          Reducing<Picking<Item>, Source>{
                                              {results, reduction == Reduction::max}, source}));
}

}  // namespace csrforge::detail
