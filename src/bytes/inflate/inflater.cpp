// The order of the steps, and the little that the host decides between them: which chunks are true,
// and how many of them make a batch.
#include "bytes/inflate/inflater.hpp"

#include <algorithm>
#include <utility>

#include "core/trace.hpp"
#include "primitives/for_each.hpp"
#include "primitives/id_steps.hpp"

namespace csrforge::inflate {
namespace {

constexpr std::int64_t kStretchBytes = Starts::kStretch / 8;
// In random bits, about one place in 250 bytes passes the first test.
constexpr std::int64_t kBytesPerCandidate = 64;
// A batch has room for one member's end in this many bytes.
constexpr std::int64_t kBytesPerMember = 256;
// No deflate data grows by more than this factor.
constexpr std::int64_t kHighestRatio = 1032;

template <class T>
MutableArrayView bytes_at(T* items, std::int64_t count, Device device = {}) {
  return {const_cast<std::remove_const_t<T>*>(items), count * std::int64_t{sizeof(T)},
          ElementType::uint8, device};
}

template <class T>
std::vector<T> read_back(const Executor& executor, const T* items, std::int64_t count) {
  std::vector<T> copied(count);
  if (count > 0)
    copy(executor, bytes_at(items, count, executor.device()), bytes_at(copied.data(), count));
  return copied;
}

Executor with_own_stream(const Executor& executor) {
  return Executor({.device = executor.device(),
                   .threads = executor.threads(),
                   .memory = {std::make_shared<Executor>(executor), &executor.memory()}});
}

}  // namespace

// A batch takes two bytes a symbol and two buffers of text, which leaves a fifth for two windows.
Inflater::Inflater(const Executor& executor, Source source, std::size_t memory)
    : executor_(executor),
      own_stream_(with_own_stream(executor)),
      source_(std::move(source)),
      window_bytes_(static_cast<std::int64_t>(memory) / 20 / kStretchBytes * kStretchBytes),
      overlap_bytes_(std::min(window_bytes_ / 2, std::int64_t{2} << 20)),
      // Short data gets a short batch, which still holds any block that zlib writes.
      batch_bytes_(std::min({static_cast<std::int64_t>(memory) / 5, kHighestRatio * source_.size,
                             std::max(6 * source_.size, std::int64_t{16} << 20)})) {
  const std::int64_t longest = std::min(source_.size, window_bytes_ + overlap_bytes_);
  const std::int64_t slots = ceil_div(longest, kStretchBytes);
  const std::int64_t text_bytes = batch_bytes_ + ResolveMarkers::kEach;
  const std::int64_t members = (batch_bytes_ / kBytesPerMember) + 1;
  for (int index = 0; index < (longest < source_.size ? 2 : 1); ++index)
    packed_.at(index) = {executor, ceil_div(longest + kPaddingBytes, 4)};
  candidates_ = {executor, (longest / kBytesPerCandidate) + 1};
  slots_ = {executor, slots, ElementType::uint64};
  chunks_ = {executor, slots};
  placements_ = {executor, slots};
  symbols_ = {executor, kHistory + text_bytes};
  history_ = {executor, kHistory};
  for (Buffer<std::uint8_t>& text : texts_) text = {executor, text_bytes};
  member_ends_ = {executor, members};
  words_ = {executor, members + 2, ElementType::uint64};
  crc_tables_ = {executor, 1};

  static constexpr CrcTables kCrcTables;
  copy(executor, bytes_at(&kCrcTables, 1), bytes_at(crc_tables_.data(), 1, executor.device()));
  // The copy above has waited for the allocations, so other streams may use them now.
  start_upload(0);
  const std::vector<Symbol> nothing(kHistory, kLiteral);
  copy(own_stream_, bytes_at(nothing.data(), kHistory),
       bytes_at(history_.data(), kHistory, executor.device()));
}

Inflater::~Inflater() {
  // The buffers go back in the order of the executor's stream, which knows nothing of this one.
  try {
    own_stream_.synchronize();
  } catch (const ResourceError&) {  // NOLINT(bugprone-empty-catch)
    // A GPU that has failed runs nothing more.
  }
}

Window Inflater::window_at(std::int64_t index) const {
  const std::int64_t left = source_.size - (index * window_bytes_);
  const std::int64_t size = std::min(left, window_bytes_ + overlap_bytes_);
  const bool is_last = size == left;
  return {packed_.at(index % 2).data(), static_cast<Bit>(8 * size),
          static_cast<Bit>(8 * (is_last ? size : window_bytes_)), is_last, !source_.raw};
}

void Inflater::start_upload(std::int64_t index) {
  upload_ = std::async(std::launch::async, [this, index] {
    const TraceRange trace("copy a window");
    const Window window = window_at(index);
    const std::size_t size = window.end / 8;
    const auto read = [&](std::span<char> piece, std::size_t offset) {
      const std::size_t filled = std::min(piece.size(), size - std::min(size, offset));
      if (filled > 0) source_.read(piece.first(filled), (index * window_bytes_) + offset);
      std::ranges::fill(piece.subspan(filled), 0);
    };
    fill_pieces(executor_,
                bytes_at(window.words, ceil_div(size + kPaddingBytes, 4), executor_.device()),
                read);
  });
}

void Inflater::find_starts() {
  const Executor& on = own_stream_;
  const Candidates candidates{candidates_.data(), words_.as<std::uint64_t>().data(),
                              candidates_.size()};
  for_each(on, 1, Fill{words_, 0});
  for_each(on, input_.starts.count, Fill{slots_, 0});
  for_each(on, ceil_div(input_.window.handover, 32), ScreenHeaders{input_.window, candidates});
  for_each(on, candidates.capacity, CheckHeaders{input_.window, candidates, input_.starts});
  // One start is known for certain, and it displaces any other in its slot.
  for_each(on, 1,
           Fill{slice(slots_, next_start_ / Starts::kStretch, 1), Starts::slot_value(next_start_)});
}

/// Lists the next window's true chunks, which are those that follow one another from the known
/// start.
bool Inflater::count_window() {
  const TraceRange trace("find and count blocks");
  upload_.get();
  const Window window = window_at(windows_);
  if (!window.is_last) start_upload(windows_ + 1);
  const auto slots = static_cast<std::uint32_t>(ceil_div(window.handover, Starts::kStretch));
  input_ = {window, {slots_.as<std::uint64_t>().data(), slots}, window.is_gzip && windows_ == 0};
  ++windows_;
  if (next_start_ >= window.handover) return false;
  find_starts();
  for_each_team(own_stream_, slots, CountChunks{input_, chunks_.data()});
  const std::vector<Chunk> chunks = read_back(own_stream_, chunks_.data(), slots);

  while (!has_reached_end_ && next_start_ < window.handover) {
    const Chunk& chunk = chunks[next_start_ / Starts::kStretch];
    if (chunk.state == Chunk::State::declined) return false;
    waiting_.push_back({std::exchange(next_start_, chunk.end), chunk});
    has_reached_end_ = chunk.state == Chunk::State::ends_the_data;
  }
  next_start_ -= window.handover;
  return has_reached_end_ || !window.is_last;
}

std::optional<ArrayView> Inflater::inflate_batch() {
  const TraceRange trace("inflate a batch");
  // The window's batches are made about equal, since a small one would leave the GPU idle.
  std::int64_t left = 0;
  for (const TrueChunk& chunk : waiting_) left += chunk.found.bytes;
  const std::int64_t wanted = left / std::max<std::int64_t>(1, ceil_div(left, batch_bytes_));

  std::vector<Placement> placements;
  std::uint32_t size = 0;
  std::uint32_t ends = 0;
  for (std::int64_t member_start = -open_length_; !waiting_.empty() && size <= wanted;
       waiting_.pop_front()) {
    const auto& [start, chunk] = waiting_.front();
    if (size + chunk.bytes > batch_bytes_ || ends + chunk.members_ended > member_ends_.size())
      break;
    placements.push_back({start, size, ends, member_start});
    if (chunk.members_ended > 0) member_start = size + chunk.last_member_start;
    size += chunk.bytes;
    ends += chunk.members_ended;
  }
  if (placements.empty()) return std::nullopt;

  const Executor& on = own_stream_;
  const Device device = on.device();
  Symbol* const symbols = symbols_.data() + kHistory;
  copy(on, bytes_at(placements.data(), std::ssize(placements)),
       bytes_at(placements_.data(), std::ssize(placements), device));
  copy(on, bytes_at(history_.data(), kHistory, device),
       bytes_at(symbols_.data(), kHistory, device));
  for_each(on, ends + 2, Fill{words_, 0});
  for_each_team(on, std::ssize(placements),
                WriteChunks{input_,
                            placements_.data(),
                            {{}, symbols, member_ends_.data(), words_.as<std::uint64_t>().data()}});

  // Some hundreds of tiles fill a GPU, and composing takes fewest turns if groups are as many as
  // their tiles.
  const int tile_bits = std::max(bits_for(kHistory), bits_for(size / 1024));
  const int group_bits = tile_bits + (bits_for(size >> tile_bits) / 2);
  std::uint8_t* const text = texts_.at(batches_ % 2).data();
  expand({symbols, static_cast<int>(size), tile_bits, group_bits}, text);
  // An empty batch is not handed out, so it must not use up a buffer's turn.
  if (size > 0) ++batches_;
  const ArrayView bytes = bytes_at(text, size, device);
  return check_members(bytes, ends) ? std::optional(bytes) : std::nullopt;
}

void Inflater::expand(const Tiles& tiles, std::uint8_t* text) {
  const Executor& on = own_stream_;
  const int tile = 1 << tiles.tile_bits;
  const int group = 1 << tiles.group_bits;
  for_each_team(on, ceil_div(tiles.size, tile), ExpandTiles{tiles});
  for_each_team(on, ceil_div(tiles.size, group), ComposeTails{tiles, tile, group});
  for_each_team(on, 1, ComposeTails{tiles, group, tiles.size});
  for_each(on, ceil_div(tiles.size, ResolveMarkers::kEach), ResolveMarkers{tiles, text});
  for_each(on, kHistory, KeepHistory{tiles, text, history_.data()});
}

bool Inflater::check_members(ArrayView text, std::uint32_t ends) {
  const auto size = static_cast<std::uint32_t>(text.size());
  std::uint64_t* const words = words_.as<std::uint64_t>().data();
  for_each(own_stream_, ceil_div(size, AddCrcs::kPieceBytes),
           AddCrcs{crc_tables_.data(), text.as<std::uint8_t>().data(), size, member_ends_.data(),
                   ends, open_crc_, words + 1});
  const std::vector<std::uint64_t> found = read_back(own_stream_, words, ends + 2);
  if (found[0] != 0) return false;

  std::uint32_t start = 0;
  const auto extend = [&](std::uint32_t member, std::uint32_t end) {
    if (end > start) open_crc_ = static_cast<std::uint32_t>(found[member + 1]);
    open_length_ += end - start;
    start = end;
  };
  for (std::uint32_t member = 0;
       const MemberEnd& end : read_back(own_stream_, member_ends_.data(), ends)) {
    extend(member++, end.position);
    const std::uint32_t crc = std::exchange(open_crc_, kCrcFlip) ^ kCrcFlip;
    const std::int64_t length = std::exchange(open_length_, 0);
    // A gzip trailer has only the length's lowest 32 bits.
    const bool agrees = source_.raw
                            ? crc == source_.raw->crc && length == source_.raw->length
                            : crc == end.crc && static_cast<std::uint32_t>(length) == end.length;
    if (!agrees) return false;
  }
  extend(ends, size);
  return true;
}

std::optional<ArrayView> Inflater::next() {
  while (!waiting_.empty() || !has_reached_end_) {
    if (waiting_.empty() && !count_window()) return std::nullopt;
    if (const std::optional<ArrayView> bytes = inflate_batch(); !bytes || bytes->size() > 0)
      return bytes;
  }
  return ArrayView(nullptr, 0, ElementType::uint8, executor_.device());
}

}  // namespace csrforge::inflate
