// Whether a download is whole. A gzip, zstd or zip stream marks its own end and can carry a
// checksum.
#include <string>
#include <vector>

#include "bytes/archive.hpp"
#include "bytes/decompressor.hpp"
#include "csrforge/error.hpp"

namespace csrforge {

namespace {

bool marks_its_end(Packing packing) {
  return packing == Packing::gzip || packing == Packing::zstd || packing == Packing::zip;
}

template <class Stream>
void drain(Stream& stream) {
  for (std::vector<char> discarded(std::size_t{1} << 20); stream.read(discarded) > 0;) {
  }
}

}  // namespace

bool starts_compressed(std::string_view top) {
  ByteStream stream([&](std::span<char> bytes) { return top.copy(bytes.data(), bytes.size()); });
  return marks_its_end(packing_of(stream));
}

bool is_intact(const ReadBytes& read) {
  const std::string name = "the stream";
  ByteStream stream(read);
  const Packing packing = packing_of(stream);
  if (!marks_its_end(packing)) return false;
  try {
    if (packing == Packing::zip) {
      const std::unique_ptr<Archive> archive = open_archive(packing, stream, name);
      while (archive->next_member()) drain(*archive);
      archive->finish();
    } else {
      drain(*open_decompressor(packing,
                               {[&](std::span<char> bytes) { return stream.read(bytes); }, name}));
    }
  } catch (const DataError& error) {
    // An error from `read` says nothing of the bytes.
    if (error.path() != name) throw;
    return false;
  }
  return true;
}

}  // namespace csrforge
