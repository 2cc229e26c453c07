// The public primitives: arguments checked, then handed to a back end.
#include "csrforge/primitives.hpp"

#include <fmt/format.h>

#include <limits>

#include "core/element_types.hpp"
#include "core/trace.hpp"
#include "core/transfer.hpp"
#include "primitives/bincount.hpp"
#include "primitives/ids.hpp"
#include "primitives/reduce.hpp"
#include "primitives/scan.hpp"
#include "primitives/unique.hpp"

namespace csrforge {
namespace {

void require_output(const Executor& executor, ArrayView output, const char* argument) {
  require_integers(output, argument);
  detail::require_array(executor, output, output.size(), output.type(), argument);
}

template <class T>
Scalar sum_of(const Executor& executor, const T* values, std::int64_t count) {
  const auto sum = reduce_items(executor, count, SumOf<T>{values});
  if constexpr (std::is_integral_v<T>) {
    if (sum != static_cast<std::int64_t>(sum)) throw DataError("the sum does not fit int64");
    return static_cast<std::int64_t>(sum);
  } else {
    return sum;
  }
}

void tally_ids(const Executor& executor, ArrayView ids, MutableArrayView results,
               BinResult wanted) {
  require_integers(ids, "ids");
  require_output(executor, results, "the result");
  if (!IntegerWriter(results).holds(ids.size())) {
    throw DataError(fmt::format("{} ids are too many to count in int32; use int64", ids.size()));
  }
  const Array local = on_device(executor, ids);
  const std::int64_t bins = counts_in(results, wanted).size();
  if (bins > 0 && on_backend(executor, [&](auto backend) {
        return count_ids(backend, local, results, wanted);
      })) {
    return;
  }
  if (const auto out_of_range = first_out_of_range(executor, local, bins)) {
    throw DataError(
        fmt::format("id {} at position {} is out of range: ids must be at least 0 and below {}",
                    out_of_range->id, out_of_range->position, bins));
  }
  // With neither ids nor bins, only the total of the offsets is left to write.
  on_backend(executor, [&](auto backend) { scan_counts(backend, local, results); });
  executor.synchronize();
}

}  // namespace

void bincount(const Executor& executor, ArrayView ids, MutableArrayView counts) {
  const TraceRange trace;
  tally_ids(executor, ids, counts, BinResult::counts);
}

Array bincount(const Executor& executor, ArrayView ids, std::int64_t bins) {
  Array counts(executor, bins, ElementType::int64);
  bincount(executor, ids, counts);
  return counts;
}

void exclusive_scan(const Executor& executor, ArrayView values, MutableArrayView sums) {
  const TraceRange trace;
  require_integers(values, "values");
  require_output(executor, sums, "sums");
  if (sums.size() != values.size() && sums.size() != values.size() + 1) {
    throw UsageError(
        fmt::format("{} values have as many sums or one more, not {}", values.size(), sums.size()));
  }
  const Array local = on_device(executor, values);
  if (!on_backend(executor, [&](auto backend) { return scan(backend, local, sums); })) {
    throw DataError(fmt::format("a running sum does not fit {}", name_of(sums.type())));
  }
}

Array exclusive_scan(const Executor& executor, ArrayView values) {
  Array sums(executor, values.size(), ElementType::int64);
  exclusive_scan(executor, values, sums);
  return sums;
}

void row_offsets(const Executor& executor, ArrayView ids, MutableArrayView offsets) {
  const TraceRange trace;
  if (offsets.size() == 0)
    throw UsageError("offsets must have one element more than there are rows");
  tally_ids(executor, ids, offsets, BinResult::offsets);
}

Array row_offsets(const Executor& executor, ArrayView ids, std::int64_t rows) {
  if (!in_range(rows, std::numeric_limits<std::int64_t>::max())) {
    throw UsageError(fmt::format("there cannot be {} rows", rows));
  }
  Array offsets(executor, rows + 1, integer_type_for(executor, ids.size()));
  row_offsets(executor, ids, offsets);
  return offsets;
}

Unique unique(const Executor& executor, ArrayView values, const UniqueOptions& options) {
  const TraceRange trace;
  if (values.type() != ElementType::uint64) require_integers(values, "values");
  const Distinct distinct =
      find_distinct(executor, {on_device(executor, values)},
                    {.value_type = values.type(), .inverses = options.inverse || options.counts});
  Unique result{distinct.values, std::nullopt, std::nullopt};
  if (options.inverse) result.inverse = distinct.inverses.front();
  if (options.counts)
    result.counts = bincount(executor, distinct.inverses.front(), distinct.values.size());
  executor.synchronize();
  return result;
}

Scalar reduce(const Executor& executor, ArrayView values, Reduction reduction) {
  const TraceRange trace;
  if (!is_real(values.type()))
    throw UsageError(fmt::format("cannot reduce {}", name_of(values.type())));
  const Array local = on_device(executor, values);
  return with_reals(local, [&]<class T>(const T* data) -> Scalar {
    if (reduction == Reduction::sum) return sum_of(executor, data, local.size());
    if (local.size() == 0) throw DataError("an empty array has no min, max or mean");
    if (reduction == Reduction::mean)
      return static_cast<double>(reduce_items(executor, local.size(), SumOf<T>{data})) /
             static_cast<double>(local.size());
    const Extremes<T> extremes = reduce_items(executor, local.size(), ExtremesOf<T>{data});
    using Wide = std::conditional_t<std::is_integral_v<T>, std::int64_t, double>;
    return Wide{reduction == Reduction::min ? extremes.min : extremes.max};
  });
}

}  // namespace csrforge
