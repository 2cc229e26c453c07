// The public segmented reductions: their checks, and the choice of a reducer for each type.
#include "primitives/segmented_reduce.hpp"

#include <fmt/format.h>

#include "core/element_types.hpp"
#include "core/trace.hpp"
#include "core/transfer.hpp"

namespace csrforge {
namespace {

template <class Layout>
void reduce_array(const Executor& executor, ArrayView values, const Layout& segments,
                  Reduction reduction, MutableArrayView results) {
  detail::require_array(executor, results, segments.count, reduced_type(values.type(), reduction),
                        "the result");
  const bool aligned =
      reinterpret_cast<std::uintptr_t>(values.data()) % size_of(values.type()) == 0;
  const Array local = aligned ? on_device(executor, values) : copy_to_device(executor, values);
  const auto reduce_as = [&]<class T>(const T* data) {
    on_backend(executor, [&](auto backend) {
      reduce_segments(backend, segments, Elements<T>{data}, reduction, results.data());
    });
  };
  if (!is_complex(local.type())) return with_reals(local, reduce_as);
  if (local.type() == ElementType::complex64)
    return reduce_as(static_cast<const Complex<float>*>(local.data()));
  reduce_as(static_cast<const Complex<double>*>(local.data()));
}

std::int64_t segments_between(ArrayView offsets) {
  require_integers(offsets, "offsets");
  if (offsets.size() == 0)
    throw UsageError("offsets must have one element more than there are segments");
  return offsets.size() - 1;
}

std::int64_t segments_in(ArrayView values, EqualSegments segments) {
  if (segments.count < 0 || segments.length < 0 ||
      int128{segments.count} * segments.length != values.size()) {
    throw UsageError(fmt::format("{} values are not {} segments of {}", values.size(),
                                 segments.count, segments.length));
  }
  return segments.count;
}

}  // namespace

void detail::require_no_fault(int faults) {
  if ((faults & kBadOffsets) != 0)
    throw DataError("the offsets do not rise from 0 to the number of values");
  if (faults != kNoFault) throw DataError("a segment's sum does not fit int64");
}

ElementType reduced_type(ElementType values, Reduction reduction) {
  if (!is_real(values) && !is_complex(values))
    throw UsageError(fmt::format("cannot reduce {}", name_of(values)));
  if (!is_integer(values)) return values;
  if (reduction == Reduction::mean) return ElementType::float64;
  return reduction == Reduction::sum ? ElementType::int64 : values;
}

void segmented_reduce(const Executor& executor, ArrayView values, ArrayView offsets,
                      Reduction reduction, MutableArrayView results) {
  const TraceRange trace;
  const std::int64_t count = segments_between(offsets);
  const Array local = on_device(executor, offsets);
  reduce_array(executor, values, Segments{local, count, values.size()}, reduction, results);
}

Array segmented_reduce(const Executor& executor, ArrayView values, ArrayView offsets,
                       Reduction reduction) {
  Array results(executor, segments_between(offsets), reduced_type(values.type(), reduction));
  segmented_reduce(executor, values, offsets, reduction, results);
  return results;
}

void segmented_reduce(const Executor& executor, ArrayView values, EqualSegments segments,
                      Reduction reduction, MutableArrayView results) {
  const TraceRange trace;
  reduce_array(executor, values,
               EvenSegments{{segments.length}, segments_in(values, segments), values.size()},
               reduction, results);
}

Array segmented_reduce(const Executor& executor, ArrayView values, EqualSegments segments,
                       Reduction reduction) {
  Array results(executor, segments_in(values, segments), reduced_type(values.type(), reduction));
  segmented_reduce(executor, values, segments, reduction, results);
  return results;
}

}  // namespace csrforge
