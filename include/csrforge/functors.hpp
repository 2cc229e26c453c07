// Runs the program's own functors over arrays and rows. Mark a functor's call CSRFORGE_HOST_DEVICE:
// in a file that nvcc compiles it runs on either device, and in any other on the CPU. It is copied,
// and called from many threads in no set order. Every array, and whatever the functor points to,
// is on the executor's device.
#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "csrforge/detail/reducers.hpp"
#include "csrforge/graph.hpp"

#ifdef __CUDACC__
#include "csrforge/detail/segments.cuh"
#include "csrforge/detail/transform.cuh"
#endif

namespace csrforge {
namespace detail {

template <class>
using ViewOf = ArrayView;

/// Throws UsageError unless the graph is on the executor's device and its arrays fit each other.
[[gnu::visibility("default")]] void require_rows(const Executor& executor, const Graph& graph);

[[noreturn]] inline void refuse_gpu_functor() {
  throw UsageError("a functor runs on the GPU only if nvcc compiles the file that passes it");
}

template <class Weight, class Functor>
struct Neighbors {
  using Item = std::invoke_result_t<const Functor&, std::int64_t, std::int64_t, Weight>;
  static_assert(std::is_signed_v<Item> && Element<Item>,
                "the functor must return int32_t, int64_t, float or double");
  Functor functor;
  IntegerReader indices;
  const Weight* weights;
  Weight one;

  struct Entry {
    std::int64_t neighbor;
    Weight weight;
  };

  [[nodiscard]] CSRFORGE_HOST_DEVICE Entry fetch(std::int64_t entry) const {
    return {indices.non_negative(entry), weights != nullptr ? weights[entry] : one};
  }
  [[nodiscard]] CSRFORGE_HOST_DEVICE Item finish(const Entry& entry, std::int64_t row) const {
    return functor(row, entry.neighbor, entry.weight);
  }
};

}  // namespace detail

// The two compilers make different functions of these, and a program may hold both.
#ifdef __CUDACC__
inline namespace with_gpu {
#else
inline namespace cpu_only {
#endif

/// Sets `results[i] = functor(inputs[i]...)`. Name the inputs' element types:
/// `transform<float, float>(executor, results, functor, x, y)`. `results` has the type that the
/// functor returns, and may be one of the inputs. Does not wait for the stream.
template <Element... Inputs, class Functor>
void transform(const Executor& executor, MutableArrayView results, const Functor& functor,
               detail::ViewOf<Inputs>... inputs) {
  using Result = std::invoke_result_t<const Functor&, Inputs...>;
  const std::int64_t count = results.size();
  detail::require_array(executor, results, count, element_type_of<Result>(), "the result");
  (detail::require_array(executor, inputs, count, element_type_of<Inputs>(), "an input"), ...);
  auto* const into = static_cast<Result*>(results.data());
  if (executor.device().is_cuda()) {
#ifdef __CUDACC__
    return detail::run_on_gpu(executor, [&] {
      detail::transform_on_gpu(executor, count, functor, into,
                               static_cast<const Inputs*>(inputs.data())...);
    });
#else
    detail::refuse_gpu_functor();
#endif
  }
  constexpr std::int64_t kTask = std::int64_t{1} << 15;
  detail::run_tasks(executor, detail::ceil_div(count, kTask), [&](std::int64_t task) {
    const Functor local = functor;  // A copy that the stores cannot alias.
    for (std::int64_t at = task * kTask, end = std::min(count, at + kTask); at < end; ++at)
      into[at] = local(static_cast<const Inputs*>(inputs.data())[at]...);
  });
}

/// The same into a new array.
template <Element First, Element... Others, class Functor>
Array transform(const Executor& executor, const Functor& functor, ArrayView first,
                detail::ViewOf<Others>... others) {
  Array results(executor, first.size(),
                element_type_of<std::invoke_result_t<const Functor&, First, Others...>>());
  transform<First, Others...>(executor, results, functor, first, others...);
  return results;
}

/// Reduces `functor(row, neighbor, weight)` over each row, as `segmented_reduce` would reduce those
/// values, but without storing them. Row and neighbour are int64. `Weight` is the type of the
/// graph's weights; where it has none, each is 1. The functor returns int32_t, int64_t, float or
/// double. Waits for the stream.
template <Element Weight = double, class Functor>
void reduce_neighbors(const Executor& executor, const Graph& graph, const Functor& functor,
                      Reduction reduction, MutableArrayView results) {
  using Source = detail::Neighbors<Weight, Functor>;
  detail::require_rows(executor, graph);
  detail::require_array(executor, results, graph.num_rows(),
                        reduced_type(element_type_of<typename Source::Item>(), reduction),
                        "the result");
  const Source source{functor, graph.indices,
                      graph.weights ? graph.weights->as<Weight>().data() : nullptr, Weight{1}};
  const detail::Segments<detail::IntegerReader> rows{graph.offsets, graph.num_rows(),
                                                     graph.num_edges()};
  if (executor.device().is_cuda()) {
#ifdef __CUDACC__
    return detail::run_on_gpu(executor, [&] {
      detail::reduce_source<detail::GpuSegments>(executor, rows, source, reduction, results.data());
    });
#else
    detail::refuse_gpu_functor();
#endif
  }
  detail::reduce_source<detail::HostSegments>(executor, rows, source, reduction, results.data());
}

/// The same into a new array.
template <Element Weight = double, class Functor>
Array reduce_neighbors(const Executor& executor, const Graph& graph, const Functor& functor,
                       Reduction reduction = Reduction::sum) {
  using Item = detail::Neighbors<Weight, Functor>::Item;
  Array results(executor, graph.num_rows(), reduced_type(element_type_of<Item>(), reduction));
  reduce_neighbors<Weight>(executor, graph, functor, reduction, results);
  return results;
}

}  // inline namespace
}  // namespace csrforge
