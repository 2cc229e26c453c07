#pragma once

#include <isa-l/igzip_lib.h>

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace csrforge {

inline constexpr std::string_view kGzipMagic = "\x1f\x8b";

/// Inflates all the members of a gzip stream and checks their checksums.
class GzipReader {
 public:
  /// Fills the span unless the stream ends first, and returns how much it filled.
  using Read = std::function<std::size_t(std::span<char>)>;

  GzipReader(Read read_packed, std::string name);

  std::size_t read(std::span<char> bytes);

 private:
  bool has_input();
  bool start_member();
  [[noreturn]] void fail(std::string_view cause) const;

  Read read_packed_;
  std::string name_;
  std::vector<char> packed_;
  inflate_state state_{};
  bool in_member_ = false;
};

}  // namespace csrforge
