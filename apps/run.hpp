// The whole command, for the native program and for the Python package's own.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "csrforge/detail/tables.hpp"

namespace csrforge::cli {

using Words = std::vector<std::string>;
/// Each flag that was given, without its dashes, has its values. A switch has none.
using FlagValues = std::map<std::string, Words>;
/// Gives the hooks that read these inputs as Parquet, and write it.
using TableSupport = std::function<detail::Tables(const Words& inputs, const FlagValues& flags)>;

/// Takes the words after the program's name, and returns the exit status.
int run(const Words& words, const TableSupport& tables = {});

}  // namespace csrforge::cli
