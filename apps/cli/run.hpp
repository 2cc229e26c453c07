// The whole command, for the native program and for the Python package's own.
#pragma once

#include <filesystem>

#include "shell/arguments.hpp"

namespace csrforge::cli {

/// Takes the words after the program's name, and returns the exit status. `programs` is the folder
/// that holds csrforge-fetch.
int run(const Words& words, const std::filesystem::path& programs);

// Each command takes the words after its name, and throws to fail.
void run_convert(const Words& words);
void run_generate(const Words& words);
void run_info(const Words& words);
void run_stats(const Words& words);

/// Returns the inputs and the flags of `python -m csrforge.distributed`, or nothing if it has
/// printed the help.
std::optional<std::pair<Words, FlagValues>> parse_distributed(const Words& words);

}  // namespace csrforge::cli
