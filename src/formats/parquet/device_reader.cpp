// The host reads only the pages' headers. All the pages of several groups are then unpacked at
// once, their dictionaries are decoded, and then their rows. Meanwhile the next groups cross the
// bus.
#include "formats/parquet/device_reader.hpp"

#include <numeric>

#include "core/ring.hpp"
#include "core/transfer.hpp"
#include "formats/parquet/pages.hpp"
#include "formats/parquet/steps.hpp"
#include "primitives/ids.hpp"

namespace csrforge::parquet {
namespace {

std::optional<Conversion> conversion_for(const DeviceColumn& column) {
  const std::string& format = column.field->type.format;
  const Physical physical = column.field->physical;
  const ElementType type = column.type;
  if (column.kind == ValueKind::text && format == "U" && physical == Physical::bytes)
    return Conversion::packed_name;
  if (column.kind == ValueKind::time && format.starts_with("ts") && physical == Physical::int64) {
    if (format[2] == 'u') return Conversion::none;
    return format[2] == 'm' ? Conversion::from_milliseconds : Conversion::from_nanoseconds;
  }
  if (column.kind != ValueKind::number) return std::nullopt;
  if (format == "i" && type == ElementType::int64) return Conversion::widened_integer;
  if (format == "f" && type == ElementType::float64) return Conversion::widened_float;
  constexpr std::array kOwnFormats{"i", "l", "f", "g"};
  if (is_real(type) && format == kOwnFormats.at(static_cast<int>(type))) return Conversion::none;
  return std::nullopt;
}

/// Returns the memory that the group takes on the device, or nothing if it is for the host.
std::optional<std::int64_t> bytes_for(const RowGroup& group, const DeviceJob& job) {
  std::int64_t bytes = 0;
  for (const DeviceColumn& column : job.columns) {
    const Chunk& chunk = group.chunks[column.field->leaf];
    bytes += (2 * chunk.stored_bytes) + chunk.plain_bytes + (12 * group.rows);
    if (chunk.has_nulls || chunk.codec > Codec::snappy || bytes > job.most_bytes)
      return std::nullopt;
  }
  return bytes;
}

/// Groups that the device takes at once, or that are all for the host.
struct Stretch {
  DeviceGroups groups;
  bool is_for_device = false;
};

std::vector<Stretch> cut_stretches(const ParquetFile& file, const DeviceJob& job,
                                   std::int64_t first_group, std::int64_t end_group) {
  std::vector<Stretch> stretches;
  for (std::int64_t group = first_group, bytes = 0; group < end_group; ++group) {
    const std::optional<std::int64_t> more = bytes_for(file.groups.at(group), job);
    bytes += more.value_or(0);
    if (stretches.empty() || stretches.back().is_for_device != more.has_value() ||
        bytes > job.most_bytes) {
      stretches.push_back({{group}, more.has_value()});
      bytes = more.value_or(0);
    }
    stretches.back().groups.end_group = group + 1;
  }
  return stretches;
}

/// Returns nothing for damage, which is left for the host to find in its turn.
std::vector<ChunkPages> pages_of(const ParquetFile& file, const DeviceJob& job,
                                 const Stretch& stretch) try {
  if (!stretch.is_for_device) return {};
  std::vector<const Field*> fields(job.columns.size());
  std::ranges::transform(job.columns, fields.begin(), &DeviceColumn::field);
  return find_pages(file, fields, stretch.groups.first_group, stretch.groups.end_group, 1);
} catch (const DataError&) {
  return {};
}

/// A chunk's places in the buffers of all the chunks.
struct Placed {
  ChunkPages pages;
  /// Any dictionary, and then the data.
  std::vector<Page> all{};
  std::int64_t stored = 0;
  std::int64_t plain = 0;
  std::int64_t plain_bytes = 0;
  Array dictionary{};
  Array rows{};
};

class GroupDecoder {
 public:
  /// Makes room for the stored pages, and waits for the stream.
  GroupDecoder(const ParquetFile& file, const DeviceJob& job, DeviceGroups groups)
      : file_(file), job_(job), executor_(job.executor), groups_(std::move(groups)) {
    std::int64_t bytes = kSlack;
    for (std::int64_t group = groups_.first_group; group < groups_.end_group; ++group) {
      rows_ += file_.groups[group].rows;
      for (const DeviceColumn& column : job_.columns)
        bytes += file_.groups[group].chunks[column.field->leaf].stored_bytes + kUncountedBytes;
    }
    stored_ = {executor_, bytes, ElementType::uint8};
    executor_.synchronize();
  }

  /// Neither waits for the stream nor holds it up.
  void fetch(std::vector<ChunkPages> found) { is_usual_ = place(std::move(found)) && upload(); }

  /// Queues the steps that need no answer from the device.
  void start() {
    if (!is_usual_) return;
    allocate();
    make_tasks();
    declined_ = zeros(executor_, 1, ElementType::uint64);
    for_each_team(executor_, tasks_count_, UnpackPages{tasks(), flag()});
    decode(0, dictionaries_count_);
    if (!has_names()) decode(dictionaries_count_, tasks_count_);
  }

