#pragma once

#include "arguments.hpp"

namespace csrforge::cli {

/// What the commands that read a graph share. Each is an option of the library.
Flags graph_flags();

}  // namespace csrforge::cli
