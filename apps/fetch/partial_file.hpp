// A download on its way to becoming FILE. `FILE.partial` holds the bytes so far, and
// `FILE.partial.version` their origin: a line with the version, and one with the address.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace csrforge::cli {

class PartialFile {
 public:
  /// Where the bytes come from. What is unknown is empty.
  struct Origin {
    std::string address;
    /// The server's name for this version of the file, which means nothing at another address.
    std::string version;
  };

  explicit PartialFile(std::filesystem::path target);
  PartialFile(const PartialFile&) = delete;
  PartialFile& operator=(const PartialFile&) = delete;
  /// Leaves the bytes for a later run, and no file if there are none.
  ~PartialFile();

  /// Opens or makes the file. False while another process has it; the rest needs a true.
  bool try_lock();

  [[nodiscard]] std::int64_t size() const { return size_; }
  [[nodiscard]] const Origin& origin() const { return origin_; }
  /// Returns how many bytes there were.
  [[nodiscard]] std::size_t read(std::int64_t offset, std::span<char> bytes) const;

  /// Drops the bytes so far.
  void restart(Origin origin);
  void append(std::string_view bytes);
  /// Syncs the file and gives it the target's name.
  void publish();

 private:
  void release();
  [[noreturn]] void fail(std::string_view action) const;

  std::filesystem::path target_;
  std::filesystem::path path_;
  std::filesystem::path version_path_;
  int descriptor_ = -1;
  bool locked_ = false;
  /// The file system has no locks, so no later process will resume this file.
  bool is_private_ = false;
  std::int64_t size_ = 0;
  Origin origin_;
};

}  // namespace csrforge::cli
