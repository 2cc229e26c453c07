// How a program ends.
#pragma once

#include <functional>

namespace csrforge::cli {

/// Runs a program's work, prints any error, and returns the exit status.
int run_program(const std::function<void()>& work);

}  // namespace csrforge::cli
