// A thread allocates the pages of a nameless file. Touching them too would hold the lock on the
// process's mappings, and slows the reading by more than it saves.
#include "bytes/output_space.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/magic.h>
#include <sys/resource.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "core/process.hpp"

namespace csrforge {

OutputSpace::OutputSpace(const std::filesystem::path& output,
                         std::function<std::int64_t()> expected_bytes, std::int64_t most_bytes)
    : expected_bytes_(std::move(expected_bytes)), most_bytes_(most_bytes) {
  const std::filesystem::path folder = output.parent_path() / ".";
  struct statfs system{};
  rlimit longest{};
  if (statfs(folder.c_str(), &system) != 0 || system.f_type != TMPFS_MAGIC ||
      getrlimit(RLIMIT_FSIZE, &longest) != 0 || longest.rlim_cur != RLIM_INFINITY)
    return;
  // The guess may be too high, and must not fill a file system that others need.
  most_bytes_ =
      std::min(most_bytes_, static_cast<std::int64_t>(system.f_bavail) * system.f_bsize / 4);
  const int descriptor = open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
  if (descriptor < 0) return;
  file_.emplace(descriptor, output, "write");
  thread_ = start_thread(
      [this, descriptor](const std::stop_token& stop) { make_pages(stop, descriptor); });
}

void OutputSpace::make_pages(const std::stop_token& stop, int descriptor) const {
  constexpr std::int64_t kStep = std::int64_t{8} << 20;
  for (std::int64_t size = 0; size < most_bytes_ && !stop.stop_requested();) {
    if (size >= expected_bytes_()) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    } else if (fallocate(descriptor, 0, std::exchange(size, size + kStep), kStep) != 0) {
      return;
    }
  }
}

bool OutputSpace::name(const std::filesystem::path& path) {
  thread_ = {};
  const bool is_named =
      file_ && linkat(AT_FDCWD, fmt::format("/proc/self/fd/{}", file_->descriptor()).c_str(),
                      AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0;
  file_.reset();
  return is_named;
}

}  // namespace csrforge
