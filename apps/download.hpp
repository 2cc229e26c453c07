#pragma once

#include <chrono>
#include <filesystem>
#include <string>

#include "monitor.hpp"

namespace csrforge::cli {

/// Makes `target` a copy of the gzip or zstd file at `url`, going on from where an earlier call
/// stopped. It appears whole or not at all. `timeout` is the longest wait for the server.
void download(const std::string& url, const std::filesystem::path& target,
              std::chrono::seconds timeout, Monitor& monitor);

}  // namespace csrforge::cli
