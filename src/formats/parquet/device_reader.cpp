// The host reads only the pages' headers. All the pages of several groups are then unpacked at
// once, their dictionaries are decoded, and then their rows.
#include "formats/parquet/device_reader.hpp"

#include <numeric>

#include "core/transfer.hpp"
#include "formats/parquet/pages.hpp"
#include "formats/parquet/steps.hpp"
#include "primitives/for_each.hpp"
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
    bytes += chunk.stored_bytes + chunk.plain_bytes + (12 * group.rows);
    if (chunk.has_nulls || chunk.codec > Codec::snappy || bytes > job.most_bytes)
      return std::nullopt;
  }
  return bytes;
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
  GroupDecoder(const ParquetFile& file, const DeviceJob& job)
      : file_(file), job_(job), executor_(job.executor) {}

  std::vector<Array> decode(std::int64_t first_group, std::int64_t end_group) {
    if (!place(first_group, end_group)) return {};
    allocate(first_group, end_group);
    const std::int64_t dictionaries = make_tasks();
    if (!upload()) return {};
    const Array declined = zeros(executor_, 1, ElementType::uint64);
    const auto* const tasks = static_cast<const PageTask*>(tasks_.data());
    std::uint64_t* const flag = declined.as<std::uint64_t>().data();
    const auto count = static_cast<std::int64_t>(tasks_.bytes() / sizeof(PageTask));
    for_each_team(executor_, count, UnpackPages{tasks, flag});
    for_each(executor_, dictionaries * DecodePages::kMembers, DecodePages{tasks, flag});
    if (id_at(executor_, declined, 0) != 0) return {};
    for (const Placed& chunk : chunks_) intern(chunk, chunk.dictionary);
    for_each(executor_, (count - dictionaries) * DecodePages::kMembers,
             DecodePages{tasks + dictionaries, flag});
    if (id_at(executor_, declined, 0) != 0) return {};
    for (const Placed& chunk : chunks_) {
      const auto first = std::ranges::find_if_not(chunk.pages.data, &Page::uses_dictionary);
      if (first != chunk.pages.data.end())
        intern(chunk, slice(chunk.rows, first->first_row, chunk.rows.size() - first->first_row));
    }
    return columns_;
  }

 private:
  /// Returns false if the pages are for the host.
  bool place(std::int64_t first_group, std::int64_t end_group) {
    std::vector<const Field*> fields(job_.columns.size());
    std::ranges::transform(job_.columns, fields.begin(), &DeviceColumn::field);
    std::int64_t bytes = 0;
    for (ChunkPages& pages :
         find_pages(file_, fields, first_group, end_group, executor_.threads())) {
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

  void allocate(std::int64_t first_group, std::int64_t end_group) {
    std::int64_t rows = 0;
    for (std::int64_t group = first_group; group < end_group; ++group)
      rows += file_.groups[group].rows;
    for (const DeviceColumn& column : job_.columns)
      columns_.emplace_back(executor_, rows, column.type);
    stored_ = {executor_, stored_bytes_ + kSlack, ElementType::uint8};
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

  /// The dictionaries come first, and it returns their number.
  std::int64_t make_tasks() {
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
    const std::int64_t dictionaries = std::ssize(tasks);
    std::ranges::copy(data, std::back_inserter(tasks));
    const auto bytes = static_cast<std::int64_t>(tasks.size() * sizeof(PageTask));
    // The copy waits for the stream, and so for the buffers that are about to be filled.
    tasks_ = copy_to_device(executor_, {tasks.data(), bytes, ElementType::uint8});
    return dictionaries;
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
  /// The chunks of each group that has rows, in turn.
  std::vector<Placed> chunks_;
  std::int64_t stored_bytes_ = 0;
  std::int64_t plain_bytes_ = 0;
  Array stored_;
  Array plain_;
  Array dictionaries_;
  Array tasks_;
  std::vector<Array> columns_;
};

}  // namespace

bool can_decode(const DeviceColumn& column) { return conversion_for(column).has_value(); }

DeviceGroups decode_groups(const ParquetFile& file, const DeviceJob& job, std::int64_t first_group,
                           std::int64_t end_group) {
  std::optional<std::int64_t> bytes = bytes_for(file.groups.at(first_group), job);
  std::int64_t end = first_group + 1;
  for (; end < end_group; ++end) {
    const std::optional<std::int64_t> more = bytes_for(file.groups.at(end), job);
    if (bytes.has_value() != more.has_value()) break;
    if (bytes && more) *bytes += *more;
    if (bytes > job.most_bytes) break;
  }
  if (!bytes) return {end};
  return {end, GroupDecoder(file, job).decode(first_group, end)};
}

}  // namespace csrforge::parquet
