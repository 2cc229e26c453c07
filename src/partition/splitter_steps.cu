// The GPU's instance of the search for each entry's range.
#include "partition/splitter.hpp"
#include "primitives/cuda/for_each.cuh"

namespace csrforge {

template void for_each(Cuda, std::int64_t, const FindRanges&);

}  // namespace csrforge
