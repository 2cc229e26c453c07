// Writing a file under a hidden name, and renaming it once it is whole.
#include "bytes/atomic_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <random>

#include "core/messages.hpp"
#include "csrforge/error.hpp"

namespace csrforge {
namespace {

namespace fs = std::filesystem;

fs::path folder_of(const fs::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

/// The file that `path` stands for: a link is written through, not replaced.
fs::path writable_target(const fs::path& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (status.type() == fs::file_type::none)
    throw DataError(path, "cannot write: " + error.message());
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    throw DataError(path, "cannot write: it is a folder, pipe or device; name a regular file");
  }
  fs::path target = path;
  while (fs::is_symlink(target, error)) target = folder_of(target) / fs::read_symlink(target);
  if (access((folder_of(target) / ".").c_str(), W_OK) != 0) {
    throw DataError(path, "cannot write in its folder: " + system_reason());
  }
  if (fs::exists(status) && access(target.c_str(), W_OK) != 0)
    throw DataError(path, "cannot write: " + system_reason());
  return target;
}

fs::path temporary_beside(const fs::path& target) {
  constexpr std::size_t kLongestStem = 200;  // Leaves room for the rest in a name of 255 bytes.
  std::random_device random;
  return folder_of(target) / fmt::format(".{}.{:08x}.tmp",
                                         target.filename().string().substr(0, kLongestStem),
                                         random());
}

}  // namespace

void require_writable(const fs::path& path) { writable_target(path); }

AtomicFile::AtomicFile(const fs::path& path)
    : target_(writable_target(path)),
      temporary_(temporary_beside(target_)),
      file_(open(temporary_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666), path, "write") {
  // A private file stays private when it is replaced.
  if (struct stat older{}; stat(target_.c_str(), &older) == 0)
    fchmod(file_.descriptor(), older.st_mode & 0777);
}

AtomicFile::~AtomicFile() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void AtomicFile::write_at(std::int64_t offset, std::span<const std::byte> bytes) const {
  file_.write_at(offset, bytes);
  // Sets the disk to work now, so that the sync has little left. That sync reports any failure.
  sync_file_range(file_.descriptor(), offset, std::ssize(bytes), SYNC_FILE_RANGE_WRITE);
}

void AtomicFile::sync() const {
  if (fsync(file_.descriptor()) != 0) file_.fail("write");
}

void AtomicFile::commit() {
  if (rename(temporary_.c_str(), target_.c_str()) != 0) file_.fail("write");
  temporary_.clear();
  // The output stands by now, so a folder that cannot be synced is no failure.
  if (const int folder = open(folder_of(target_).c_str(), O_RDONLY | O_CLOEXEC); folder >= 0) {
    fsync(folder);
    close(folder);
  }
}

}  // namespace csrforge
