#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "io/file.hpp"

namespace csrforge {

class GzipReader;

/// The bytes of a file or pipe, inflated if they are gzip, with a look ahead for detection.
class Input {
 public:
  /// Adds to `progress` the stored bytes that it has passed.
  Input(const std::filesystem::path& path, std::atomic<std::int64_t>& progress);
  ~Input();

  [[nodiscard]] const std::string& name() const { return file_.name(); }

  /// The next `size` bytes, or all that are left. Valid until the next `peek`.
  std::string_view peek(std::size_t size);
  /// Passes bytes that `peek` has shown.
  void skip(std::size_t size);
  /// Fills `bytes` unless the input ends first, and returns how much it filled.
  std::size_t read(std::span<char> bytes);

  /// How many bytes are left, where `read_at` can reach them.
  [[nodiscard]] std::optional<std::int64_t> seekable_size() const;
  /// Reads from `offset` bytes past the present position. Safe on any thread.
  void read_at(std::int64_t offset, std::span<char> bytes) const;

 private:
  /// Bytes that were read early, to be given out first.
  struct LookAhead {
    std::string bytes;
    std::size_t used = 0;

    [[nodiscard]] std::string_view unused() const { return std::string_view(bytes).substr(used); }
    std::size_t take(std::span<char> into);
  };

  std::size_t read_stored(std::span<char> bytes);
  std::size_t read_past_look_ahead(std::span<char> bytes);

  File file_;
  std::atomic<std::int64_t>& progress_;
  std::optional<std::int64_t> file_size_;
  LookAhead magic_;
  std::unique_ptr<GzipReader> gzip_;
  LookAhead ahead_;
  std::int64_t position_ = 0;
  bool stored_ended_ = false;
  /// All that is left is in `ahead_`.
  bool ended_ = false;
};

}  // namespace csrforge
