// The GPU's instances of the steps of `find_distinct`, and its sort of the distinct values.
#include <cub/device/device_merge_sort.cuh>

#include "core/cuda/context.hpp"
#include "primitives/cuda/for_each.cuh"
#include "primitives/dense_set.hpp"
#include "primitives/unique_steps.hpp"

namespace csrforge {

template void for_each(Cuda, std::int64_t, const CountMembers&);
template void for_each(Cuda, std::int64_t, const ListMembers&);
template void for_each(Cuda, std::int64_t, const RankMembers&);
template void for_each(Cuda, std::int64_t, const SketchValues&);
template void for_each(Cuda, std::int64_t, const InsertValues&);
template void for_each(Cuda, std::int64_t, const FlagTakenSlots&);
template void for_each(Cuda, std::int64_t, const ListTakenSlots&);
template void for_each(Cuda, std::int64_t, const RankSlots&);

void sort_slots(Cuda backend, SlotKey* keys, std::int64_t count, const SlotOrder& order) {
  if (count < 2) return;
  cuda::with_scratch(backend, [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceMergeSort::SortKeys(scratch, bytes, keys, count, order,
                                          backend.context.stream());
  });
}

}  // namespace csrforge
