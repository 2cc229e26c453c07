// The GPU's instances of the steps that prepare a graph.
#include "prepare/components.hpp"
#include "prepare/cores.hpp"
#include "prepare/cuthill_mckee.hpp"
#include "prepare/preparation.hpp"
#include "prepare/structure.hpp"
#include "prepare/subgraph.hpp"
#include "prepare/triangles.hpp"
#include "primitives/cuda/for_each.cuh"
#include "primitives/cuda/reduce.cuh"
#include "primitives/cuda/segmented_reduce.cuh"

namespace csrforge {

template void for_each(Cuda, std::int64_t, const FlagValue&);
template void for_each(Cuda, std::int64_t, const ListFlagged&);
template void for_each(Cuda, std::int64_t, const ShiftRows&);
template void for_each(Cuda, std::int64_t, const CountNeighbours&);
template void for_each(Cuda, std::int64_t, const JoinNthNeighbour&);
template void for_each(Cuda, std::int64_t, const FindRoots&);
template void for_each(Cuda, std::int64_t, const FlagOpenRows&);
template void for_each(Cuda, std::int64_t, const CountFirstStretches&);
template void for_each(Cuda, std::int64_t, const QueueFirstStretches&);
template void for_each(Cuda, std::int64_t, const PeelStretches&);
template void for_each(Cuda, std::int64_t, const CloseWedges&);
template void for_each(Cuda, std::int64_t, const HalveByRank&);
template void for_each(Cuda, std::int64_t, const WidenMask&);
template void for_each(Cuda, std::int64_t, const FlagListed&);
template void for_each(Cuda, std::int64_t, const DrawKeys&);
template void for_each(Cuda, std::int64_t, const SubtractDegrees&);
template void visit_segments(Cuda, const Segments&, const JoinListedRows&);
template void visit_segments(Cuda, const Segments&, const ClaimChildren&);
template void visit_segments(Cuda, const Segments&, const FlagUpwardEntries&);
template void visit_segments(Cuda, const Segments&, const ListUpwardEntries&);
template void visit_segments(Cuda, const Segments&, const CreditCorners&);
template void visit_segments(Cuda, const Segments&, const TakeEntries&);
template void visit_segments(Cuda, const Segments&, const DrawWeights&);
template std::int64_t reduce_items(Cuda, std::int64_t, const FirstWhere<IsAtLeast>&);
template SumStructure::Value reduce_items(Cuda, std::int64_t, const SumStructure&);

}  // namespace csrforge
