// The help as a man page, and as the completions of bash and zsh.
#pragma once

#include <string_view>

#include "shell/arguments.hpp"

namespace csrforge::cli {

/// Prints what comes before the commands. The `form` is `man`, `bash` or `zsh`.
void print_top_as(std::string_view form, std::string_view usage, const Words& commands);
void print_command_as(std::string_view form, std::string_view command, std::string_view usage,
                      const Flags& flags);

}  // namespace csrforge::cli
