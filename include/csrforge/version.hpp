#pragma once

#include <string_view>

#include "csrforge/detail/language.hpp"

#pragma GCC visibility push(default)
namespace csrforge {

/// MAJOR.MINOR.PATCH.
std::string_view version();

/// The GPU architectures that the library was compiled for; empty if it was built without CUDA.
std::string_view cuda_architectures();

}  // namespace csrforge
#pragma GCC visibility pop
