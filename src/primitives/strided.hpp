// Copying an array of any strides.
#pragma once

#include <span>

#include "core/export.hpp"
#include "csrforge/array.hpp"

namespace csrforge {

struct Axis {
  std::int64_t size = 0;
  /// In elements.
  std::int64_t stride = 0;
};

/// A row-major copy of the strided array that starts at `first`, on the executor's device.
CSRFORGE_EXPORT Array copy_strided(const Executor& executor, const void* first, ElementType type,
                                   std::span<const Axis> axes);

}  // namespace csrforge
