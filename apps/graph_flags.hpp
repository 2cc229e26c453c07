#pragma once

#include "arguments.hpp"

namespace csrforge::cli {

/// What the commands that read a graph share. Each is an option of the library.
Flags graph_flags();

/// These two groups are among those, and need no input file.
Flags cleaning_flags();
Flags preparing_flags();

}  // namespace csrforge::cli
