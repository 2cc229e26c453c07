// The header of a .csr file, as docs/csr-format.md lays it down.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "csrforge/csr_file.hpp"
#include "io/file.hpp"

namespace csrforge::csr {

inline constexpr int kVersion = 1;

struct Header {
  CsrInfo info;
  /// By array name.
  std::map<std::string, std::string> checksums;
};

std::string_view stored_name_of(ElementType type);

/// All the bytes before the arrays. Their offsets in `header` count from the end of these bytes.
std::string encode_header(const Header& header);

/// Reads the header and checks it against its checksum and the file's size. Offsets count from the
/// start of the file.
Header read_header(const File& file);

/// Throws the DataError for a file that is not as it was written.
[[noreturn]] void refuse_damaged(const File& file, std::string_view cause);

}  // namespace csrforge::csr
