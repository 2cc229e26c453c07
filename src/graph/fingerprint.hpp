// A hash of what a graph holds, which does not depend on how it is laid out.
#pragma once

#include <string>

#include "graph/relation.hpp"

namespace csrforge {

/// Returns 16 hex digits. The arrays are on the executor's device and have the right sizes, but
/// their values need not have been checked.
std::string fingerprint_of(const Executor& executor, const Relation& graph);

}  // namespace csrforge
