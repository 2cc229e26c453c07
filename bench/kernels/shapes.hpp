// Graphs of the shapes that people really have, beyond those of `generate`.
#pragma once

#include <cstdint>
#include <string>

#include "baselines.hpp"

namespace csrforge::bench {

/// Makes the edges on the GPU, `shrink` times fewer than usual. The name is that of a workload, or
/// one of those that shapes.cu describes.
BuildInput shaped_edges(const Executor& executor, const std::string& name, std::int64_t shrink);

/// Returns whole numbers below 50, as ratings or counts are. The type is float32 or int32.
Array small_weights(const Executor& executor, std::int64_t count, ElementType type);

}  // namespace csrforge::bench
