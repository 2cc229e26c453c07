// One thread inflates the next batch while the caller uses the last. The input's own reader stays
// where it was, so taking over means inflating again what has been handed out, and dropping it.
#include "bytes/content_reader.hpp"

#include <algorithm>
#include <limits>

#include "bytes/inflate/inflater.hpp"
#include "core/stage_clock.hpp"
#include "core/tuning.hpp"

namespace csrforge {
namespace {

// Damage is looked for further than either device's parsers read ahead, so that both give the same
// error.
constexpr std::int64_t kDamageReach = std::int64_t{128} << 20;

ArrayView part_of(ArrayView bytes, std::int64_t begin, std::int64_t end) {
  begin = std::clamp<std::int64_t>(begin, 0, bytes.size());
  end = std::clamp(end, begin, bytes.size());
  return {static_cast<const char*>(bytes.data()) + begin, end - begin, ElementType::uint8,
          bytes.device()};
}

void drop(const ReadBytes& read, std::int64_t count) {
  std::vector<char> bytes(std::size_t{1} << 20);
  for (std::size_t size = 1; count > 0 && size > 0; count -= static_cast<std::int64_t>(size))
    size = read(std::span(bytes).first(std::min<std::size_t>(count, bytes.size())));
}

inflate::Source source_of(const Deflated& data) {
  inflate::Source source{data.end - data.begin, [data](std::span<char> piece, std::size_t offset) {
                           data.file.read_at(data.begin + static_cast<std::int64_t>(offset), piece);
                         }};
  if (data.crc) source.raw = {*data.crc, data.content_end.value_or(0)};
  return source;
}

}  // namespace

ContentReader::ContentReader(const Executor& executor, Input& input, std::size_t memory)
    : executor_(executor), input_(input), deflated_(input.deflated()) {
  const Tuning& tuning = tuning_of(executor);
  memory = std::min(memory, tuning.most_inflate_bytes);
  if (!deflated_ || (!executor.device().is_cuda() && !tuning.cpu_works_as_gpu) ||
      deflated_->end - deflated_->begin < tuning.gpu_inflates_from ||
      memory < inflate::Inflater::kLeastMemory)
    return;
  try {
    inflater_ = std::make_unique<inflate::Inflater>(executor, source_of(*deflated_), memory);
  } catch (const ResourceError&) {
    // A GPU with no room to inflate may still have room to build.
    return;
  }
  inflate_ahead();
}

ContentReader::~ContentReader() = default;

void ContentReader::inflate_ahead() {
  ahead_ = std::async(std::launch::async, [this] {
    const auto stopwatch = start_stopwatch(Cpu{executor_});
    const std::optional<ArrayView> batch = inflater_->next();
    busy_seconds_ = stopwatch();
    return batch;
  });
}

/// Returns what `Inflater::next` does. It is not called again after the end, or after a decline.
std::optional<ArrayView> ContentReader::next_batch() {
  input_.end_if_abandoned();
  // Queued kernels may still be reading the buffer that the batch after this one will fill.
  executor_.synchronize();
  const std::optional<ArrayView> batch = ahead_.get();
  input_.report_progress(inflater_->progress() - reported_);
  reported_ = inflater_->progress();
  if (!batch || batch->size() == 0) return batch;
  device_seconds_ = device_seconds_.value_or(0) + busy_seconds_;
  inflated_ += batch->size();
  inflate_ahead();
  return batch;
}

ArrayView ContentReader::next_on_device() {
  while (inflater_ && deflated_) {
    const std::int64_t end =
        deflated_->content_end.value_or(std::numeric_limits<std::int64_t>::max());
    const std::int64_t start = inflated_ - unread_.size();
    const ArrayView content = part_of(unread_, deflated_->content_begin - start, end - start);
    unread_ = part_of(unread_, end - start, unread_.size());
    offset_ += content.size();
    if (content.size() > 0) return content;
    // A tar's member ends inside the data. Other content is whole only if the data ends there too.
    const bool is_tar = deflated_->content_end && !deflated_->crc;
    const std::optional<ArrayView> batch = is_tar && inflated_ >= end ? std::nullopt : next_batch();
    if (batch && batch->size() > 0) {
      unread_ = *batch;
      continue;
    }
    has_ended_ = (is_tar ? inflated_ >= end : batch.has_value()) && read_past_content(is_tar);
    leave_device();
  }
  return {};
}

/// Shows the input any later members of a tar. Returns false if the device declines among them.
bool ContentReader::read_past_content(bool has_more) {
  struct Declined : std::exception {};
  try {
    input_.finish_elsewhere([&](std::span<char> bytes) {
      std::size_t done = download(unread_, bytes);
      for (; has_more && done < bytes.size(); done += download(unread_, bytes.subspan(done))) {
        const std::optional<ArrayView> batch = next_batch();
        if (!batch) throw Declined();
        unread_ = *batch;
        has_more = batch->size() > 0;
      }
      return done;
    });
  } catch (const Declined&) {
    return false;
  }
  return true;
}

void ContentReader::leave_device() {
  executor_.synchronize();
  ahead_ = {};
  inflater_.reset();
  if (!has_ended_) drop([this](std::span<char> bytes) { return read_on_host(bytes); }, offset_);
}

/// Moves as many bytes as fit from the front of `from`, and returns their number.
std::size_t ContentReader::download(ArrayView& from, std::span<char> into) const {
  const ArrayView some = part_of(from, 0, std::ssize(into));
  if (some.size() > 0) copy(executor_, some, {into.data(), some.size(), ElementType::uint8});
  from = part_of(from, some.size(), from.size());
  return some.size();
}

std::size_t ContentReader::read_on_host(std::span<char> bytes) {
  const auto stopwatch = start_stopwatch(Cpu{executor_});
  try {
    const std::size_t size = input_.read(bytes);
    if (deflated_) host_seconds_ = host_seconds_.value_or(0) + stopwatch();
    return size;
  } catch (const DataError&) {
    failure_ = std::current_exception();
    throw;
  }
}

std::size_t ContentReader::read(std::span<char> bytes) {
  std::size_t done = 0;
  while (done < bytes.size() &&
         (to_download_.size() > 0 || (to_download_ = next_on_device()).size() > 0))
    done += download(to_download_, bytes.subspan(done));
  if (done == bytes.size() || has_ended_) return done;
  const std::size_t size = read_on_host(bytes.subspan(done));
  offset_ += static_cast<std::int64_t>(size);
  has_ended_ = done + size < bytes.size();
  return done + size;
}

void ContentReader::look_for_damage(std::int64_t offset) {
  if (!deflated_) return;
  if (failure_) std::rethrow_exception(failure_);
  while (offset_ < offset + kDamageReach && next_on_device().size() > 0) {
  }
  if (!inflater_)
    drop([this](std::span<char> bytes) { return read(bytes); }, offset + kDamageReach - offset_);
}

std::vector<Timing> ContentReader::timings() const {
  std::vector<Timing> timings;
  if (device_seconds_) timings.push_back({"inflate_gpu", *device_seconds_});
  if (host_seconds_) timings.push_back({"inflate_cpu", *host_seconds_});
  return timings;
}

}  // namespace csrforge
