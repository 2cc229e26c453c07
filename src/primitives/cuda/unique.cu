#include <cub/device/device_merge_sort.cuh>

#include "core/buffer.hpp"
#include "primitives/cuda/for_each.cuh"
#include "primitives/unique_steps.hpp"

namespace csrforge {

template void for_each(Cuda, std::int64_t, const SketchValues&);
template void for_each(Cuda, std::int64_t, const InsertValues&);
template void for_each(Cuda, std::int64_t, const FlagTakenSlots&);
template void for_each(Cuda, std::int64_t, const ListTakenSlots&);
template void for_each(Cuda, std::int64_t, const RankSlots&);

void sort_slots(Cuda backend, SlotKey* keys, std::int64_t count, const SlotOrder& order) {
  if (count < 2) return;
  std::size_t bytes = 0;
  const auto sort = [&](void* scratch) {
    cuda::check(cub::DeviceMergeSort::SortKeys(scratch, bytes, keys, count, order,
                                               backend.context.stream()),
                "sorting");
  };
  sort(nullptr);
  sort(Buffer<char>(backend.executor, static_cast<std::int64_t>(bytes)).data());
}

}  // namespace csrforge
