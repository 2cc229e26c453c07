// Thresholds that choose among equally right ways of working. An executor carries them, so that a
// test can take a small graph down the path of a huge one.
#pragma once

#include <cstdint>
#include <limits>

#include "csrforge/array.hpp"

namespace csrforge {

struct Tuning {
  /// Offsets and ids above this value are kept as int64.
  std::int64_t largest_narrow_value = std::numeric_limits<std::int32_t>::max();
  /// The GPU may sort fewer edges than this with one radix sort, in place of its partition.
  std::int64_t gpu_partitions_from = 6'000'000;
  /// The GPU inflates deflate data, and decodes Parquet, of at least this many bytes. The host is
  /// done sooner with less.
  std::int64_t gpu_inflates_from = std::int64_t{256} << 10;
  /// Where the inputs outnumber the threads, the host reads those of fewer stored bytes. A GPU
  /// would take them one at a time, with a dozen calls of the driver for each.
  std::int64_t gpu_takes_parts_from = std::int64_t{2} << 20;
  /// Inflating on the device takes at most this much memory for one input.
  std::size_t most_inflate_bytes = std::size_t{1280} << 20;
  /// Without a memory limit, text is cut into pieces of this size. 0 is what suits the device.
  std::size_t piece_bytes = 0;
  /// The GPU finds the next level of a search from this many entries on.
  std::int64_t gpu_searches_from = std::int64_t{1} << 18;
  /// The CPU can run the GPU's steps for all these too, though far more slowly than its own.
  bool cpu_works_as_gpu = false;
  /// A GPU peels cores for at least this many rounds before it leaves them to the host.
  std::int64_t least_gpu_peeling_rounds = 2000;
};

const Tuning& tuning_of(const Executor& executor);

/// Returns an executor that shares this one's stream and memory, and has other thresholds.
Executor with_tuning(const Executor& executor, const Tuning& tuning);

/// Returns the narrowest integer type that holds `largest`.
inline ElementType integer_type_for(const Executor& executor, std::int64_t largest) {
  return largest <= tuning_of(executor).largest_narrow_value ? ElementType::int32
                                                             : ElementType::int64;
}

}  // namespace csrforge
