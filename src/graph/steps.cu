// The GPU's instances of the steps on a graph.
#include "graph/order_keys.hpp"
#include "graph/steps.hpp"
#include "primitives/cuda/for_each.cuh"
#include "primitives/cuda/reduce.cuh"
#include "primitives/cuda/segmented_reduce.cuh"

namespace csrforge {

template void for_each(Cuda, std::int64_t, const TakeDigits&);
template std::int64_t reduce_items(Cuda, std::int64_t, const FirstWhere<Falls>&);
template KeySpread reduce_items(Cuda, std::int64_t, const SpreadOfKeys<std::int32_t>&);
template KeySpread reduce_items(Cuda, std::int64_t, const SpreadOfKeys<std::int64_t>&);
template KeySpread reduce_items(Cuda, std::int64_t, const SpreadOfKeys<float>&);
template KeySpread reduce_items(Cuda, std::int64_t, const SpreadOfKeys<double>&);
template std::int64_t reduce_items(Cuda, std::int64_t, const FirstWhere<FallsInsideRow>&);
template void visit_segments(Cuda, const Segments&, const ExpandRows&);
template std::int64_t reduce_items(Cuda, std::int64_t, const FirstWhere<IsBadOffset>&);
template std::int64_t reduce_items(Cuda, std::int64_t, const FirstWhere<IsDisordered>&);
template std::uint64_t reduce_items(Cuda, std::int64_t, const Asymmetry&);

}  // namespace csrforge
