// The GPU's instance of the step that decodes binary ids.
#include "formats/id_decoding.hpp"
#include "primitives/cuda/for_each.cuh"

namespace csrforge {

template void for_each(Cuda, std::int64_t, const DecodeEdges&);

}  // namespace csrforge
