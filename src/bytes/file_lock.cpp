// The lock is on the file itself, so that no other is left behind. Its holder replaces the file,
// and whoever has waited must then lock the new one.
#include "bytes/file_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>
#include <thread>
#include <utility>

#include "csrforge/error.hpp"

namespace csrforge {

FileLock::FileLock(std::filesystem::path path, const std::function<void()>& while_waiting)
    : path_(std::move(path)) {
  while (!has_its_name()) {
    // NFS grants such a lock only on a file that is open for writing.
    const File& file = file_.emplace(open(path_.c_str(), O_RDWR | O_CLOEXEC), path_, "write");
    while (flock(file.descriptor(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      while_waiting();
      std::this_thread::sleep_for(kWaitInterval);
    }
  }
}

bool FileLock::has_its_name() const {
  struct stat held{};
  struct stat named{};
  return file_ && fstat(file_->descriptor(), &held) == 0 && stat(path_.c_str(), &named) == 0 &&
         held.st_dev == named.st_dev && held.st_ino == named.st_ino;
}

void FileLock::require_unchanged() const {
  if (!has_its_name())
    throw DataError(
        path_,
        "another program has replaced it meanwhile, and is not overwritten; run the command again");
}

}  // namespace csrforge
