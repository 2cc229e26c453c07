// Loading a .csr file by mapping it, and verifying what it holds.
#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>
#include <map>
#include <memory>

#include "core/messages.hpp"
#include "core/parallel.hpp"
#include "core/trace.hpp"
#include "core/transfer.hpp"
#include "csrforge/csr_file.hpp"
#include "formats/csr/checksum.hpp"
#include "formats/csr/compressed.hpp"
#include "formats/csr/contents.hpp"
#include "formats/csr/file.hpp"
#include "formats/csr/header.hpp"
#include "graph/relation.hpp"
#include "graph/validate.hpp"
#include "memory/spill_files.hpp"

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

/// A file that is mapped, and whose header has been checked.
struct OpenFile {
  OpenFile(const std::filesystem::path& path, Mappings* mappings)
      : file(csr::open_plain(path, mappings != nullptr && mappings->temp_folder
                                       ? *mappings->temp_folder
                                       : default_temp_folder())) {
    if (mappings != nullptr) mapping = mappings->track(mapping, header.file_bytes);
  }

  void require(const std::optional<std::string>& fault) const {
    if (fault) csr::refuse_damaged(file, *fault);
  }

  [[nodiscard]] auto decoded(const auto& decode) const try {
    return decode(header, mapping);
  } catch (const csr::Malformed& fault) {
    csr::refuse_damaged(file, fault.what());
  }

  /// Takes an array of the mapping to a GPU. It is hashed on the way, while its pieces are in
  /// cache.
  Array upload(const Executor& executor, const Array& array, bool verifies) {
    if (array.bytes() <= kPieceBytes) return copy_to_device(executor, array);
    const std::int64_t start = static_cast<const std::byte*>(array.data()) - mapping.get();
    Array copied(executor, array.size(), array.type());
    csr::BlockChecksum checksum(array.bytes());
    executor.synchronize();
    fill_pieces(executor, copied, [&](std::span<char> piece, std::size_t offset) {
      for (std::size_t done = 0; done < piece.size(); done += csr::BlockChecksum::kBlockBytes) {
        const std::span block =
            piece.subspan(done, std::min(csr::BlockChecksum::kBlockBytes, piece.size() - done));
        file.read_at(start + static_cast<std::int64_t>(offset + done), block);
        if (verifies) checksum.add(std::as_bytes(block), offset + done);
      }
    });
    digests[{start, array.bytes()}] = checksum.finish();
    return copied;
  }

  [[nodiscard]] std::string digest_of(const Executor& host, const StoredArray& array) const {
    if (const auto known = digests.find({array.offset, array.bytes}); known != digests.end())
      return known->second;
    csr::BlockChecksum checksum(array.bytes);
    const std::byte* const bytes = mapping.get() + array.offset;
    parallel_ranges(host.threads(), array.bytes, kPieceBytes,
                    [&](std::int64_t begin, std::int64_t end) {
                      checksum.add({bytes + begin, bytes + end}, begin);
                    });
    return checksum.finish();
  }

  void verify_checksums(const Executor& executor) const {
    for (const StoredArray& array : header.arrays) {
      const auto claimed = header.checksums.find(array.name);
      if (claimed != header.checksums.end() && digest_of(executor, array) != claimed->second)
        require(fmt::format("the array {} fails its checksum", excerpt(array.name)));
    }
  }

  File file;
  csr::Header header = csr::read_header(file);
  std::shared_ptr<std::byte> mapping = map_file(file, header.file_bytes);
  /// Those of the arrays that were uploaded, by their place and size.
  std::map<std::pair<std::int64_t, std::int64_t>, std::string> digests;
};

CsrInfo info_of(const Relation& graph) {
  const auto types_of = [](const ColumnList& columns) {
    std::map<std::string, AttributeType> types;
    for (const TableColumn& column : columns) {
      if (column.key.role == Role::attribute) types[column.key.name] = column.attribute_type();
    }
    return types;
  };
  CsrInfo info{graph.properties()};
  info.num_edges = graph.num_edges();
  info.attributes = types_of(graph.columns);
  info.options = graph.options;
  info.vertex_attributes = types_of(graph.ends[0]->columns);
  info.destination_attributes = types_of(graph.ends[1]->columns);
  return info;
}

CsrInfo info_of(const TypedRelations& graph) {
  CsrInfo info;
  for (const auto& [name, set] : graph.sets) info.vertex_types[name] = set->count;
  for (const auto& [type, relation] : graph.relations) {
    info.relations.emplace_back(info_of(relation)).edge_type = type.text();
    info.num_edges += relation.num_edges();
  }
  return info;
}

}  // namespace

CsrInfo read_csr_info(const std::filesystem::path& path) {
  const TraceRange trace;
  const OpenFile open(path, nullptr);
  CsrInfo info = csr::is_typed(open.header) ? info_of(open.decoded(csr::typed_in))
                                            : info_of(open.decoded(csr::relation_in));
  std::tie(info.version, info.file_bytes, info.arrays) =
      std::tie(open.header.version, open.header.file_bytes, open.header.arrays);
  return info;
}

Relation map_csr(const Executor& executor, const std::filesystem::path& path,
                 const LoadOptions& options, Mappings* mappings) {
  OpenFile open(path, mappings);
  if (csr::is_typed(open.header))
    throw DataError(
        path,
        fmt::format("it is a typed graph, and one relation is needed here; convert it with {}",
                    mention_edge_types(open.decoded(csr::typed_in).types())));
  Relation graph = open.decoded(csr::relation_in);
  open.require(layout_fault(graph));
  if (executor.device().is_cuda())
    graph = map_arrays(
        graph, [&](const Array& array) { return open.upload(executor, array, options.verify); });
  if (options.verify) {
    open.verify_checksums(executor);
    open.require(structure_fault(executor, graph));
  }
  return graph;
}

TypedRelations map_typed(const Executor& host, const std::filesystem::path& path,
                         const LoadOptions& options, Mappings* mappings) {
  const OpenFile open(path, mappings);
  if (!csr::is_typed(open.header))
    throw DataError(path, "it holds one relation, and is no typed graph");
  TypedRelations graph = open.decoded(csr::typed_in);
  for (const auto& [name, set] : graph.sets) open.require(layout_fault(*set));
  for (const auto& [type, relation] : graph.relations) open.require(layout_fault(relation));
  if (!options.verify) return graph;
  open.verify_checksums(host);
  for (const auto& [name, set] : graph.sets) open.require(range_fault(host, *set));
  for (const auto& [type, relation] : graph.relations)
    open.require(structure_fault(host, with_bare_vertices(relation)));
  return graph;
}

Graph load_csr(const Executor& executor, const std::filesystem::path& path,
               const LoadOptions& options) {
  const TraceRange trace;
  return to_graph(map_csr(executor, path, options, nullptr));
}

TypedGraph load_typed(const Executor& executor, const std::filesystem::path& path,
                      const LoadOptions& options) {
  const TraceRange trace;
  return to_typed_graph(
      copy_into(executor, map_typed(host_executor(executor), path, options, nullptr), executor));
}

}  // namespace csrforge