  DeviceGroups finish() {
    if (is_usual_ && is_accepted() && (!has_names() || decode_names())) groups_.columns = columns_;
    return groups_;
  }

 private:
  [[nodiscard]] const PageTask* tasks() const {
    return static_cast<const PageTask*>(tasks_.data());
  }
  [[nodiscard]] std::uint64_t* flag() const { return declined_.as<std::uint64_t>().data(); }
  [[nodiscard]] bool is_accepted() const { return id_at(executor_, declined_, 0) == 0; }
  [[nodiscard]] bool has_names() const {
    return std::ranges::count(job_.columns, ValueKind::text, &DeviceColumn::kind) > 0;
  }

  void decode(std::int64_t first, std::int64_t end) const {
    for_each_team(executor_, end - first, DecodePages{tasks() + first, flag()});
  }

  /// Names are interned only once they are known to lie within their pages.
  [[nodiscard]] bool decode_names() const {
    for (const Placed& chunk : chunks_) intern(chunk, chunk.dictionary);
    decode(dictionaries_count_, tasks_count_);
    if (!is_accepted()) return false;
    for (const Placed& chunk : chunks_) {
      const auto first = std::ranges::find_if_not(chunk.pages.data, &Page::uses_dictionary);
      if (first != chunk.pages.data.end())
        intern(chunk, slice(chunk.rows, first->first_row, chunk.rows.size() - first->first_row));
    }
    return true;
  }
  /// Returns false if the pages are for the host.
  bool place(std::vector<ChunkPages> found) {
    std::int64_t bytes = 0;
    for (ChunkPages& pages : found) {
      if (pages.data.empty()) continue;
      Placed& chunk =
          chunks_.emplace_back(Placed{std::move(pages), {}, stored_bytes_, plain_bytes_});
      if (chunk.pages.dictionary) chunk.all.push_back(*chunk.pages.dictionary);
      std::ranges::copy(chunk.pages.data, std::back_inserter(chunk.all));
      for (const Page& page : chunk.all) {
        if (!page.uses_dictionary() && page.encoding != Encoding::plain) return false;
        chunk.plain_bytes += page.plain_bytes;
        bytes += (8 * page.rows) + static_cast<std::int64_t>(sizeof(PageTask));
      }
      // Names are interned from the first page on that has no dictionary, and packed in 31 bits.
      if (!std::ranges::is_partitioned(chunk.pages.data, &Page::uses_dictionary) ||
          !std::ranges::is_sorted(chunk.all, {}, &Page::offset) || chunk.plain_bytes > INT32_MAX)
        return false;
      stored_bytes_ +=
          chunk.all.back().offset + chunk.all.back().stored_bytes - chunk.all[0].offset;
      plain_bytes_ += chunk.plain_bytes;
    }
    // The footer's sizes chose the groups, and may have been too small.
    return !chunks_.empty() && (bytes + stored_bytes_ + plain_bytes_) / 2 <= job_.most_bytes;
  }

  [[nodiscard]] std::size_t column_of(const Placed& chunk) const {
    return (&chunk - chunks_.data()) % job_.columns.size();
  }

  void allocate() {
    for (const DeviceColumn& column : job_.columns)
      columns_.emplace_back(executor_, rows_, column.type);
    plain_ = {executor_, plain_bytes_ + kSlack, ElementType::uint8};
    const auto known_in = [](const Placed& chunk) {
      return chunk.pages.dictionary ? chunk.pages.dictionary->rows : 0;
    };
    dictionaries_ = {executor_,
                     std::transform_reduce(chunks_.begin(), chunks_.end(), std::int64_t{0},
                                           std::plus(), known_in),
                     ElementType::int64};
    std::vector<std::int64_t> placed(columns_.size());
    for (std::int64_t* known = dictionaries_.as<std::int64_t>().data(); Placed& chunk : chunks_) {
      const Array& column = columns_[column_of(chunk)];
      const std::int64_t size = file_.groups[chunk.pages.group].rows;
      chunk.rows = {slice(column, placed[column_of(chunk)], size), nullptr};
      chunk.dictionary = {{known, known_in(chunk), column.type(), column.device()}, nullptr};
      placed[column_of(chunk)] += size;
      known += known_in(chunk);
    }
  }

