// System calls on a file, repeated until they are complete.
#include "core/file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "core/messages.hpp"
#include "csrforge/error.hpp"

namespace csrforge {
namespace {

/// Repeats `call(done)` until `size` bytes have moved or it moves none.
template <class Call>
std::size_t move_bytes(const File& file, std::string_view action, std::size_t size, Call call) {
  std::size_t done = 0;
  while (done < size) {
    const ssize_t moved = call(done);
    if (moved == 0) break;
    if (moved > 0) {
      done += moved;
    } else if (errno != EINTR && errno != EAGAIN) {
      file.fail(action);
    }
  }
  return done;
}

template <class Call>
void write_all(const File& file, std::size_t size, Call call) {
  if (move_bytes(file, "write", size, call) == size) return;
  errno = ENOSPC;
  file.fail("write");
}

}  // namespace

File::File(int descriptor, std::string name, std::string_view action,
           std::string_view remedy_if_full)
    : descriptor_(descriptor), name_(std::move(name)), remedy_if_full_(remedy_if_full) {
  if (descriptor < 0) fail(action);
}

File File::open_to_read(const std::filesystem::path& path) {
  if (path == "-") return {fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), "<stdin>", "open"};
  // Not blocking, so that the wait for a named pipe's writer can be abandoned too.
  return {open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK), path, "open"};
}

void File::require_readable(const std::filesystem::path& path) {
  if (path != "-" && faccessat(AT_FDCWD, path.c_str(), R_OK, AT_EACCESS) != 0) open_to_read(path);
}

File::~File() { close(descriptor_); }

std::optional<std::int64_t> File::size() const {
  struct stat status{};
  if (fstat(descriptor_, &status) != 0) fail("read");
  return S_ISREG(status.st_mode) ? std::optional(status.st_size) : std::nullopt;
}

std::size_t File::read(std::span<char> bytes,
                       const std::function<void(std::chrono::milliseconds)>& check) const {
  return move_bytes(*this, "read", bytes.size(), [&](std::size_t done) {
    pollfd wanted{descriptor_, POLLIN, 0};
    for (std::chrono::milliseconds waited{}; true; waited += kWaitInterval) {
      if (check) check(waited);
      if (poll(&wanted, 1, kWaitInterval.count()) > 0) break;
    }
    return ::read(descriptor_, bytes.data() + done, bytes.size() - done);
  });
}

void File::read_at(std::int64_t offset, std::span<char> bytes) const {
  const std::size_t got = move_bytes(*this, "read", bytes.size(), [&](std::size_t done) {
    return pread(descriptor_, bytes.data() + done, bytes.size() - done,
                 offset + static_cast<off_t>(done));
  });
  if (got < bytes.size())
    throw DataError(name_,
                    "the file shrank while it was being read; try again once it is complete");
}

void File::write(std::span<const std::byte> bytes) const {
  write_all(*this, bytes.size(), [&](std::size_t done) {
    return ::write(descriptor_, bytes.data() + done, bytes.size() - done);
  });
}

void File::write_at(std::int64_t offset, std::span<const std::byte> bytes) const {
  write_all(*this, bytes.size(), [&](std::size_t done) {
    return pwrite(descriptor_, bytes.data() + done, bytes.size() - done,
                  offset + static_cast<off_t>(done));
  });
}

void File::fail(std::string_view action) const {
  const bool full = errno == ENOSPC || errno == EDQUOT || errno == EFBIG;
  throw DataError(name_, fmt::format("cannot {}: {}{}{}", action, system_reason(), full ? "; " : "",
                                     full ? remedy_if_full_ : ""));
}

}  // namespace csrforge
