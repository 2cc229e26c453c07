// The library's own uses of the segmented reduction in csrforge/detail/. For the GPU, a .cu file
// beside the source includes cuda/segmented_reduce.cuh and instantiates the Cuda overload.
#pragma once

#include <cstdint>

#include "core/backend.hpp"
#include "core/element_types.hpp"
#include "csrforge/detail/reducers.hpp"

namespace csrforge {

using detail::Complex;
using Segments = detail::Segments<IntegerReader>;
using EvenSegments = detail::Segments<detail::EvenOffsets>;

/// The source that reads an array.
template <class T>
struct Elements {
  using Item = T;
  const T* values;

  [[nodiscard]] CSRFORGE_HOST_DEVICE T load(std::int64_t item) const { return values[item]; }
};

template <class Layout, class Source>
void reduce_segments(Cpu backend, const Layout& segments, const Source& source, Reduction reduction,
                     void* results) {
  detail::reduce_source<detail::HostSegments>(backend.executor, segments, source, reduction,
                                              results);
}

/// Waits for the stream.
template <class Layout, class Source>
void reduce_segments(Cuda backend, const Layout& segments, const Source& source,
                     Reduction reduction, void* results);

/// A Reducer of nothing, for the sake of finding each item's segment.
template <class Functor>
struct Visiting {
  using Value = int;
  Functor functor;

  CSRFORGE_HOST_DEVICE static Value identity() { return 0; }
  CSRFORGE_HOST_DEVICE static Value combine(Value /*a*/, Value /*b*/) { return 0; }
  [[nodiscard]] CSRFORGE_HOST_DEVICE auto fetch(std::int64_t item) const {
    return functor.fetch(item);
  }
  template <class Fetched>
  [[nodiscard]] CSRFORGE_HOST_DEVICE Value finish(const Fetched& fetched,
                                                  std::int64_t segment) const {
    functor.finish(fetched, segment);
    return 0;
  }
  CSRFORGE_HOST_DEVICE static bool store(std::int64_t /*segment*/, Value /*value*/,
                                         std::int64_t /*items*/) {
    return true;
  }
};

template <class Functor>
void visit_segments(Cpu backend, const Segments& segments, const Functor& functor) {
  detail::require_no_fault(
      detail::HostSegments::reduce(backend.executor, segments, Visiting<Functor>{functor}));
}

template <class Functor>
void visit_segments(Cuda backend, const Segments& segments, const Functor& functor);

/// Calls `functor.finish(functor.fetch(item), segment)` for each item. Waits for the stream.
template <class Functor>
void visit_segments(const Executor& executor, const Segments& segments, const Functor& functor) {
  on_backend(executor, [&](auto backend) { visit_segments(backend, segments, functor); });
}

template <class Source>
Array reduce_segments(const Executor& executor, const Segments& segments, const Source& source,
                      Reduction reduction = Reduction::sum) {
  Array results(executor, segments.count,
                reduced_type(element_type_of<typename Source::Item>(), reduction));
  on_backend(executor, [&](auto backend) {
    reduce_segments(backend, segments, source, reduction, results.data());
  });
  return results;
}

}  // namespace csrforge
