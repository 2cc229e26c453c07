// The GPU's instances of the steps of inflating.
#include "bytes/inflate/crc.hpp"
#include "bytes/inflate/decode.hpp"
#include "bytes/inflate/expand.hpp"
#include "primitives/cuda/for_each.cuh"

namespace csrforge {

template void for_each(Cuda, std::int64_t, const inflate::ScreenHeaders&);
template void for_each(Cuda, std::int64_t, const inflate::CheckHeaders&);
template void for_each_team(Cuda, std::int64_t, const inflate::CountChunks&);
template void for_each_team(Cuda, std::int64_t, const inflate::WriteChunks&);
template void for_each_team(Cuda, std::int64_t, const inflate::ExpandTiles&);
template void for_each_team(Cuda, std::int64_t, const inflate::ComposeTails&);
template void for_each(Cuda, std::int64_t, const inflate::ResolveMarkers&);
template void for_each(Cuda, std::int64_t, const inflate::KeepHistory&);
template void for_each(Cuda, std::int64_t, const inflate::AddCrcs&);

}  // namespace csrforge
