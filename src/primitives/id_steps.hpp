// Element-wise steps on ids. cuda/id_steps.cu instantiates them for the GPU.
#pragma once

#include <cstdint>

#include "core/element_types.hpp"

namespace csrforge {

struct Fill {
  IntegerWriter values;
  std::int64_t value;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t index) const { values.set(index, value); }
};

/// Copies ids from one width to another.
struct CopyIds {
  IntegerReader from;
  IntegerWriter into;
  std::int64_t added = 0;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t index) const {
    into.set(index, from[index] + added);
  }
};

/// `into` may be `places`.
struct GatherIds {
  IntegerReader table;
  IntegerReader places;
  IntegerWriter into;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t index) const {
    into.set(index, table[places[index]]);
  }
};

}  // namespace csrforge
