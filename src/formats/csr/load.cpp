// Loading a .csr file by mapping it, and verifying what it holds.
#include <fmt/core.h>
#include <sys/mman.h>

#include <algorithm>
#include <memory>

#include "core/messages.hpp"
#include "core/parallel.hpp"
#include "core/trace.hpp"
#include "core/transfer.hpp"
#include "csrforge/csr_file.hpp"
#include "formats/csr/checksum.hpp"
#include "formats/csr/file.hpp"
#include "formats/csr/header.hpp"
#include "graph/relation.hpp"
#include "graph/validate.hpp"

namespace csrforge {
namespace {

std::shared_ptr<std::byte> map_file(const File& file, std::size_t bytes) {
  // Not reserving swap lets a file larger than memory be mapped; only pages that are changed need
  // any.
  void* data = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE,
                    file.descriptor(), 0);
  if (data == MAP_FAILED) file.fail("map");
  return {static_cast<std::byte*>(data), [bytes](std::byte* mapping) { munmap(mapping, bytes); }};
}

void verify_checksums(const Executor& executor, const File& file, const csr::Header& header,
                      const std::byte* mapping) {
  for (const StoredArray& array : header.info.arrays) {
    const auto claimed = header.checksums.find(array.name);
    if (claimed == header.checksums.end()) continue;
    csr::BlockChecksum checksum(array.bytes);
    parallel_ranges(
        executor.threads(), array.bytes, kPieceBytes, [&](std::int64_t begin, std::int64_t end) {
          checksum.add({mapping + array.offset + begin, mapping + array.offset + end}, begin);
        });
    if (checksum.finish() != claimed->second) {
      csr::refuse_damaged(file,
                          fmt::format("the array {} fails its checksum", excerpt(array.name)));
    }
  }
}

Relation graph_in(const csr::Header& header, const std::shared_ptr<std::byte>& mapping) {
  const CsrInfo& info = header.info;
  const auto find = [&](const std::string& name) -> std::optional<Array> {
    const auto array = std::ranges::find(info.arrays, name, &StoredArray::name);
    if (array == info.arrays.end()) return std::nullopt;
    return Array({array->bytes > 0 ? mapping.get() + array->offset : nullptr, array->shape.front(),
                  csr::element_type_in(*array)},
                 mapping);
  };
  const auto find_labels = [&](const std::string& prefix) -> std::optional<Labels> {
    const std::optional<Array> offsets = find(prefix + "label_offsets");
    const std::optional<Array> values = find(prefix + (offsets ? "label_bytes" : "labels"));
    return values || offsets ? std::optional(Labels{values.value_or(Array{}), offsets})
                             : std::nullopt;
  };
  Relation graph(info, {find_labels(info.bipartite ? "source_" : ""),
                        find_labels(info.bipartite ? "destination_" : "")});
  graph.offsets = find("offsets").value_or(Array{});
  graph.indices = find("indices").value_or(Array{});
  if (const auto weights = find("weights")) graph.columns.push_back({kWeights, *weights});
  for (TableColumn column : header.columns) {
    const std::string& name = column.key.name;
    column.values = find(csr::kAttributePrefix + name).value_or(Array{});
    if (column.meaning == Meaning::category)
      column.categories = {find(csr::kCategoryBytes + name).value_or(Array{}),
                           find(csr::kCategoryOffsets + name)};
    graph.columns.push_back(column);
  }
  graph.options = info.options;
  if (const auto ids = find("edge_ids")) graph.columns.push_back({kEdgeIds, *ids});
  return graph;
}

}  // namespace

CsrInfo read_csr_info(const std::filesystem::path& path) {
  const TraceRange trace;
  return csr::read_header(File::open_to_read(path)).info;
}

Relation map_csr(const Executor& host, const std::filesystem::path& path,
                 const LoadOptions& options, Mappings* mappings) {
  const File file = File::open_to_read(path);
  const csr::Header header = csr::read_header(file);
  std::shared_ptr<std::byte> mapping = map_file(file, header.info.file_bytes);
  if (mappings != nullptr) mapping = mappings->track(mapping, header.info.file_bytes);
  Relation graph = graph_in(header, mapping);
  if (const auto fault = layout_fault(graph)) csr::refuse_damaged(file, *fault);
  if (options.verify) {
    verify_checksums(host, file, header, mapping.get());
    if (const auto fault = structure_fault(host, graph)) csr::refuse_damaged(file, *fault);
  }
  return graph;
}

Graph load_csr(const Executor& executor, const std::filesystem::path& path,
               const LoadOptions& options) {
  const TraceRange trace;
  return to_graph(on_device(executor, map_csr(host_executor(executor), path, options, nullptr)));
}

}  // namespace csrforge
