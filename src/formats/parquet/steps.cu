// The GPU's instances of the steps that decode pages.
#include "formats/parquet/steps.hpp"
#include "primitives/cuda/for_each.cuh"

namespace csrforge {

template void for_each_team(Cuda, std::int64_t, const parquet::UnpackPages&);
template void for_each_team(Cuda, std::int64_t, const parquet::DecodePages&);

}  // namespace csrforge
