// The form in which every layer of an input gives its bytes to the next.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace csrforge {

/// Fills the span unless the stream ends first, and returns how much it filled.
using ReadBytes = std::function<std::size_t(std::span<char>)>;

/// A stream with a look ahead, for detection.
class ByteStream {
 public:
  explicit ByteStream(ReadBytes source) : source_(std::move(source)) {}

  /// The next `size` bytes, or all that are left. Valid until the next `peek` or `read`.
  std::string_view peek(std::size_t size);
  /// Passes bytes that `peek` has shown.
  void skip(std::size_t size) { used_ += size; }
  /// As ReadBytes.
  std::size_t read(std::span<char> bytes);

 private:
  [[nodiscard]] std::string_view ahead() const { return std::string_view(bytes_).substr(used_); }
  std::size_t read_source(std::span<char> bytes);

  ReadBytes source_;
  std::string bytes_;
  std::size_t used_ = 0;
  bool ended_ = false;
};

}  // namespace csrforge
