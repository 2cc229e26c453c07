// Any bytes give an error or a graph that is safe to use. Checksums would stop nearly every change,
// so the input is a JSON header, a zero byte and the arrays, and is given true checksums here.
#include <cstring>
#include <nlohmann/json.hpp>

#include "csrforge/csrforge.hpp"
#include "formats/csr/checksum.hpp"
#include "memory_file.hpp"

namespace csrforge::fuzz {
namespace {

std::string seal(std::string_view text, std::string_view data) {
  nlohmann::json header = nlohmann::json::parse(text);
  nlohmann::json metadata = header.at("__metadata__");
  for (const auto& [name, entry] : header.items()) {
    if (!entry.contains("data_offsets")) continue;
    const nlohmann::json& ends = entry.at("data_offsets");
    if (!ends.at(0).is_number_unsigned() || !ends.at(1).is_number_unsigned()) continue;
    const auto begin = std::min(ends.at(0).get<std::size_t>(), data.size());
    const std::string_view array = data.substr(begin, ends.at(1).get<std::size_t>() - begin);
    csr::BlockChecksum checksum(array.size());
    checksum.add(std::as_bytes(std::span(array)), 0);
    metadata["checksum." + name] = checksum.finish();
  }
  metadata.erase("checksum.header");
  header["__metadata__"] = metadata;
  const std::string compact = header.dump();
  header["__metadata__"]["checksum.header"] = csr::hex_digest(std::as_bytes(std::span(compact)));
  std::string file = std::string(8, '\0') + header.dump();
  file.resize((file.size() + 15) / 16 * 16, ' ');
  const std::size_t length = file.size() - 8;
  std::memcpy(file.data(), &length, 8);
  return file += data;
}

void load(std::string_view file) try {
  static const Executor executor({.threads = 1});
  const Graph graph = load_csr(executor, file_with(file));
  if (graph.num_columns() < 1 << 16 && transpose(executor, graph).num_edges() != graph.num_edges())
    std::abort();
} catch (const DataError& error) {
  // Only the loader names a file: what it accepts must not be refused later.
  if (error.path().empty()) std::abort();
}

void check(std::string_view bytes) try {
  load(bytes);
  const std::size_t zero = bytes.find('\0');
  if (zero != std::string_view::npos) load(seal(bytes.substr(0, zero), bytes.substr(zero + 1)));
} catch (const nlohmann::json::exception&) {
  return;  // No header to seal.
}

}  // namespace
}  // namespace csrforge::fuzz

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  csrforge::fuzz::check({data, size});
  return 0;
}
