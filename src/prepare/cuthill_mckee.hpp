// The ordering of Cuthill and McKee, which keeps the numbers of neighbours close.
#pragma once

#include "prepare/adjacency.hpp"

namespace csrforge {

/// Returns all the vertices in the reverse of that order. The adjacency is in host memory.
Array reverse_cuthill_mckee(const Executor& host, const Adjacency& adjacency);

}  // namespace csrforge
