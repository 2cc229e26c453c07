// Whether a download is whole. Every file in the catalogue is a gzip or zstd stream, which marks
// its own end and can carry a checksum.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

namespace csrforge::cli {

enum class Integrity : std::uint8_t { whole, truncated, damaged };

/// How many bytes `starts_compressed` needs.
constexpr std::size_t kMagicBytes = 4;

bool starts_compressed(std::string_view top);

/// Fills the buffer with a file's next bytes and returns their number, which is 0 at the end.
using ReadBytes = std::function<std::size_t(std::span<char>)>;

/// Decompresses the stream to its end, and keeps nothing of it.
Integrity check_stream(const ReadBytes& read);

}  // namespace csrforge::cli
