// Writing a .csr file. Each array goes to its own place as it arrives, and the header is written
// last.
#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "bytes/atomic_file.hpp"
#include "bytes/output.hpp"
#include "core/parallel.hpp"
#include "core/trace.hpp"
#include "core/transfer.hpp"
#include "csrforge/csr_file.hpp"
#include "formats/csr/checksum.hpp"
#include "formats/csr/contents.hpp"
#include "formats/csr/file.hpp"
#include "formats/csr/header.hpp"
#include "graph/validate.hpp"
#include "primitives/ids.hpp"

namespace csrforge {
namespace {

static_assert(kPieceBytes % csr::BlockChecksum::kBlockBytes == 0);

using WriteAt = std::function<void(std::int64_t offset, std::span<const std::byte> bytes)>;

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

/// Hears the file's size before anything is written.
using Open = std::function<WriteAt(std::int64_t bytes)>;

/// Takes the arrays' values in any order, and the stretches of each in theirs.
class FileWriter {
 public:
  /// With `streamed_size`, the arrays that are streamed have that size in place of their own.
  FileWriter(const Executor& executor, const csr::Contents& contents,
             std::optional<std::int64_t> streamed_size, const ProgressCallback& progress,
             const Open& open)
      : executor_(executor), progress_(progress), header_{.metadata = contents.metadata} {
    for (const auto& [name, values, is_streamed] : contents.arrays) {
      header_.arrays.push_back(csr::describe_array(
          name, values.type(), is_streamed ? streamed_size.value_or(values.size()) : values.size(),
          total_));
      // Checksums have one length, so the header has its final size before they are known.
      header_.checksums[name] = csr::hex_digest({});
      total_ += header_.arrays.back().bytes;
    }
    const std::int64_t start = std::ssize(csr::encode_header(header_));
    for (const StoredArray& array : header_.arrays)
      writers_.try_emplace(array.name, start + array.offset, array.bytes);
    report(0);
    write_at_ = open(start + total_);
  }

  void append(const std::string& name, ArrayView values) {
    writers_.at(name).append(executor_, write_at_, values,
                             [this](std::size_t more) { report(more); });
    done_ += static_cast<std::int64_t>(values.bytes());
    report(0);
  }

  /// Returns the size of the arrays.
  std::int64_t finish() {
    for (const auto& [name, writer] : writers_) header_.checksums[name] = writer.checksum();
    const std::string opening = csr::encode_header(header_);
    write_at_(0, std::as_bytes(std::span(opening)));
    return total_;
  }

 private:
  void report(std::size_t more) const {
    if (progress_) progress_({Stage::write, done_ + static_cast<std::int64_t>(more), total_});
  }

