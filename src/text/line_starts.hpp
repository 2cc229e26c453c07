// Dividing text that is on a device at the starts of lines. cuda/parse_tiles.cu instantiates this.
#pragma once

#include <algorithm>
#include <cstdint>

#include "core/element_types.hpp"

namespace csrforge::text {

/// For each of the places `reach`, `reach + step` and so on, finds the last start of a line within
/// `reach` bytes before it, or -1 if there is none. The last place is the text's end.
struct FindLineStarts {
  const char* text;
  std::int64_t size;
  std::int64_t step;
  std::int64_t reach;
  IntegerWriter starts;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t index) const {
    const std::int64_t place = std::min(size, reach + (index * step));
    for (std::int64_t at = place; at > std::max<std::int64_t>(0, place - reach); --at) {
      // Whether a CR at the very end is a whole line end depends on the text to come.
      if (text[at - 1] == '\n' || (text[at - 1] == '\r' && at < size && text[at] != '\n'))
        return starts.set(index, at);
    }
    starts.set(index, -1);
  }
};

}  // namespace csrforge::text
