// Small operations on ids, each made of one primitive.
#include "primitives/ids.hpp"

#include "core/transfer.hpp"
#include "primitives/for_each.hpp"
#include "primitives/id_steps.hpp"
#include "primitives/reduce.hpp"
#include "primitives/scan.hpp"

namespace csrforge {

Extremes<std::int64_t> id_range(const Executor& executor, ArrayView ids) {
  if (ids.size() == 0) return {0, -1};
  return with_integers(ids, [&]<class Id>(const Id* values) {
    const auto range = reduce_items(executor, ids.size(), ExtremesOf<Id>{values});
    return Extremes<std::int64_t>{range.min, range.max};
  });
}

std::optional<OutOfRangeId> first_out_of_range(const Executor& executor, ArrayView ids,
                                               std::int64_t count) {
  // On a CPU the extremes are found several times faster than a position is.
  if (!executor.device().is_cuda()) {
    if (const auto [least, most] = id_range(executor, ids); least >= 0 && most < count)
      return std::nullopt;
  }
  const std::int64_t position =
      reduce_items(executor, ids.size(), FirstWhere<IsOutside>{{ids, count}});
  if (position == kNowhere) return std::nullopt;
  return OutOfRangeId{position, id_at(executor, on_device(executor, ids), position)};
}

std::int64_t id_at(const Executor& executor, const Array& ids, std::int64_t position) {
  std::int64_t room = 0;
  const MutableArrayView id(&room, 1, ids.type());
  copy(executor, slice(ids, position, 1), id);
  return ids.type() == ElementType::int32 ? static_cast<std::int32_t>(room) : room;
}

Array zeros(const Executor& executor, std::int64_t size, ElementType type) {
  Array values(executor, size, type);
  for_each(executor, size, Fill{values, 0});
  return values;
}

Array sequence(const Executor& executor, std::int64_t size, std::int64_t first) {
  Array values(executor, size, integer_type_for(executor, first + size - 1));
  for_each(executor, size, Sequence{values, first});
  return values;
}

Array with_type(const Executor& executor, const Array& ids, ElementType type) {
  if (ids.type() == type) return ids;
  Array converted(executor, ids.size(), type);
  for_each(executor, ids.size(), CopyIds{ids, converted});
  return converted;
}

Array as_signed(const Executor& executor, const Array& ids) {
  const bool is_narrow = ids.type() == ElementType::uint32;
  if (!is_narrow && ids.type() != ElementType::uint64) return ids;
  Array bits(
      {ids.data(), ids.size(), is_narrow ? ElementType::int32 : ElementType::int64, ids.device()},
      std::make_shared<Array>(ids));
  if (!is_narrow || id_range(executor, bits).min >= 0) return bits;
  Array wide(executor, ids.size(), ElementType::int64);
  for_each(executor, ids.size(), WidenUnsigned{bits, wide});
  return wide;
}

std::int64_t scan_in_place(const Executor& executor, const Array& counts) {
  on_backend(executor, [&](auto backend) {
    scan_counts(backend, slice(counts, 0, counts.size() - 1), counts);
  });
  return id_at(executor, counts, counts.size() - 1);
}

}  // namespace csrforge