  /// The dictionaries come first.
  void make_tasks() {
    std::vector<PageTask> tasks;
    std::vector<PageTask> data;
    for (const Placed& chunk : chunks_) {
      const DeviceColumn& column = job_.columns[column_of(chunk)];
      std::uint8_t* plain = plain_.as<std::uint8_t>().data() + chunk.plain;
      PageTask task{.page = {},
                    .chunk_plain = plain,
                    .dictionary = chunk.dictionary,
                    .dictionary_size = chunk.dictionary.size(),
                    .width = static_cast<int>(column.field->width),
                    .conversion = conversion_for(column).value_or(Conversion::none),
                    .declines_gaps = column.is_needed &&
                                     (column.kind == ValueKind::text || !is_integer(column.type))};
      for (const Page& page : chunk.all) {
        const bool is_dictionary = chunk.pages.dictionary && &page == chunk.all.data();
        task.page = page;
        task.stored =
            stored_.as<std::uint8_t>().data() + chunk.stored + (page.offset - chunk.all[0].offset);
        task.plain = std::exchange(plain, plain + page.plain_bytes);
        task.into = {is_dictionary ? chunk.dictionary.data()
                                   : slice(chunk.rows, page.first_row, page.rows).data(),
                     column.type};
        (is_dictionary ? tasks : data).push_back(task);
      }
    }
    dictionaries_count_ = std::ssize(tasks);
    std::ranges::copy(data, std::back_inserter(tasks));
    const auto bytes = static_cast<std::int64_t>(tasks.size() * sizeof(PageTask));
    tasks_count_ = std::ssize(tasks);
    tasks_ = copy_to_device(executor_, {tasks.data(), bytes, ElementType::uint8});
  }

  /// Returns false if a page does not match its checksum.
  [[nodiscard]] bool upload() const {
    std::atomic<bool> are_whole = true;
    const auto fill = [&](std::span<char> piece, std::size_t offset) {
      auto at = static_cast<std::int64_t>(offset);
      for (auto chunk = std::ranges::upper_bound(chunks_, at, {}, &Placed::stored) - 1;
           !piece.empty(); ++chunk) {
        const std::int64_t end = chunk + 1 < chunks_.end() ? chunk[1].stored : stored_bytes_;
        const std::span part = piece.first(std::min(end - at, std::ssize(piece)));
        const std::int64_t place = chunk->all[0].offset + (at - chunk->stored);
        file_.file.read_at(place, part);
        if (!match_checksums(*chunk, place, part)) are_whole = false;
        piece = piece.subspan(part.size());
        at += std::ssize(part);
      }
    };
    fill_pieces(executor_, slice(stored_, 0, stored_bytes_), fill);
    return are_whole;
  }

  /// Checks the pages that start in a part of the file. One that goes on past it is read again.
  [[nodiscard]] bool match_checksums(const Placed& chunk, std::int64_t place,
                                     std::span<const char> part) const {
    return std::ranges::all_of(chunk.all, [&](const Page& page) {
      if (!page.has_crc || !in_range(page.offset - place, std::ssize(part))) return true;
      const std::span rest = part.subspan(page.offset - place);
      if (page.stored_bytes <= std::ssize(rest))
        return crc_of(std::string_view(rest.data(), page.stored_bytes)) == page.crc;
      std::string whole(page.stored_bytes, '\0');
      file_.file.read_at(page.offset, whole);
      return crc_of(whole) == page.crc;
    });
  }

  void intern(const Placed& chunk, MutableArrayView names) const {
    if (job_.columns[column_of(chunk)].kind == ValueKind::text && names.size() > 0)
      job_.names.intern(slice(plain_, chunk.plain, chunk.plain_bytes), names);
  }

  const ParquetFile& file_;
  const DeviceJob& job_;
  const Executor& executor_;
  DeviceGroups groups_;
  std::int64_t rows_ = 0;
  bool is_usual_ = false;
  /// The chunks of each group that has rows, in turn.
  std::vector<Placed> chunks_;
  std::int64_t stored_bytes_ = 0;
  std::int64_t plain_bytes_ = 0;
  Array stored_;
  Array plain_;
  Array dictionaries_;
  Array tasks_;
  std::int64_t tasks_count_ = 0;
  std::int64_t dictionaries_count_ = 0;
  Array declined_;
  std::vector<Array> columns_;
};

}  // namespace

bool can_decode(const DeviceColumn& column) { return conversion_for(column).has_value(); }

void decode_groups(const ParquetFile& file, const DeviceJob& job, std::int64_t first_group,
                   std::int64_t end_group, const std::function<void(const DeviceGroups&)>& take) {
  const std::vector<Stretch> stretches = cut_stretches(file, job, first_group, end_group);
  // The headers are read ahead by one thread. OpenMP's would still be spinning while the pages are
  // uploaded, which halves that speed.
  std::array<std::vector<ChunkPages>, 2> found;
  RingCursor headers(
      {stretches.size() > 1 ? 1 : 0, std::ssize(found)},
      {.claim = [&](int, std::int64_t index) { return index < std::ssize(stretches); },
       .fill =
           [&](int slot, std::int64_t index) {
             found.at(slot) = pages_of(file, job, stretches[index]);
           }});
  std::unique_ptr<GroupDecoder> fetched;
  for (const auto& [groups, is_for_device] : stretches) {
    auto coming = is_for_device ? std::make_unique<GroupDecoder>(file, job, groups) : nullptr;
    if (fetched) fetched->start();
    std::vector<ChunkPages> pages = std::move(found.at(headers.next().value_or(0)));
    if (coming) coming->fetch(std::move(pages));
    if (fetched) take(fetched->finish());
    if (!coming) take(groups);
    fetched = std::move(coming);
  }
  if (!fetched) return;
  fetched->start();
  take(fetched->finish());
}

}  // namespace csrforge::parquet
