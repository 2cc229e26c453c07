// Inputs may be on the host or on the executor's device; results are on the executor's device and
// must not overlap the input. Each call waits for the stream, because it checks its data.
#pragma once

#include <cstdint>
#include <optional>
#include <variant>

#include "csrforge/array.hpp"
#include "csrforge/executor.hpp"

#pragma GCC visibility push(default)
namespace csrforge {

/// How often each of 0..bins-1 occurs in `ids`, as int64. Any other id is a DataError.
Array bincount(const Executor& executor, ArrayView ids, std::int64_t bins);
/// The same into `counts`, int32 or int64, whose size is the number of bins.
void bincount(const Executor& executor, ArrayView ids, MutableArrayView counts);

/// For each of the integer `values`, the sum of those before it, as int64.
/// A sum that does not fit the result's type is a DataError.
Array exclusive_scan(const Executor& executor, ArrayView values);
/// The same into `sums`, int32 or int64. If it has one element more than `values`, that is the
/// total.
void exclusive_scan(const Executor& executor, ArrayView values, MutableArrayView sums);

/// The `rows + 1` row pointers of the edges whose rows are `ids`: `bincount`, then
/// `exclusive_scan`. They are int32 where the number of edges fits, else int64.
Array row_offsets(const Executor& executor, ArrayView ids, std::int64_t rows);
/// The same into `offsets`, int32 or int64, whose size is `rows + 1`.
void row_offsets(const Executor& executor, ArrayView ids, MutableArrayView offsets);

struct UniqueOptions {
  bool inverse = false;
  bool counts = false;
};

struct Unique {
  /// Ascending, of the input's type.
  Array values;
  /// For each input item, its place in `values`: int32 where that fits, else int64.
  std::optional<Array> inverse;
  /// How often each value occurs, as int64.
  std::optional<Array> counts;
};

/// The distinct int32, int64 or uint64 `values`.
Unique unique(const Executor& executor, ArrayView values, const UniqueOptions& options = {});

enum class Reduction : std::uint8_t { sum, min, max, mean };

/// int64 for integer input, double for floating point and for a mean.
using Scalar = std::variant<std::int64_t, double>;

/// Integer sums are exact or a DataError. Floats add as doubles, in an order that repeats on one
/// device at any thread count, and NaN spreads. Only `sum` takes an empty array.
Scalar reduce(const Executor& executor, ArrayView values, Reduction reduction);

/// The type of `segmented_reduce`'s results: that of the values, but that integers have an int64
/// `sum` and a float64 `mean`.
ElementType reduced_type(ElementType values, Reduction reduction);

/// Reduces each segment `values[offsets[s]]` up to before `values[offsets[s + 1]]`. Values are
/// int32, int64, floats or complex. Offsets that do not rise from 0 to their number are a
/// DataError.
///
/// An int64 sum is exact or a DataError. Floats add as doubles and are rounded once, in an order
/// that repeats on one device at any thread count. NaN spreads. Complex numbers order by their real
/// parts, then their imaginary ones. An empty segment has the sum 0, the mean NaN, the type's
/// highest value or infinity as its `min`, and the lowest as its `max`.
Array segmented_reduce(const Executor& executor, ArrayView values, ArrayView offsets,
                       Reduction reduction);
/// The same into `results`, of the `reduced_type`.
void segmented_reduce(const Executor& executor, ArrayView values, ArrayView offsets,
                      Reduction reduction, MutableArrayView results);

/// A row-major array: the product of the axes that stay, and of the trailing ones that are reduced.
struct EqualSegments {
  std::int64_t count = 0;
  std::int64_t length = 0;
};

/// The same two for segments of one length.
Array segmented_reduce(const Executor& executor, ArrayView values, EqualSegments segments,
                       Reduction reduction);
void segmented_reduce(const Executor& executor, ArrayView values, EqualSegments segments,
                      Reduction reduction, MutableArrayView results);

}  // namespace csrforge
#pragma GCC visibility pop
