// Writing a file under a hidden name, and renaming it once it is whole.
#include "bytes/atomic_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/magic.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <random>
#include <utility>

#include "bytes/output_space.hpp"
#include "core/atomics.hpp"
#include "core/messages.hpp"
#include "core/populate.hpp"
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

/// Only addresses are taken, so one mapping serves a file however it grows.
constexpr std::int64_t kMappedBytes = std::int64_t{1} << 40;

/// A write holds its file's lock while it copies, and a mapping needs none. That pays on tmpfs. On
/// a disk the faults cost more than the lock does.
std::shared_ptr<std::byte> map_if_in_memory(const File& file) {
  if (struct statfs system{};
      fstatfs(file.descriptor(), &system) != 0 || system.f_type != TMPFS_MAGIC)
    return nullptr;
  void* const data =
      mmap(nullptr, kMappedBytes, PROT_READ | PROT_WRITE, MAP_SHARED, file.descriptor(), 0);
  if (data == MAP_FAILED) return nullptr;
  return {static_cast<std::byte*>(data), [](std::byte* start) { munmap(start, kMappedBytes); }};
}

/// Returns false if the pages cannot be had. Asking for them first turns a full file system into
/// that answer, where touching them would raise SIGBUS.
bool copy_to_mapping(std::byte* mapping, std::int64_t offset, std::span<const std::byte> bytes) {
  // Making a page clears it, and so many stay in cache until they are filled.
  constexpr std::int64_t kStep = std::int64_t{256} << 10;
  const std::int64_t first = offset - (offset % getpagesize());
  const std::int64_t end = offset + std::ssize(bytes);
  for (std::int64_t page = first; page < end; page += kStep) {
    const std::int64_t begin = std::max(page, offset);
    const std::int64_t stop = std::min(page + kStep, end);
    if (!populate(mapping + page, stop - page)) return false;
    std::ranges::copy(bytes.subspan(begin - offset, stop - begin), mapping + begin);
  }
  madvise(mapping + first, end - first, MADV_DONTNEED);
  return true;
}

int create(const fs::path& path, OutputSpace* space) {
  const bool exists = space != nullptr && space->name(path);
  return open(path.c_str(), O_RDWR | O_CLOEXEC | O_NOFOLLOW | (exists ? 0 : O_CREAT | O_EXCL),
              0666);
}

}  // namespace

fs::path temporary_beside(const fs::path& target) {
  constexpr std::size_t kLongestStem = 200;  // Leaves room for the rest in a name of 255 bytes.
  std::random_device random;
  return folder_of(target) / fmt::format(".{}.{:08x}.tmp",
                                         target.filename().string().substr(0, kLongestStem),
                                         random());
}

void require_writable(const fs::path& path) { writable_target(path); }

AtomicFile::AtomicFile(const fs::path& path, OutputSpace* space)
    : target_(writable_target(path)),
      temporary_(temporary_beside(target_)),
      file_(create(temporary_, space), path, "write"),
      ready_bytes_(file_.size().value_or(0)) {
  // A private file stays private when it is replaced.
  if (struct stat older{}; stat(target_.c_str(), &older) == 0)
    fchmod(file_.descriptor(), older.st_mode & 0777);
}

AtomicFile::~AtomicFile() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void AtomicFile::share_up_to(std::int64_t bytes, int threads) {
  if (threads < kThreadsWorthMapping) return;
  if (!std::exchange(is_shared_, true)) mapping_ = map_if_in_memory(file_);
  if (!mapping_ || bytes > kMappedBytes) return;
  if (bytes > ready_bytes_ && ftruncate(file_.descriptor(), bytes) != 0) file_.fail("write");
  mapped_bytes_ = bytes;
}

void AtomicFile::write_at(std::int64_t offset, std::span<const std::byte> bytes) const {
  raise_to(&end_, offset + bytes.size());
  if (offset + std::ssize(bytes) <= mapped_bytes_ && !bytes.empty() &&
      copy_to_mapping(mapping_.get(), offset, bytes))
    return;
  file_.write_at(offset, bytes);
  // Sets the disk to work now, so that the sync has little left. That sync reports any failure.
  sync_file_range(file_.descriptor(), offset, std::ssize(bytes), SYNC_FILE_RANGE_WRITE);
}

void AtomicFile::sync() const {
  if (const auto end = static_cast<std::int64_t>(end_);
      end < ready_bytes_ && ftruncate(file_.descriptor(), end) != 0)
    file_.fail("write");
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
