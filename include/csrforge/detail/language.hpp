// A file that is missing ends the compilation at once, where #error would be followed by dozens of
// further errors.
#pragma once

#if !defined(__cplusplus) || __cplusplus <= 201703L
#include "csrforge's C++ headers need C++20: pass -std=c++20, or use csrforge/csrforge.h"
#endif
