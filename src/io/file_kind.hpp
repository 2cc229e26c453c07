#pragma once

#include "csrforge/read.hpp"
#include "io/input.hpp"

namespace csrforge {

/// Throws a DataError that says what the input is, if it is no edge list. Other graph formats would
/// pass for one and give a wrong graph; only `InputFormat::edgelist` lets those through.
void require_edge_list(Input& input, InputFormat format);

}  // namespace csrforge
