// Checking that a tar or zip does end where libarchive has stopped.
#pragma once

#include <cstdint>
#include <string>

#include "bytes/byte_stream.hpp"

namespace csrforge {

/// Both read `rest` to its end, and throw a DataError if it shows that a member was missed.
/// libarchive has passed `zero_bytes` of a tar's closing blocks, or found a zip's `entries`.
void check_tar_end(const std::string& name, ByteStream& rest, std::int64_t zero_bytes);
void check_zip_end(const std::string& name, ByteStream& rest, std::int64_t entries);

}  // namespace csrforge
