// An output that a failure never leaves half written.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>

#include "core/file.hpp"

namespace csrforge {

class OutputSpace;

/// A mapped page is cleared before it is filled, which two threads do not make up for.
inline constexpr int kThreadsWorthMapping = 4;

/// Throws DataError unless a file could take this name. Makes nothing.
void require_writable(const std::filesystem::path& path);

/// Returns a new hidden name in the same folder.
std::filesystem::path temporary_beside(const std::filesystem::path& target);

/// A file that appears whole or not at all: it is written under a hidden name beside its own, and
/// that is removed unless `commit` is reached.
class AtomicFile {
 public:
  /// It takes over the pages of any `space`.
  explicit AtomicFile(const std::filesystem::path& path, OutputSpace* space = nullptr);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  /// Says that these threads will fill the file up to this size, which never falls. They may be
  /// writing below the last size meanwhile.
  void share_up_to(std::int64_t bytes, int threads);
  /// Safe on any thread.
  void write_at(std::int64_t offset, std::span<const std::byte> bytes) const;
  [[nodiscard]] const File& file() const { return file_; }
  /// Waits until the bytes are on the disk.
  void sync() const;
  /// After `sync`, gives the file its name.
  void commit();

 private:
  std::filesystem::path target_;
  std::filesystem::path temporary_;
  File file_;
  /// The size that the file came with, which may be more than is written.
  std::int64_t ready_bytes_;
  mutable std::uint64_t end_ = 0;
  /// Set for a file in shared memory, whose first `mapped_bytes_` are filled through it.
  std::shared_ptr<std::byte> mapping_;
  std::atomic<std::int64_t> mapped_bytes_ = 0;
  bool is_shared_ = false;
};

}  // namespace csrforge
