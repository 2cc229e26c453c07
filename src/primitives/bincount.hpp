// Counting how often each id occurs, on either back end.
#pragma once

#include <cstdint>

#include "core/backend.hpp"
#include "core/element_types.hpp"

namespace csrforge {

/// Offsets are the exclusive sums of the counts, followed by their total.
enum class BinResult : std::uint8_t { counts, offsets };

/// The part of `results` that has one element for each bin.
inline MutableArrayView counts_in(MutableArrayView results, BinResult wanted) {
  return slice(results, 0, results.size() - (wanted == BinResult::offsets ? 1 : 0));
}

/// Tallies `ids` into `results`, which has at least one bin and a type that holds the number of
/// ids. Returns false, leaving the results meaningless, if an id has no bin. Waits for the stream.
bool count_ids(Cpu backend, ArrayView ids, MutableArrayView results, BinResult wanted);
bool count_ids(Cuda backend, ArrayView ids, MutableArrayView results, BinResult wanted);

}  // namespace csrforge
