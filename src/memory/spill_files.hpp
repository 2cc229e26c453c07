// The temporary files that a job spills to.
#pragma once

#include <array>
#include <atomic>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "core/file.hpp"
#include "memory/mappings.hpp"

namespace csrforge {

/// Returns `$TMPDIR`, or else `/var/tmp`.
std::filesystem::path default_temp_folder();
/// The file has no name, so it goes when it is closed.
File make_temporary_file(const std::filesystem::path& folder);

/// Arrays in temporary files, mapped so that they read like any other. The files have no names, so
/// they go with the process however it ends, and later arrays take the space of those that are
/// dropped. Safe on any thread.
class SpillFiles : public std::enable_shared_from_this<SpillFiles> {
 public:
  SpillFiles(std::filesystem::path folder, std::shared_ptr<Mappings> mappings)
      : folder_(std::move(folder)), mappings_(std::move(mappings)) {}

  /// Returns a copy of an array in host memory.
  Array write(ArrayView array);
  /// Returns room that may be written through its mapping, because the disk has promised it.
  std::shared_ptr<std::byte> allocate(std::size_t bytes);

 private:
  /// A stretch of a file, inside one of its mappings.
  struct Gap {
    std::shared_ptr<std::byte> window;
    std::byte* bytes = nullptr;
    std::size_t size = 0;
  };

  struct Lane {
    std::mutex mutex;
    std::optional<File> file;
    std::size_t mapped = 0;
    /// The gaps are keyed by their place in the file.
    std::map<std::size_t, Gap> gaps;

    void add_gap(std::size_t offset, const Gap& gap);
  };

  struct Region {
    const File& file;
    std::size_t offset;
    std::shared_ptr<std::byte> bytes;
  };

  Region reserve(std::size_t bytes);

  std::filesystem::path folder_;
  std::shared_ptr<Mappings> mappings_;
  /// There are several files, since a file takes one write at a time.
  std::array<Lane, 32> lanes_;
  std::atomic<std::size_t> next_lane_ = 0;
};

}  // namespace csrforge
