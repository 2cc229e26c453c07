#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <vector>

#include "shell/monitor.hpp"

namespace csrforge::cli {

constexpr std::chrono::seconds kLongestTimeout = std::chrono::days(1);

/// Makes `target` a copy of the file at the first of `urls` that gives it, going on
/// from where an earlier call stopped. It appears whole or not at all. `timeout` is the longest
/// wait for a server. Returns a warning for each address that failed.
std::vector<std::string> download(std::vector<std::string> urls,
                                  const std::filesystem::path& target, std::chrono::seconds timeout,
                                  Monitor& monitor);

}  // namespace csrforge::cli
