// Pieces of error messages.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace csrforge {

/// `PATH:LINE: message`, less the line if that is 0.
std::string located(std::string_view path, std::int64_t line, std::string_view message);

/// Users' text in quotes, made printable and cut short if it is long.
std::string excerpt(std::string_view text);

/// As in `1.50 GiB`.
std::string describe_bytes(std::size_t bytes);

/// What `errno` says.
std::string system_reason();

}  // namespace csrforge
