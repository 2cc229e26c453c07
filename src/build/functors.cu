#include "build/functors.hpp"
#include "primitives/cuda/for_each.cuh"
#include "primitives/cuda/reduce.cuh"

namespace csrforge {

template void for_each(Cuda, std::int64_t, const FillZero&);
template void for_each(Cuda, std::int64_t, const CopyIds&);
template void for_each(Cuda, std::int64_t, const PutEdge&);
template void for_each(Cuda, std::int64_t, const ExpandRows&);
template std::int64_t reduce_items(Cuda, std::int64_t, const FirstWhere<IsBadOffset>&);

}  // namespace csrforge
