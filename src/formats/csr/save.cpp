// Writing a .csr file. Each array goes to its own place as it arrives, and the header is written
// last.
#include <algorithm>
#include <list>
#include <map>
#include <utility>
#include <vector>

#include "bytes/atomic_file.hpp"
#include "core/parallel.hpp"
#include "core/trace.hpp"
#include "core/transfer.hpp"
#include "csrforge/csr_file.hpp"
#include "formats/csr/checksum.hpp"
#include "formats/csr/file.hpp"
#include "formats/csr/header.hpp"
#include "graph/validate.hpp"
#include "primitives/ids.hpp"

namespace csrforge {
namespace {

static_assert(kPieceBytes % csr::BlockChecksum::kBlockBytes == 0);

using WriteAt = std::function<void(std::int64_t offset, std::span<const std::byte> bytes)>;

struct NamedArray {
  std::string name;
  ArrayView values;
  /// Whether it has a value for each entry, and so arrives with the stream.
  bool is_streamed = false;
};

void add_labels(std::list<NamedArray>& arrays, const std::string& prefix,
                const std::optional<Labels>& labels) {
  if (!labels) return;
  arrays.push_back({prefix + (labels->name_offsets ? "label_bytes" : "labels"), labels->values});
  if (labels->name_offsets) arrays.push_back({prefix + "label_offsets", *labels->name_offsets});
}

std::string array_name(const ColumnKey& key) {
  if (key.role == Role::attribute) return csr::kAttributePrefix + key.name;
  return key == kWeights ? "weights" : key.name;
}

/// Wider elements come first, which keeps every array aligned with no gaps.
std::list<NamedArray> arrays_in_file_order(const Relation& graph) {
  std::list<NamedArray> arrays{{"offsets", graph.offsets}, {"indices", graph.indices, true}};
  for (const TableColumn& column : graph.columns)
    arrays.push_back({array_name(column.key), column.values, true});
  add_labels(arrays, graph.bipartite ? "source_" : "", graph.ends[0]->labels);
  if (graph.bipartite) add_labels(arrays, "destination_", graph.ends[1]->labels);
  for (const auto& [key, values, meaning, categories, zone] : graph.columns) {
    if (!categories || !categories->name_offsets) continue;
    arrays.push_back({csr::kCategoryOffsets + key.name, *categories->name_offsets});
    arrays.push_back({csr::kCategoryBytes + key.name, categories->values});
  }
  const auto place_of = [](const NamedArray& array) {
    return std::pair(-static_cast<int>(size_of(array.values.type())),
                     std::ranges::find(csr::kKnownArrays, array.name));
  };
  // A list's sort is stable, so other columns keep their order.
  arrays.sort([&](const NamedArray& a, const NamedArray& b) { return place_of(a) < place_of(b); });
  return arrays;
}

/// Writes one array of the file front to back, in stretches of any length.
class ArrayWriter {
 public:
  ArrayWriter(std::int64_t start, std::int64_t bytes)
      : start_(start), bytes_(bytes), checksum_(bytes) {}

  void append(const Executor& executor, const WriteAt& write_at, ArrayView values,
              const std::function<void(std::size_t)>& advance) {
    const auto stretch = [&](std::size_t begin, std::size_t end) {
      return ArrayView(static_cast<const std::byte*>(values.data()) + begin,
                       static_cast<std::int64_t>(end - begin), ElementType::uint8, values.device());
    };
    const auto put = [&](std::span<const std::byte> piece, std::size_t offset) {
      checksum_.add(piece, written_ + offset);
      write_at(start_ + static_cast<std::int64_t>(written_ + offset), piece);
    };
    // Threads share out the whole blocks. A block that stretches divide is hashed as it comes.
    const auto put_part = [&](std::size_t begin, std::size_t end) {
      if (begin == end) return;
      const Array part = copy_to_host(executor, stretch(begin, end));
      const std::span bytes(static_cast<const std::byte*>(part.data()), part.bytes());
      checksum_.add_part(bytes, written_);
      write_at(start_ + static_cast<std::int64_t>(written_), bytes);
      written_ += bytes.size();
    };
    const std::size_t size = values.bytes();
    const std::size_t begin =
        std::min(size, (kBlockBytes - (written_ % kBlockBytes)) % kBlockBytes);
    put_part(0, begin);
    const bool is_last = written_ + (size - begin) == bytes_;
    const std::size_t end = is_last ? size : size - ((size - begin) % kBlockBytes);
    visit_pieces(executor, stretch(begin, end), {put, advance});
    written_ += end - begin;
    put_part(end, size);
  }

