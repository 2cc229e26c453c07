#include "primitives/ids.hpp"

#include "core/transfer.hpp"
#include "primitives/reduce.hpp"

namespace csrforge {

Extremes<std::int64_t> id_range(const Executor& executor, ArrayView ids) {
  if (ids.size() == 0) return {0, -1};
  return with_integers(ids, [&]<class Id>(const Id* values) {
    const auto range = reduce_items(executor, ids.size(), ExtremesOf<Id>{values});
    return Extremes<std::int64_t>{range.min, range.max};
  });
}

std::optional<StrayId> first_stray(const Executor& executor, ArrayView ids, std::int64_t count) {
  const std::int64_t position =
      reduce_items(executor, ids.size(), FirstWhere<IsOutside>{{ids, count}});
  if (position == kNowhere) return std::nullopt;
  const Array id = copy_to_host(executor, slice(on_device(executor, ids), position, 1));
  return StrayId{position, IntegerReader(id)[0]};
}

}  // namespace csrforge
