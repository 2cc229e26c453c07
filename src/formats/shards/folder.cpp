// Opening a folder of shards, one shard or all of them as one stream.
#include "formats/shards/folder.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/backend.hpp"
#include "core/parallel.hpp"
#include "core/trace.hpp"
#include "core/transfer.hpp"
#include "formats/csr/file.hpp"
#include "formats/csr/header.hpp"
#include "graph/assemble.hpp"
#include "primitives/ids.hpp"

namespace csrforge {
namespace shards {
namespace {

namespace fs = std::filesystem;

struct Folder {
  fs::path path;
  Manifest manifest = read_manifest(path);

  [[noreturn]] void refuse(const std::string& name) const {
    throw DataError(path / name,
                    "it is not the file that the manifest lists; copy the whole folder again");
  }

  [[nodiscard]] Relation map(const Executor& host, const std::string& name,
                             const LoadOptions& options, Mappings* mappings) const {
    if (csr::read_header(File::open_to_read(path / name)).own_checksum !=
        manifest.checksums.at(name))
      refuse(name);
    return map_csr(host, path / name, options, mappings);
  }

  [[nodiscard]] Relation map(const Executor& host, const ShardInfo& shard,
                             const LoadOptions& options, Mappings* mappings) const {
    Relation graph = map(host, shard.file, options, mappings);
    if (graph.num_rows() != shard.num_rows || graph.num_edges() != shard.num_edges ||
        graph.num_columns() != manifest.info.num_columns() || graph.rows != manifest.info.rows ||
        graph.order_by != manifest.info.order_by) {
      refuse(shard.file);
    }
    return graph;
  }
};

/// Each shard chooses the width of its edge ids for itself.
bool are_alike(const ColumnType& a, const ColumnType& b) {
  return a.key == b.key && (a.type == b.type || a.key == kEdgeIds);
}

/// All the shards of a folder have the same categories.
bool are_described_alike(const TableColumn& a, const TableColumn& b) {
  if (a.meaning != b.meaning || a.categories.has_value() != b.categories.has_value()) return false;
  return !a.categories || !b.categories || a.categories->size() == b.categories->size();
}

/// Returns the graph without its entries, with the types that one machine would have chosen.
Relation head_of(const Executor& host, const Folder& folder, Mappings* mappings) {
  const ShardsInfo& info = folder.manifest.info;
  const IndexWidth width = folder.manifest.index_width;
  const Relation labels =
      info.labels_file.empty() ? Relation() : folder.map(host, info.labels_file, {}, mappings);
  Relation head(info, {labels.ends[0]->labels, labels.ends[1]->labels});
  head.set_vertex_columns({labels.ends[0]->columns, labels.ends[1]->columns});
  head.indices = {host, 0, choose_type(host, width, info.num_columns() - 1, "indices")};
  head.options = info.options;
  Schema schema;
  for (const ShardInfo& shard : info.shards) {
    const Relation table = folder.map(host, shard, {.verify = false}, mappings);
    const Schema own = schema_of(table.columns);
    if (&shard == info.shards.data()) {
      schema = own;
      head.columns = table.columns;
    }
    if (!std::ranges::equal(own, schema, are_alike) ||
        !std::ranges::equal(table.columns, head.columns, are_described_alike))
      folder.refuse(shard.file);
    for (std::size_t at = 0; at < own.size(); ++at)
      schema[at].type = wider_of(schema[at].type, own[at].type);
  }
  head.offsets = {host, info.num_rows() + 1, choose_type(host, width, info.num_edges, "offsets")};
  for (std::size_t at = 0; at < schema.size(); ++at)
    head.columns[at].values = {host, 0, schema[at].type};
  return head;
}

}  // namespace

GraphStream stream_folder(const Executor& host, const fs::path& path, Mappings* mappings) {
  const Folder folder{path};
  const Relation head = head_of(host, folder, mappings);
  const auto run = [=](const EntryVisitor& visit) {
    OffsetsWriter offsets(host, head.offsets);
    // A stretch is short enough for the copies that a change of width makes.
    const std::int64_t stretch = 16 * kGrain * host.threads();
    for (const ShardInfo& shard : folder.manifest.info.shards) {
      const Relation table = folder.map(host, shard, {}, mappings);
      offsets.add(shard.first_row, table.offsets);
      for (std::int64_t begin = 0; begin < shard.num_edges; begin += stretch) {
        const auto part = [&](const Array& values) {
          return shared_slice(values, begin, std::min(stretch, shard.num_edges - begin));
        };

        visit(with_types(host, {part(table.indices), map_columns(table.columns, part)}, head));
      }
    }
    offsets.finish();
  };
  return {head, head.offsets.type(), folder.manifest.info.num_edges, run};
}

}  // namespace shards

ShardsInfo read_shards_info(const std::filesystem::path& folder) {
  const TraceRange trace;
  return shards::read_manifest(folder).info;
}

Shard load_shard(const Executor& executor, const std::filesystem::path& folder, std::int64_t index,
                 const LoadOptions& options) {
  const TraceRange trace;
  const shards::Folder opened{folder};
  const std::vector<ShardInfo>& all = opened.manifest.info.shards;
  if (!in_range(index, std::ssize(all)))
    throw DataError(folder,
                    fmt::format("it has the shards 0 to {}, and not {}", all.size() - 1, index));
  return {to_graph(on_device(executor,
                             opened.map(host_executor(executor), all[index], options, nullptr))),
          all[index].first_row};
}

}  // namespace csrforge
