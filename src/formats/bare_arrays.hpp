// The files that lie beside an output in the format `arrays`.
#pragma once

#include <map>
#include <string>

#include "graph/relation.hpp"

namespace csrforge {

/// Each goes by its file's extension, without the dot.
std::map<std::string, Array> bare_arrays_of(const Relation& graph);

}  // namespace csrforge
