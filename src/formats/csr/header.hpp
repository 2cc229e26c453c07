// The header of a .csr file, as docs/csr-format.md lays it down.
#pragma once

#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "core/file.hpp"
#include "csrforge/csr_file.hpp"

namespace csrforge::csr {

/// The version that is written. All earlier ones are read too.
inline constexpr int kVersion = 3;

using Metadata = std::map<std::string, std::string>;

/// What the container holds. contents.hpp says what graph that is.
struct Header {
  int version = kVersion;
  std::int64_t file_bytes = 0;
  /// It lacks the format, the version and the checksums only when it is to be written.
  Metadata metadata{};
  /// In the file's order.
  std::vector<StoredArray> arrays{};
  /// By array name.
  std::map<std::string, std::string> checksums{};
  /// Of the header itself, once it has been read.
  std::string own_checksum{};
};

/// A way in which a header breaks the format.
class Malformed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

inline constexpr const char* kNotAsLaidDown =
    "its header is not the JSON that the format lays down";

StoredArray describe_array(std::string name, ElementType type, std::int64_t size,
                           std::int64_t offset);
/// Throws Malformed unless the array has one of our types, with the shape and alignment of that.
ElementType element_type_in(const StoredArray& array);

/// All the bytes before the arrays. Their offsets in `header` count from the end of these bytes.
std::string encode_header(const Header& header);

/// Reads the header and checks it against its checksum and the file's size. Offsets count from the
/// start of the file.
Header read_header(const File& file);

/// Throws the DataError for a file that is not as it was written.
[[noreturn]] void refuse_damaged(const File& file, std::string_view cause);

}  // namespace csrforge::csr
