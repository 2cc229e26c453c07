// The GPU's instances of the element-wise steps on ids and values.
#include "primitives/cuda/for_each.cuh"
#include "primitives/id_steps.hpp"

namespace csrforge {

template void for_each(Cuda, std::int64_t, const Fill&);
template void for_each(Cuda, std::int64_t, const SetFirstValues&);
template void for_each(Cuda, std::int64_t, const Sequence&);
template void for_each(Cuda, std::int64_t, const CopyIds&);
template void for_each(Cuda, std::int64_t, const WidenUnsigned&);
template void for_each(Cuda, std::int64_t, const GatherIds&);
template void for_each(Cuda, std::int64_t, const ScatterIds&);
template void for_each(Cuda, std::int64_t, const GatherValues&);
template void for_each(Cuda, std::int64_t, const MarkIds&);
template void for_each(Cuda, std::int64_t, const GatherStrided&);
template void for_each(Cuda, std::int64_t, const KeepFlagged&);
template void for_each(Cuda, std::int64_t, const MeasureSegments&);
template void for_each(Cuda, std::int64_t, const CopyLabels&);

}  // namespace csrforge
