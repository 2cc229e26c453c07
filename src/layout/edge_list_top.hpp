// The top of text in which nothing is declared, so that everything must be told from the rows.
#pragma once

#include "text/preamble.hpp"

namespace csrforge::text {

/// Passes what stands above the first row. Throws DataError if no reading of the input is clear.
Preamble read_edge_list_top(Input& input, const Request& request);

}  // namespace csrforge::text