  const Executor& executor_;
  const ProgressCallback& progress_;
  csr::Header header_;
  std::map<std::string, ArrayWriter> writers_;
  WriteAt write_at_;
  std::int64_t total_ = 0;
  std::int64_t done_ = 0;
};

std::int64_t write_csr(const Executor& executor, const GraphStream& stream,
                       const ProgressCallback& progress, const Open& open) {
  const Array& offsets = stream.head.offsets;
  Relation head = stream.head;
  // Only the offsets' type counts until they are complete.
  head.offsets = {{offsets.data(), offsets.size(), stream.offset_type}, nullptr};
  const csr::Contents contents = csr::contents_of(head);
  FileWriter writer(executor, contents, stream.num_edges, progress, open);
  stream.run([&](const Entries& entries) {
    writer.append("indices", entries.indices);
    for (const TableColumn& column : entries.columns)
      writer.append(csr::array_name(column.key), column.values);
  });
  const std::int64_t stretch = offsets.type() == stream.offset_type ? offsets.size() : kGrain;
  for (std::int64_t row = 0; row < offsets.size(); row += stretch) {
    const Array some(slice(offsets, row, std::min(stretch, offsets.size() - row)), nullptr);
    writer.append("offsets", with_type(host_executor(executor), some, stream.offset_type));
  }
  for (const auto& [name, values, is_streamed] : contents.arrays) {
    if (name != "offsets" && !is_streamed) writer.append(name, values);
  }
  return writer.finish();
}

std::int64_t write_csr(const Executor& executor, const TypedRelations& graph,
                       const ProgressCallback& progress, const Open& open) {
  const csr::Contents contents = csr::contents_of(graph);
  FileWriter writer(executor, contents, std::nullopt, progress, open);
  for (const csr::NamedArray& array : contents.arrays) writer.append(array.name, array.values);
  return writer.finish();
}

void write_file(const Executor& executor, const auto& graph, const std::filesystem::path& path,
                const ProgressCallback& progress, OutputSpace* space) {
  std::unique_ptr<AtomicFile> file;
  const std::int64_t total = write_csr(executor, graph, progress, [&](std::int64_t bytes) {
    file = std::make_unique<AtomicFile>(path, space);
    if (std::cmp_greater(bytes, kPieceBytes)) file->share_up_to(bytes, executor.threads());
    return std::bind_front(&AtomicFile::write_at, file.get());
  });
  const auto commit = [&](auto& whole) {
    whole.sync();
    if (progress) progress({Stage::write, total, total});
    whole.commit();
  };
  if (compression_of(path) == Compression::none) return commit(*file);
  // The header is known only at the end, so the plain file comes first and is then dropped.
  Output output(path, {executor.threads(), compression_of(path), progress});
  output.write_pieces(file->file().size().value_or(0), 1 << 20,
                      [&](std::int64_t begin, std::int64_t end, Bytes& bytes) {
                        bytes.content.resize(end - begin);
                        file->file().read_at(begin, bytes.content);
                      });
  commit(output);
}

Array write_to_memory(const Executor& executor, const auto& graph) {
  Array file;
  write_csr(executor, graph, {}, [&](std::int64_t size) {
    file = {host_executor(executor), size, ElementType::uint8};
    return [&](std::int64_t offset, std::span<const std::byte> bytes) {
      std::ranges::copy(bytes, static_cast<std::byte*>(file.data()) + offset);
    };
  });
  return file;
}

void require_sound(const auto& part) {
  if (const auto fault = layout_fault(part)) throw DataError("the graph is unsound: " + *fault);
}

GraphStream sound(const Graph& graph) {
  const Relation relation = to_relation(graph);
  require_sound(relation);
  return stream_of(relation);
}

TypedRelations sound(const TypedGraph& graph) {
  TypedRelations typed = to_relations(graph);
  if (typed.relations.empty()) throw UsageError("a typed graph needs at least one relation");
  for (const auto& [name, set] : typed.sets) require_sound(*set);
  for (const auto& [type, relation] : typed.relations) require_sound(relation);
  return typed;
}

}  // namespace

void save_csr(const Executor& executor, const GraphStream& stream,
              const std::filesystem::path& path, const ProgressCallback& progress,
              OutputSpace* space) {
  const TraceRange trace;
  write_file(executor, stream, path, progress, space);
}

void save_csr(const Executor& executor, const TypedRelations& graph,
              const std::filesystem::path& path, const ProgressCallback& progress,
              OutputSpace* space) {
  const TraceRange trace;
  write_file(executor, graph, path, progress, space);
}

Array encode_csr(const Executor& executor, const Graph& graph) {
  return write_to_memory(executor, sound(graph));
}

Array encode_csr(const Executor& executor, const TypedGraph& graph) {
  return write_to_memory(executor, sound(graph));
}

void save_csr(const Executor& executor, const Graph& graph, const std::filesystem::path& path,
              const ProgressCallback& progress) {
  save_csr(executor, sound(graph), path, progress);
}

void save_csr(const Executor& executor, const TypedGraph& graph, const std::filesystem::path& path,
              const ProgressCallback& progress) {
  save_csr(executor, sound(graph), path, progress);
}

}  // namespace csrforge
