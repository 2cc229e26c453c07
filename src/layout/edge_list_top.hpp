// Telling the layout of a plain edge list from its top.
#pragma once

#include "text/preamble.hpp"

namespace csrforge::text {

/// Throws DataError if the top of the input is wrong or ambiguous.
Preamble read_edge_list_top(Input& input, const Request& request);

}  // namespace csrforge::text
