#include "io/input.hpp"

#include <algorithm>
#include <utility>

#include "io/gzip.hpp"

namespace csrforge {
namespace {

constexpr std::size_t kReadAhead = std::size_t{16} << 10;

}  // namespace

std::size_t Input::LookAhead::take(std::span<char> into) {
  const std::size_t taken = unused().copy(into.data(), into.size());
  used += taken;
  return taken;
}

Input::Input(const std::filesystem::path& path, std::atomic<std::int64_t>& progress)
    : file_(File::open_to_read(path)), progress_(progress) {
  // Standard input may be partly read already, and the kernel's own files claim to be empty.
  if (path != "-" && file_.size() > 0) file_size_ = file_.size();
  std::string magic(kGzipMagic.size(), '\0');
  magic.resize(read_stored(magic));
  magic_.bytes = magic;
  if (magic == kGzipMagic) {
    gzip_ = std::make_unique<GzipReader>(
        [this](std::span<char> bytes) { return read_stored(bytes); }, name());
  }
}

Input::~Input() = default;

std::size_t Input::read_stored(std::span<char> bytes) {
  const std::size_t early = magic_.take(bytes);
  // A terminal would wait for more after its end.
  if (stored_ended_) return early;
  const std::size_t fresh = file_.read(bytes.subspan(early));
  progress_ += static_cast<std::int64_t>(fresh);
  stored_ended_ = early + fresh < bytes.size();
  return early + fresh;
}

std::size_t Input::read_past_look_ahead(std::span<char> bytes) {
  return gzip_ ? gzip_->read(bytes) : read_stored(bytes);
}

std::string_view Input::peek(std::size_t size) {
  if (const std::size_t held = ahead_.unused().size(); held < size && !ended_) {
    ahead_.bytes.erase(0, std::exchange(ahead_.used, 0));
    // Reading well ahead keeps a caller that goes line by line from making a system call for each.
    ahead_.bytes.resize(size + kReadAhead);
    ahead_.bytes.resize(held + read_past_look_ahead(std::span(ahead_.bytes).subspan(held)));
    ended_ = ahead_.bytes.size() < size + kReadAhead;
  }
  return ahead_.unused().substr(0, size);
}

void Input::skip(std::size_t size) {
  ahead_.used += size;
  position_ += static_cast<std::int64_t>(size);
}

std::size_t Input::read(std::span<char> bytes) {
  const std::size_t early = ahead_.take(bytes);
  return early + read_past_look_ahead(bytes.subspan(early));
}

std::optional<std::int64_t> Input::seekable_size() const {
  if (!file_size_ || gzip_) return std::nullopt;
  return std::max<std::int64_t>(*file_size_ - position_, 0);
}

void Input::read_at(std::int64_t offset, std::span<char> bytes) const {
  file_.read_at(position_ + offset, bytes);
  progress_ += std::ssize(bytes);
}

}  // namespace csrforge
