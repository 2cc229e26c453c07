// Small operations on arrays of ids on the executor's device. They wait for the stream unless
// stated.
#pragma once

#include <cstdint>
#include <optional>

#include "csrforge/array.hpp"
#include "primitives/reducers.hpp"

namespace csrforge {

/// If there are no ids, `min` is 0 and `max` is -1.
Extremes<std::int64_t> id_range(const Executor& executor, ArrayView ids);

/// Reads one element back to the host.
std::int64_t id_at(const Executor& executor, const Array& ids, std::int64_t position);

/// Does not wait for the stream.
Array zeros(const Executor& executor, std::int64_t size, ElementType type);

/// Returns `first`, `first + 1` and so on, in the narrowest type that holds them. Does not wait.
Array sequence(const Executor& executor, std::int64_t size, std::int64_t first = 0);

/// Returns `ids` itself if it has that type, and otherwise a copy that has. The values must fit.
/// Does not wait.
Array with_type(const Executor& executor, const Array& ids, ElementType type);

/// Returns uint32 ids as the same numbers in int32 or int64, and uint64 ids as the same bits in
/// int64. Any other array is returned as it is.
Array as_signed(const Executor& executor, const Array& ids);

/// Turns the counts in all but the last element into their exclusive sums, and returns the total.
std::int64_t scan_in_place(const Executor& executor, const Array& counts);

struct OutOfRangeId {
  std::int64_t position = 0;
  std::int64_t id = 0;
};

/// Finds the first id outside 0..count-1.
std::optional<OutOfRangeId> first_out_of_range(const Executor& executor, ArrayView ids,
                                               std::int64_t count);

}  // namespace csrforge
