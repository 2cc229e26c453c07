// Calls that pass functors, as a program would write them. g++ and nvcc each compile a copy.
#pragma once

#include <cstdint>

#include "csrforge/functors.hpp"
#include "csrforge/view.hpp"

namespace csrforge::test {

struct FunctorCalls {
  /// `2 * x + n`, of float and int32.
  Array (*scale_and_add)(const Executor&, ArrayView x, ArrayView n);
  void (*negate_in_place)(const Executor&, MutableArrayView doubles);
  /// Of `(3 * row - neighbor) * weight`, with int32 weights.
  Array (*reduce_spans)(const Executor&, const Graph&, Reduction);
  /// Walks the listed rows through a view.
  Array (*sum_neighbors)(const Executor&, const Graph&, ArrayView rows);
};

FunctorCalls calls_from_nvcc();

namespace {

struct ScaleAndAdd {
  float factor;

  CSRFORGE_HOST_DEVICE double operator()(float x, std::int32_t n) const {
    return (double{factor} * x) + n;
  }
};

struct Negate {
  CSRFORGE_HOST_DEVICE double operator()(double x) const { return -x; }
};

struct WeightedSpan {
  CSRFORGE_HOST_DEVICE std::int64_t operator()(std::int64_t row, std::int64_t neighbor,
                                               std::int32_t weight) const {
    return ((3 * row) - neighbor) * weight;
  }
};

template <class View>
struct NeighborSum {
  View view;

  CSRFORGE_HOST_DEVICE std::int64_t operator()(std::int64_t row) const {
    std::int64_t sum = 0;
    for (const auto neighbor : view.neighbors(row)) sum += neighbor;
    return sum;
  }
};

inline Array sum_neighbors(const Executor& executor, const Graph& graph, ArrayView rows) {
  return visit(graph, [&](auto view) {
    return transform<std::int64_t>(executor, NeighborSum<decltype(view)>{view}, rows);
  });
}

inline Array scale_and_add(const Executor& executor, ArrayView x, ArrayView n) {
  return transform<float, std::int32_t>(executor, ScaleAndAdd{2}, x, n);
}

inline void negate_in_place(const Executor& executor, MutableArrayView doubles) {
  transform<double>(executor, doubles, Negate{}, doubles);
}

inline Array reduce_spans(const Executor& executor, const Graph& graph, Reduction reduction) {
  return reduce_neighbors<std::int32_t>(executor, graph, WeightedSpan{}, reduction);
}

inline FunctorCalls calls_from_this_file() {
  return {scale_and_add, negate_in_place, reduce_spans, sum_neighbors};
}

}  // namespace
}  // namespace csrforge::test
