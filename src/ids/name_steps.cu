// The GPU's instances of the steps of a NameTable.
#include "ids/name_steps.hpp"
#include "primitives/cuda/for_each.cuh"

namespace csrforge {

template void for_each(Cuda, std::int64_t, const PackNames&);
template void for_each(Cuda, std::int64_t, const InternNames&);
template void for_each(Cuda, std::int64_t, const RehashNames&);
template void for_each(Cuda, std::int64_t, const SketchTable&);
template void for_each(Cuda, std::int64_t, const SketchNames&);
template void for_each(Cuda, std::int64_t, const MeasureNames&);
template void for_each(Cuda, std::int64_t, const SpellNames&);

}  // namespace csrforge
