// The GPU's instances of the steps on a graph.
#include "graph/combine.hpp"
#include "graph/equal_entries.hpp"
#include "graph/filter_steps.hpp"
#include "graph/fingerprint_steps.hpp"
#include "graph/merge.hpp"
#include "graph/mirror.hpp"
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
template std::int64_t reduce_items(Cuda, std::int64_t, const CountFalls&);
template std::int64_t reduce_items(Cuda, std::int64_t, const CountFallsBetweenRows&);
template std::uint64_t reduce_items(Cuda, std::int64_t, const Asymmetry&);
template void for_each(Cuda, std::int64_t, const HashEntries&);
template void for_each(Cuda, std::int64_t, const FlagPassingEdges&);
template void for_each(Cuda, std::int64_t, const FlagLoops&);
template void for_each(Cuda, std::int64_t, const FillLackingEnds&);
template std::int64_t reduce_items(Cuda, std::int64_t, const FirstWhere<IsIncomplete>&);
template void for_each(Cuda, std::int64_t, const CountCopies&);
template void for_each(Cuda, std::int64_t, const MirrorEnds&);
template void for_each(Cuda, std::int64_t, const MirrorValues&);
template void for_each(Cuda, std::int64_t, const FlagNewColumns&);
template void for_each(Cuda, std::int64_t, const FlagNewRows&);
template void for_each(Cuda, std::int64_t, const ListRuns&);
template void for_each(Cuda, std::int64_t, const CountRuns&);
template void for_each(Cuda, std::int64_t, const FlagNewValues&);
template void for_each(Cuda, std::int64_t, const HashValues&);
template void for_each(Cuda, std::int64_t, const FlagUnmatched&);
template void for_each(Cuda, std::int64_t, const FlagFirstOfGroups&);
template void for_each(Cuda, std::int64_t, const CombineRuns<std::int32_t>&);
template void for_each(Cuda, std::int64_t, const CombineRuns<std::int64_t>&);
template void for_each(Cuda, std::int64_t, const CombineRuns<float>&);
template void for_each(Cuda, std::int64_t, const CombineRuns<double>&);
template void for_each(Cuda, std::int64_t, const CombineRuns<double, 2>&);
template void for_each(Cuda, std::int64_t, const SummariseBlocks<std::int32_t>&);
template void for_each(Cuda, std::int64_t, const SummariseBlocks<std::int64_t>&);
template void for_each(Cuda, std::int64_t, const SummariseBlocks<float>&);
template void for_each(Cuda, std::int64_t, const SummariseBlocks<double>&);
template void for_each(Cuda, std::int64_t, const SummariseBlocks<double, 2>&);
template void for_each_team(Cuda, std::int64_t, const AddLongRuns<float>&);
template void for_each_team(Cuda, std::int64_t, const AddLongRuns<double>&);
template void for_each_team(Cuda, std::int64_t, const AddLongRuns<double, 2>&);

}  // namespace csrforge
