// Reading a compressed stream one chunk ahead.
#include "bytes/read_ahead.hpp"

#include <algorithm>
#include <utility>

namespace csrforge {

ReadAhead::ReadAhead(ReadBytes source, std::size_t chunk_bytes)
    : source_(std::move(source)), chunk_bytes_(chunk_bytes) {}

bool ReadAhead::read_chunk(std::size_t size) {
  chunk_.resize(size);
  chunk_.resize(source_(chunk_));
  return chunk_.size() == size;
}

bool ReadAhead::extend() {
  // The first chunk is short, so that a small file needs no thread and a large one starts soon.
  constexpr std::size_t kFirstChunkBytes = std::size_t{256} << 10;
  if (!has_more_) return false;
  has_more_ =
      reading_.valid() ? reading_.get() : read_chunk(std::min(chunk_bytes_, kFirstChunkBytes));
  const bool has_grown = !chunk_.empty();
  if (held().empty()) {
    std::swap(bytes_, chunk_);
  } else {
    bytes_.erase(0, used_).append(chunk_);
  }
  used_ = 0;
  if (has_more_) reading_ = std::async([this] { return read_chunk(chunk_bytes_); });
  return has_grown;
}

}  // namespace csrforge
