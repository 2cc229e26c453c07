// The flags of the commands that read a graph.
#pragma once

#include "arguments.hpp"
#include "csrforge/convert.hpp"

namespace csrforge::cli {

Flags add_graph_flags(Flags flags);

ReadOptions read_options(const Arguments& arguments);
BuildOptions build_options(const Arguments& arguments);
Resources resources(const Arguments& arguments);

}  // namespace csrforge::cli
