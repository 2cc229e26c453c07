// A decompressor's input, whose next chunk is read on another thread while this one is used.
#pragma once

#include <cstddef>
#include <future>
#include <string>
#include <string_view>

#include "bytes/byte_stream.hpp"

namespace csrforge {

class ReadAhead {
 public:
  ReadAhead(ReadBytes source, std::size_t chunk_bytes);

  /// Returns the bytes that are read and not yet skipped. They are valid until `extend`.
  [[nodiscard]] std::string_view held() const { return std::string_view(bytes_).substr(used_); }
  void skip(std::size_t size) { used_ += size; }
  /// Adds a chunk to the bytes held. Returns false at the end of the stream.
  bool extend();
  /// Returns the bytes held, after reading more if there are none. Only the end is empty.
  std::string_view some() {
    if (held().empty()) extend();
    return held();
  }

 private:
  /// Returns whether more may follow.
  bool read_chunk(std::size_t size);

  ReadBytes source_;
  std::size_t chunk_bytes_;
  std::string bytes_;
  std::size_t used_ = 0;
  bool has_more_ = true;
  std::string chunk_;
  // The future comes last, so that the read ends before its buffer goes.
  std::future<bool> reading_;
};

}  // namespace csrforge
