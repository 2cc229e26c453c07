// Questions about arrays of ids on the executor's device. All wait for the stream.
#pragma once

#include <cstdint>
#include <optional>

#include "csrforge/array.hpp"
#include "primitives/reducers.hpp"

namespace csrforge {

/// For no ids, `min` is 0 and `max` is -1.
Extremes<std::int64_t> id_range(const Executor& executor, ArrayView ids);

struct StrayId {
  std::int64_t position = 0;
  std::int64_t id = 0;
};

/// The first id outside 0..count-1.
std::optional<StrayId> first_stray(const Executor& executor, ArrayView ids, std::int64_t count);

}  // namespace csrforge
