// Making a row-major copy of another library's strided array.
#include "primitives/strided.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "primitives/for_each.hpp"
#include "primitives/id_steps.hpp"

namespace csrforge {

Array copy_strided(const Executor& executor, const void* first, ElementType type,
                   std::span<const Axis> axes) {
  if (type == ElementType::uint8) throw UsageError("cannot gather uint8");
  // Axes that follow on in memory are joined, the last first.
  std::vector<Axis> joined;
  std::int64_t size = 1;
  for (const Axis& axis : std::vector(axes.rbegin(), axes.rend())) {
    if (axis.size < 0 || __builtin_mul_overflow(size, axis.size, &size))
      throw UsageError(fmt::format("an axis cannot have {} elements", axis.size));
    if (!joined.empty() && axis.stride == joined.back().stride * joined.back().size) {
      joined.back().size *= axis.size;
    } else if (axis.size != 1) {
      joined.push_back(axis);
    }
  }
  if (joined.size() > GatherStrided::kMostAxes)
    throw UsageError(
        fmt::format("an array can have {} separate axes at most", GatherStrided::kMostAxes));
  Array values(executor, size, type);
  GatherStrided gather{
      {const_cast<void*>(first), type}, {values.data(), type}, static_cast<int>(joined.size())};
  std::ranges::copy(joined, gather.axes);
  for_each(executor, size, gather);
  executor.synchronize();
  return values;
}

}  // namespace csrforge
