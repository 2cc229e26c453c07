// A hash of what a graph holds, which does not depend on how it is laid out.
#pragma once

#include <string>

#include "graph/relation.hpp"

namespace csrforge {

/// Returns 16 hex digits. The arrays are in host memory and have the right sizes, but their values
/// need not have been checked.
std::string fingerprint_of(const Executor& host, const Relation& graph);

}  // namespace csrforge
