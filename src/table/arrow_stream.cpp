// An Arrow stream as a table. Its first batches are kept for the sample, and each later one only
// until its edges are stored.
#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <deque>

#include "core/host_device.hpp"
#include "table/arrow.hpp"

namespace csrforge {
namespace {

template <class Structure>
std::shared_ptr<Structure> owned(const Structure& structure = {}) {
  return {new Structure(structure), [](Structure* held) {
            if (held->release != nullptr) held->release(held);
            delete held;
          }};
}

using Record = std::shared_ptr<ArrowArray>;

struct OpenStream {
  std::shared_ptr<ArrowArrayStream> stream;
  std::shared_ptr<ArrowSchema> schema = owned<ArrowSchema>();
  std::deque<Record> waiting{};
  bool has_ended = false;

  void check(int status) const {
    if (status == 0) return;
    if (status == ENOMEM) throw std::bad_alloc();
    const char* const reason = stream->get_last_error(stream.get());
    const std::string cause = reason != nullptr ? reason : std::strerror(status);
    throw DataError("cannot read it as a table: " +
                    printable(std::string_view(cause).substr(0, cause.find('\n'))));
  }

  /// Adds a batch that has rows to those that wait, unless the stream ends.
  bool fetch() {
    while (!has_ended) {
      const Record record = owned<ArrowArray>();
      check(stream->get_next(stream.get(), record.get()));
      has_ended = record->release == nullptr;
      if (has_ended || record->length == 0) continue;
      if (record->n_children != schema->n_children)
        throw DataError("a batch has other columns than the table");
      waiting.push_back(record);
      return true;
    }
    return false;
  }

  [[nodiscard]] std::span<ArrowSchema* const> fields() const {
    return {schema->children, static_cast<std::size_t>(schema->n_children)};
  }
};

std::string name_of_field(const ArrowSchema* field) {
  return field->name != nullptr ? field->name : "";
}

class StreamScanner {
 public:
  StreamScanner(std::shared_ptr<OpenStream> open, const Scan& scan)
      : open_(std::move(open)), scan_(scan) {
    const std::span fields = open_->fields();
    for (const std::string& name : scan.columns)
      places_.push_back(std::ranges::find(fields, name, name_of_field) - fields.begin());
    if (std::ranges::count(places_, fields.size()) > 0)
      throw DataError("the table changed while it was being read");
  }

  std::optional<PendingBatch> operator()() {
    if (passed_ == open_->waiting.size() && (scan_.is_sample || !open_->fetch()))
      return std::nullopt;
    const Record record = open_->waiting[passed_];
    const std::int64_t first = row_;
    const std::int64_t rows = std::min(record->length - first, rows_at_once(*record));
    row_ = (row_ + rows) % record->length;
    if (row_ == 0 && scan_.is_sample) ++passed_;
    if (row_ == 0 && !scan_.is_sample) open_->waiting.pop_front();
    is_first_ = false;
    const auto decode = [=, schema = open_->schema, places = places_](const Executor& host) {
      TypedBatch batch{rows};
      for (const std::size_t at : places) {
        const ArrowSchema* const field = schema->children[at];
        batch.columns
            .emplace_back(import_array(host, *field, *record->children[at], record->offset + first,
                                       rows, record))
            .name = name_of_field(field);
      }
      return batch;
    };
    // A stream does not say how much it has given, so every value counts as a word.
    return PendingBatch{rows, rows * record->n_children * 8, rows * std::ssize(places_) * 16,
                        decode};
  }

 private:
  /// A table that is one batch of numbers stays whole, since it then need not be copied. Each part
  /// of a batch imports any dictionary anew, so it is no shorter than that.
  [[nodiscard]] std::int64_t rows_at_once(const ArrowArray& record) const {
    if (scan_.is_sample) return scan_.rows;
    bool stays_whole = is_first_ && open_->has_ended && open_->waiting.size() == 1;
    std::int64_t rows = scan_.rows;
    for (const std::size_t at : places_) {
      const ArrowArray& array = *record.children[at];
      stays_whole &= array.n_buffers == 2 && array.dictionary == nullptr;
      if (array.dictionary != nullptr) rows = std::max(rows, array.dictionary->length);
    }
    return stays_whole ? record.length : ceil_div(record.length, ceil_div(record.length, rows));
  }

  std::shared_ptr<OpenStream> open_;
  Scan scan_;
  std::vector<std::size_t> places_;
  /// The waiting batches that a sample has passed, and the rows of the next.
  std::size_t passed_ = 0;
  std::int64_t row_ = 0;
  bool is_first_ = true;
};

}  // namespace

Table table_of_stream(ArrowArrayStream& stream, std::int64_t sampled) {
  if (stream.release == nullptr) throw UsageError("the Arrow stream has been read already");
  const auto open = std::make_shared<OpenStream>(OpenStream{owned(stream)});
  stream.release = nullptr;
  open->check(open->stream->get_schema(open->stream.get(), open->schema.get()));
  if (std::string_view(open->schema->format) != "+s")
    throw UsageError("the Arrow stream holds no table");
  Table table{.pandas = metadata_of(*open->schema, "pandas"),
              .group_rows = {0},
              .scan = [open](const Scan& scan) { return StreamScanner(open, scan); }};
  while ((table.group_rows[0] <= sampled || open->waiting.size() < 2) && open->fetch())
    table.group_rows[0] += open->waiting.back()->length;
  const Executor host({.threads = 1});
  std::array<const void*, 3> buffers{};
  ArrowArray empty{.buffers = buffers.data(), .dictionary = &empty};
  for (const ArrowSchema* field : open->fields())
    table.fields.emplace_back(import_array(host, *field, empty, 0, 0, nullptr)).name =
        name_of_field(field);
  return table;
}

}  // namespace csrforge
