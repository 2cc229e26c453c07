// Keeping the bytes that were looked at until they are read.
#include "bytes/byte_stream.hpp"

namespace csrforge {

std::size_t ByteStream::read_source(std::span<char> bytes) {
  // A terminal would wait for more after its end.
  if (ended_) return 0;
  const std::size_t size = source_(bytes);
  ended_ = size < bytes.size();
  return size;
}

std::string_view ByteStream::peek(std::size_t size) {
  // Reading well ahead keeps a caller that goes line by line from making a system call for each.
  constexpr std::size_t kReadAhead = std::size_t{16} << 10;
  if (const std::size_t held = ahead().size(); held < size && !ended_) {
    bytes_.erase(0, std::exchange(used_, 0));
    bytes_.resize(size + kReadAhead);
    bytes_.resize(held + read_source(std::span(bytes_).subspan(held)));
  }
  return ahead().substr(0, size);
}

std::size_t ByteStream::read(std::span<char> bytes) {
  const std::size_t early = ahead().copy(bytes.data(), bytes.size());
  used_ += early;
  constexpr std::size_t kLargestKept = std::size_t{1} << 20;
  // A look at one giant line would otherwise hold its memory to the end of the input.
  if (bytes_.capacity() > kLargestKept && ahead().empty()) {
    std::string().swap(bytes_);
    used_ = 0;
  }
  return early + read_source(bytes.subspan(early));
}

}  // namespace csrforge
