// Where a file keeps its content as deflate data, for an inflater that reads the file by itself.
#pragma once

#include <cstdint>
#include <optional>

#include "core/file.hpp"

namespace csrforge {

struct Deflated {
  const File& file;
  /// These bound the gzip members, or a zip member's raw deflate data, in the file.
  std::int64_t begin = 0;
  std::int64_t end = 0;
  /// This is set for raw deflate data, which has no gzip framing to hold its CRC-32.
  std::optional<std::uint32_t> crc{};
  /// This is the input's present position, as an offset in the inflated bytes.
  std::int64_t content_begin = 0;
  /// This is where a member of a tar or zip ends in the inflated bytes.
  std::optional<std::int64_t> content_end{};
};

}  // namespace csrforge
