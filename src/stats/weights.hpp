#pragma once

#include <optional>

#include "csrforge/stats.hpp"

namespace csrforge {

/// Of weights on the executor's device, whatever their order. Nothing if there are none or they are
/// complex.
std::optional<WeightStatistics> describe_weights(const Executor& executor, const Array& weights);

}  // namespace csrforge
