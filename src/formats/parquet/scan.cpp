// Cutting groups of rows into batches. A batch ends with a page of the column that has the fewest,
// so only small pages are decoded for two batches.
#include "formats/parquet/scan.hpp"

#include <algorithm>
#include <deque>

#include "core/messages.hpp"
#include "formats/parquet/chunk_reader.hpp"

namespace csrforge::parquet {
namespace {

class Scanner {
 public:
  Scanner(std::shared_ptr<const ParquetFile> file, const Scan& scan)
      : file_(std::move(file)), scan_(scan), group_(scan.first_group) {
    if (scan.end_group > std::ssize(file_->groups))
      throw DataError("the table changed while it was being read");
    for (const std::string& name : scan.columns) {
      const Field& field = file_->field(name);
      if (field.type.format.empty())
        throw UsageError("the column " + excerpt(name) + " must hold numbers, times or text");
      fields_.push_back(&field);
    }
  }

  std::optional<PendingBatch> operator()() {
    while (ready_.empty() && group_ < scan_.end_group) {
      const std::int64_t groups =
          std::min<std::int64_t>(scan_.is_sample ? 1 : 4 * scan_.threads, scan_.end_group - group_);
      std::vector<ChunkPages> chunks =
          find_pages(*file_, fields_, group_, group_ + groups, scan_.threads);
      for (std::int64_t at = 0; at < groups; ++at)
        cut(file_->groups[group_++],
            std::span(chunks).subspan(at * fields_.size(), fields_.size()));
    }
    if (ready_.empty()) return std::nullopt;
    PendingBatch batch = std::move(ready_.front());
    ready_.pop_front();
    return batch;
  }

 private:
  using Readers = std::vector<std::shared_ptr<ChunkReader>>;

  void cut(const RowGroup& group, std::span<ChunkPages> chunks) {
    if (group.rows == 0) return;
    Readers readers;
    const std::vector<Page>* coarsest = nullptr;
    std::int64_t row_bytes = 1;
    for (ChunkPages& chunk : chunks) {
      row_bytes += kDecodedBytes + (group.chunks[chunk.field->leaf].plain_bytes / group.rows);
      const std::vector<Page>& pages =
          readers.emplace_back(std::make_shared<ChunkReader>(file_, std::move(chunk)))
              ->pages()
              .data;
      if (coarsest == nullptr || pages.size() < coarsest->size()) coarsest = &pages;
    }
    const std::int64_t wanted = std::clamp<std::int64_t>(kBatchBytes / row_bytes, 1, scan_.rows);
    for (std::int64_t begin = 0, end = 0; begin < group.rows; begin = end) {
      end = std::min(begin + wanted, group.rows);
      if (coarsest != nullptr && !scan_.is_sample) {
        const auto next = std::ranges::lower_bound(*coarsest, end, {}, &Page::first_row);
        end = next != coarsest->end() ? next->first_row : group.rows;
      }
      const auto decode = [readers, begin, end](const Executor& host) {
        TypedBatch batch{end - begin};
        for (const std::shared_ptr<ChunkReader>& reader : readers)
          batch.columns.push_back(reader->read(host, begin, end));
        return batch;
      };
      ready_.push_back({end - begin, 0, (end - begin) * row_bytes, decode});
      if (scan_.is_sample && end >= scan_.rows) break;
    }
  }

  // What a value takes once it is decoded, beside its share of the page.
  static constexpr std::int64_t kDecodedBytes = 16;
  static constexpr std::int64_t kBatchBytes = std::int64_t{32} << 20;

  std::shared_ptr<const ParquetFile> file_;
  Scan scan_;
  std::vector<const Field*> fields_;
  std::int64_t group_;
  std::deque<PendingBatch> ready_;
};

}  // namespace

Table table_of(const std::shared_ptr<const ParquetFile>& file) {
  const Executor host({.threads = 1});
  Table table{.pandas = file->pandas,
              .scan = [file](const Scan& scan) { return Scanner(file, scan); }};
  for (const Field& field : file->fields) table.fields.push_back(empty_column(host, field));
  for (const RowGroup& group : file->groups) table.group_rows.push_back(group.rows);
  return table;
}

}  // namespace csrforge::parquet
