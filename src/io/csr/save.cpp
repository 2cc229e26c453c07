#include <algorithm>
#include <vector>

#include "build/structure.hpp"
#include "core/transfer.hpp"
#include "csrforge/csr_file.hpp"
#include "io/atomic_file.hpp"
#include "io/csr/checksum.hpp"
#include "io/csr/header.hpp"

namespace csrforge {
namespace {

static_assert(kPieceBytes % csr::BlockChecksum::kBlockBytes == 0);

struct NamedArray {
  std::string name;
  ArrayView values;
};

void add_labels(std::vector<NamedArray>& arrays, const std::string& prefix,
                const std::optional<Labels>& labels) {
  if (!labels) return;
  arrays.push_back({prefix + (labels->name_offsets ? "label_bytes" : "labels"), labels->values});
  if (labels->name_offsets) arrays.push_back({prefix + "label_offsets", *labels->name_offsets});
}

/// Wider elements come first, which keeps every array aligned with no gaps.
std::vector<NamedArray> arrays_in_file_order(const Graph& graph) {
  std::vector<NamedArray> arrays{{"offsets", graph.offsets}, {"indices", graph.indices}};
  if (graph.weights) arrays.push_back({"weights", *graph.weights});
  if (graph.edge_ids) arrays.push_back({"edge_ids", *graph.edge_ids});
  add_labels(arrays, graph.bipartite ? "source_" : "", graph.source_labels);
  if (graph.bipartite) add_labels(arrays, "destination_", graph.destination_labels);
  std::ranges::sort(arrays, {}, [](const NamedArray& array) {
    return std::pair(-static_cast<int>(size_of(array.values.type())),
                     std::ranges::find(csr::kKnownArrays, array.name));
  });
  return arrays;
}

}  // namespace

void save_csr(const Executor& executor, const Graph& graph, const std::filesystem::path& path,
              const ProgressCallback& progress) {
  if (const auto fault = layout_fault(graph)) throw DataError("the graph is unsound: " + *fault);
  const std::vector<NamedArray> arrays = arrays_in_file_order(graph);
  csr::Header header;
  static_cast<GraphProperties&>(header.info) = graph;
  std::int64_t total = 0;
  for (const auto& [name, values] : arrays) {
    header.info.arrays.push_back(csr::describe_array(name, values, total));
    // Checksums have one length, so the header has its final size before they are known.
    header.checksums[name] = csr::hex_digest({});
    total += header.info.arrays.back().bytes;
  }
  const std::int64_t start = std::ssize(csr::encode_header(header));
  const auto report = [&](std::int64_t done) {
    if (progress) progress({Stage::write, done, total});
  };

  report(0);
  AtomicFile file(path);
  for (std::size_t index = 0; index < arrays.size(); ++index) {
    const StoredArray& stored = header.info.arrays[index];
    csr::BlockChecksum checksum(stored.bytes);
    const auto write = [&](std::span<const std::byte> piece, std::size_t offset) {
      checksum.add(piece, offset);
      file.write_at(start + stored.offset + static_cast<std::int64_t>(offset), piece);
    };
    visit_pieces(executor, arrays[index].values,
                 {write, [&](std::size_t bytes) {
                    report(stored.offset + static_cast<std::int64_t>(bytes));
                  }});
    header.checksums[stored.name] = checksum.finish();
  }
  const std::string opening = csr::encode_header(header);
  file.write_at(0, std::as_bytes(std::span(opening)));
  file.sync();
  report(total);
  file.commit();
}

}  // namespace csrforge
