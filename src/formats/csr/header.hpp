// The header of a .csr file, as docs/csr-format.md lays it down.
#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>

#include "core/file.hpp"
#include "csrforge/csr_file.hpp"
#include "table/columns.hpp"

namespace csrforge::csr {

/// The version that is written. All earlier ones are read too.
inline constexpr int kVersion = 3;

/// The names of an attribute's arrays are these prefixes and its own name.
inline constexpr const char* kAttributePrefix = "attribute.";
inline constexpr const char* kCategoryOffsets = "category_offsets.";
inline constexpr const char* kCategoryBytes = "category_bytes.";

struct Header {
  CsrInfo info;
  /// By array name.
  std::map<std::string, std::string> checksums;
  /// Of the header itself, once it has been read.
  std::string own_checksum;
  /// The attributes, with their meanings and zones but no arrays.
  ColumnList columns{};
};

/// In the order that arrays of one element size are stored in.
inline constexpr std::array<std::string_view, 13> kKnownArrays{"offsets",
                                                               "indices",
                                                               "weights",
                                                               "edge_ids",
                                                               "labels",
                                                               "source_labels",
                                                               "destination_labels",
                                                               "label_offsets",
                                                               "source_label_offsets",
                                                               "destination_label_offsets",
                                                               "label_bytes",
                                                               "source_label_bytes",
                                                               "destination_label_bytes"};

StoredArray describe_array(std::string name, ElementType type, std::int64_t size,
                           std::int64_t offset);
/// Of a known array in a header that has been read.
ElementType element_type_in(const StoredArray& array);

/// All the bytes before the arrays. Their offsets in `header` count from the end of these bytes.
std::string encode_header(const Header& header);

/// Reads the header and checks it against its checksum and the file's size. Offsets count from the
/// start of the file.
Header read_header(const File& file);

/// Throws the DataError for a file that is not as it was written.
[[noreturn]] void refuse_damaged(const File& file, std::string_view cause);

}  // namespace csrforge::csr
