// Unpacking a .csr file.
#include "formats/csr/compressed.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cstring>

#include "core/process.hpp"
#include "formats/format.hpp"
#include "memory/spill_files.hpp"

namespace csrforge::csr {

bool is_compressed(const std::filesystem::path& path) {
  const std::filesystem::path plain = without_compression(path);
  return plain != path && extension_of(plain) == kCsr.extensions[0];
}

bool is_compressed_typed(const std::filesystem::path& path) {
  ReadState state;
  Input input(path, state, member_rules());
  std::uint32_t length = 0;
  input.peek(sizeof length).copy(reinterpret_cast<char*>(&length), sizeof length);
  const std::size_t header = std::min<std::size_t>(length, std::size_t{16} << 20) + 8;
  return input.peek(header).substr(0, header).find(R"(,"edge_types":")") != std::string_view::npos;
}

File open_plain(const std::filesystem::path& path, const std::filesystem::path& temp_folder) {
  if (!is_compressed(path)) return File::open_to_read(path);
  ReadState state;
  Input input(path, state, member_rules());
  const File copy = make_temporary_file(temp_folder);
  std::vector<char> bytes(std::size_t{1} << 20);
  while (const std::size_t size = input.read(bytes)) {
    poll_cancel();
    copy.write(std::as_bytes(std::span(bytes).first(size)));
  }
  return {fcntl(copy.descriptor(), F_DUPFD_CLOEXEC, 0), path, "read"};
}

}  // namespace csrforge::csr