  [[nodiscard]] std::string checksum() const { return checksum_.finish(); }

 private:
  static constexpr std::size_t kBlockBytes = csr::BlockChecksum::kBlockBytes;

  std::int64_t start_;
  std::size_t bytes_;
  csr::BlockChecksum checksum_;
  std::size_t written_ = 0;
};

/// `open` hears the file's size before anything is written. Returns the size of the arrays.
std::int64_t write_csr(const Executor& executor, const GraphStream& stream,
                       const ProgressCallback& progress,
                       const std::function<WriteAt(std::int64_t)>& open) {
  const Array& offsets = stream.head.offsets;
  Relation head = stream.head;
  // Only the offsets' type counts until they are complete.
  head.offsets = {{offsets.data(), offsets.size(), stream.offset_type}, nullptr};
  const std::list<NamedArray> arrays = arrays_in_file_order(head);
  csr::Header header;
  header.columns = head.columns;
  header.info.options = head.options;
  static_cast<GraphProperties&>(header.info) = head.properties();
  for (const TableColumn& column : head.columns) {
    if (column.key.role == Role::attribute)
      header.info.attributes[column.key.name] = column.attribute_type();
  }
  std::int64_t total = 0;
  for (const auto& [name, values, is_streamed] : arrays) {
    header.info.arrays.push_back(csr::describe_array(
        name, values.type(), is_streamed ? stream.num_edges : values.size(), total));
    // Checksums have one length, so the header has its final size before they are known.
    header.checksums[name] = csr::hex_digest({});
    total += header.info.arrays.back().bytes;
  }
  const std::int64_t start = std::ssize(csr::encode_header(header));
  std::map<std::string, ArrayWriter> writers;
  for (const StoredArray& array : header.info.arrays)
    writers.try_emplace(array.name, start + array.offset, array.bytes);
  std::int64_t done = 0;
  const auto report = [&](std::size_t more) {
    if (progress) progress({Stage::write, done + static_cast<std::int64_t>(more), total});
  };

  report(0);
  const WriteAt write_at = open(start + total);
  const auto append = [&](const std::string& name, ArrayView values) {
    writers.at(name).append(executor, write_at, values, report);
    done += static_cast<std::int64_t>(values.bytes());
    report(0);
  };
  stream.run([&](const Entries& entries) {
    append("indices", entries.indices);
    for (const TableColumn& column : entries.columns) append(array_name(column.key), column.values);
  });
  const std::int64_t stretch = offsets.type() == stream.offset_type ? offsets.size() : kGrain;
  for (std::int64_t row = 0; row < offsets.size(); row += stretch) {
    const Array some(slice(offsets, row, std::min(stretch, offsets.size() - row)), nullptr);
    append("offsets", with_type(host_executor(executor), some, stream.offset_type));
  }
  for (const auto& [name, values, is_streamed] : arrays) {
    if (name != "offsets" && !is_streamed) append(name, values);
    header.checksums[name] = writers.at(name).checksum();
  }
  const std::string opening = csr::encode_header(header);
  write_at(0, std::as_bytes(std::span(opening)));
  return total;
}

GraphStream sound_stream(const Graph& graph) {
  const Relation relation = to_relation(graph);
  if (const auto fault = layout_fault(relation)) throw DataError("the graph is unsound: " + *fault);
  return stream_of(relation);
}

}  // namespace

void save_csr(const Executor& executor, const GraphStream& stream,
              const std::filesystem::path& path, const ProgressCallback& progress) {
  const TraceRange trace;
  std::unique_ptr<AtomicFile> file;
  const std::int64_t total = write_csr(executor, stream, progress, [&](std::int64_t bytes) {
    file = std::make_unique<AtomicFile>(path);
    if (std::cmp_greater(bytes, kPieceBytes)) file->share_up_to(bytes, executor.threads());
    return std::bind_front(&AtomicFile::write_at, file.get());
  });
  file->sync();
  if (progress) progress({Stage::write, total, total});
  file->commit();
}

Array encode_csr(const Executor& executor, const Graph& graph) {
  Array file;
  write_csr(executor, sound_stream(graph), {}, [&](std::int64_t size) {
    file = {host_executor(executor), size, ElementType::uint8};
    return [&](std::int64_t offset, std::span<const std::byte> bytes) {
      std::ranges::copy(bytes, static_cast<std::byte*>(file.data()) + offset);
    };
  });
  return file;
}

void save_csr(const Executor& executor, const Graph& graph, const std::filesystem::path& path,
              const ProgressCallback& progress) {
  save_csr(executor, sound_stream(graph), path, progress);
}

}  // namespace csrforge
