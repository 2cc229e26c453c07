// The GPU's instances of the steps that filter and mirror edges, and merge repeats.
#include "builder/combine.hpp"
#include "builder/filter.hpp"
#include "builder/merge.hpp"
#include "builder/mirror.hpp"
#include "primitives/cuda/for_each.cuh"
#include "primitives/cuda/teams.cuh"

namespace csrforge {

template void for_each(Cuda, std::int64_t, const FlagPassingEdges&);
template void for_each(Cuda, std::int64_t, const CountCopies&);
template void for_each(Cuda, std::int64_t, const MirrorEnds&);
template void for_each(Cuda, std::int64_t, const MirrorValues&);
template void for_each(Cuda, std::int64_t, const FlagNewColumns&);
template void for_each(Cuda, std::int64_t, const FlagNewRows&);
template void for_each(Cuda, std::int64_t, const ListRuns&);
template void for_each(Cuda, std::int64_t, const CountRuns&);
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
