// The reader of GraphML, for the row that its writer defines.
#pragma once

#include "formats/format.hpp"

namespace csrforge::documents {

InputResult read_graphml(Input& input, const InputJob& job);

}  // namespace csrforge::documents
