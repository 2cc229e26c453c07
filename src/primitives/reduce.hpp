// The one reduction that sums, range checks and structure checks all use. A Reducer has a `Value`,
// `identity()`, `load(index)` and a commutative `combine(a, b)`. The order of combining depends
// only on the count and the device. For the GPU, a .cu file includes cuda/reduce.cuh and
// instantiates it.
#pragma once

#include <cstdint>
#include <limits>
#include <numeric>
#include <vector>

#include "core/backend.hpp"
#include "core/parallel.hpp"

namespace csrforge {

template <class Reducer>
Reducer::Value reduce_items(Cpu backend, std::int64_t count, const Reducer& reducer) {
  std::vector<typename Reducer::Value> partials(ceil_div(count, kGrain));
  parallel_ranges(backend.executor.threads(), count, kGrain,
                  [&](std::int64_t begin, std::int64_t end) {
                    auto partial = Reducer::identity();
                    for (std::int64_t index = begin; index < end; ++index) {
                      partial = Reducer::combine(partial, reducer.load(index));
                    }
                    partials[begin / kGrain] = partial;
                  });
  return std::accumulate(partials.begin(), partials.end(), Reducer::identity(), Reducer::combine);
}

/// Waits for the stream.
template <class Reducer>
Reducer::Value reduce_items(Cuda backend, std::int64_t count, const Reducer& reducer);

template <class Reducer>
Reducer::Value reduce_items(const Executor& executor, std::int64_t count, const Reducer& reducer) {
  return on_backend(executor, [&](auto backend) { return reduce_items(backend, count, reducer); });
}

inline constexpr std::int64_t kNowhere = std::numeric_limits<std::int64_t>::max();

/// The first index for which `Predicate` holds, or kNowhere.
template <class Predicate>
struct FirstWhere {
  using Value = std::int64_t;
  Predicate holds;

  CSRFORGE_HOST_DEVICE static Value identity() { return kNowhere; }
  [[nodiscard]] CSRFORGE_HOST_DEVICE Value load(std::int64_t index) const {
    return holds(index) ? index : kNowhere;
  }
  CSRFORGE_HOST_DEVICE static Value combine(Value a, Value b) { return a < b ? a : b; }
};

}  // namespace csrforge
