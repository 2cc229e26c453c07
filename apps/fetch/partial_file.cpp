#include "fetch/partial_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <random>
#include <utility>

#include "csrforge/error.hpp"

namespace csrforge::cli {

PartialFile::PartialFile(std::filesystem::path target)
    : target_(std::move(target)),
      path_(target_.string() + ".partial"),
      version_path_(path_.string() + ".version") {}

PartialFile::~PartialFile() {
  if (locked_ && (size_ == 0 || is_private_)) {
    unlink(version_path_.c_str());
    unlink(path_.c_str());
  }
  release();
}

bool PartialFile::try_lock() {
  release();
  descriptor_ = open(path_.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (descriptor_ < 0) fail("write");
  if (!is_private_ && flock(descriptor_, LOCK_EX | LOCK_NB) != 0) {
    if (errno == EWOULDBLOCK) return false;
    // Without locks, only a file that no other process knows is safe to append to.
    if (lseek(descriptor_, 0, SEEK_END) == 0) unlink(path_.c_str());
    is_private_ = true;
    path_ += fmt::format(".{:08x}", std::random_device()());
    version_path_ = path_.string() + ".version";
    return false;
  }
  struct stat held{};
  struct stat named{};
  if (fstat(descriptor_, &held) != 0) fail("read");
  // The last owner may have renamed or removed it between the opening and the locking.
  if (stat(path_.c_str(), &named) != 0 || named.st_ino != held.st_ino) return false;
  locked_ = true;
  size_ = held.st_size;
  std::ifstream lines(version_path_);
  std::getline(lines, origin_.version);
  std::getline(lines, origin_.address);
  return true;
}

std::size_t PartialFile::read(std::int64_t offset, std::span<char> bytes) const {
  const ssize_t size = pread(descriptor_, bytes.data(), bytes.size(), offset);
  if (size < 0) fail("read");
  return size;
}

void PartialFile::restart(Origin origin) {
  // In this order, old bytes never stand under the new version's name.
  if (ftruncate(descriptor_, 0) != 0) fail("write");
  size_ = 0;
  origin_ = std::move(origin);
  std::ofstream lines(version_path_);
  if (!(lines << origin_.version << '\n' << origin_.address << std::flush)) fail("write");
}

void PartialFile::append(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor_, bytes.data(), bytes.size());
    if (written < 0) fail("write");
    size_ += written;
    bytes.remove_prefix(written);
  }
}

void PartialFile::publish() {
  if (fsync(descriptor_) != 0) fail("write");
  unlink(version_path_.c_str());
  if (rename(path_.c_str(), target_.c_str()) != 0) fail("rename");
  release();
}

void PartialFile::release() {
  if (descriptor_ >= 0) close(std::exchange(descriptor_, -1));
  locked_ = false;
}

void PartialFile::fail(std::string_view action) const {
  const int error = errno;
  const bool full = error == ENOSPC || error == EDQUOT || error == EFBIG;
  throw DataError(
      path_, fmt::format("cannot {}: {}; {}choose another --cache-dir", action,
                         std::strerror(error), full ? "free some space and fetch again, or " : ""));
}

}  // namespace csrforge::cli
