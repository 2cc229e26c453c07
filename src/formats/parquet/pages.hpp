// Finding the pages of a chunk, and undoing their compression on the host.
#pragma once

#include "formats/parquet/footer.hpp"
#include "formats/parquet/page.hpp"

namespace csrforge::parquet {

/// Old versions of parquet-mr left the dictionary's header out of a chunk's size.
inline constexpr std::int64_t kUncountedBytes = 100;

struct ChunkPages {
  const Field* field = nullptr;
  std::int64_t group = 0;
  Codec codec = Codec::none;
  std::optional<Page> dictionary{};
  /// The pages that have rows, which are all those of the group.
  std::vector<Page> data{};
};

/// Reads the headers of the chunks of these flat fields, on several threads. The result has the
/// chunks of each group in turn.
std::vector<ChunkPages> find_pages(const ParquetFile& file, const std::vector<const Field*>& fields,
                                   std::int64_t first_group, std::int64_t end_group, int threads);

std::uint32_t crc_of(std::string_view stored);

/// Returns the page's plain bytes and then the slack. Throws Damage.
Array unpack_page(const Executor& host, const ParquetFile& file, Codec codec, const Page& page);

/// Fills `plain` exactly, or throws Damage.
void decompress(Codec codec, ByteSpan stored, std::span<std::uint8_t> plain);

}  // namespace csrforge::parquet
