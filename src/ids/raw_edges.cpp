// Checking the ids of edges.
#include "ids/raw_edges.hpp"

#include <fmt/format.h>

#include <limits>

#include "primitives/ids.hpp"

namespace csrforge {

std::int64_t largest_id_of(const Executor& executor, const Array& ids) {
  const auto range = id_range(executor, ids);
  return range.min < 0 ? std::numeric_limits<std::int64_t>::max() : range.max;
}

std::int64_t check_ids(const Executor& executor, const EdgeTable& edges,
                       const std::optional<Shape>& vertices, std::int64_t first_position,
                       std::int64_t base) {
  const Shape limit = vertices.value_or(Shape{kMaxVertices, kMaxVertices});
  const auto sources = id_range(executor, edges.sources);
  const auto destinations = id_range(executor, edges.destinations);
  if (std::min(sources.min, destinations.min) >= 0 && sources.max < limit.sources &&
      destinations.max < limit.destinations) {
    return std::max(sources.max, destinations.max);
  }
  constexpr OutOfRangeId kNone{.position = std::numeric_limits<std::int64_t>::max()};
  const OutOfRangeId source =
      first_out_of_range(executor, edges.sources, limit.sources).value_or(kNone);
  const OutOfRangeId destination =
      first_out_of_range(executor, edges.destinations, limit.destinations).value_or(kNone);
  const bool at_source = source.position <= destination.position;
  const OutOfRangeId& first = at_source ? source : destination;
  throw DataError(
      fmt::format("edge {} has the {} {}; ids must be at least {} and below {}, or be renumbered "
                  "with `.ids = Ids::compact`",
                  first_position + first.position, at_source ? "source" : "destination",
                  first.id + base, base, base + (at_source ? limit.sources : limit.destinations)));
}

}  // namespace csrforge
