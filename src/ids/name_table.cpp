// Growing the table of names. Threads add to it without locks, and stop only while it grows.
#include "ids/name_table.hpp"

#include <algorithm>
#include <array>
#include <future>
#include <mutex>
#include <utility>

#include "core/transfer.hpp"
#include "ids/name_steps.hpp"
#include "primitives/for_each.hpp"
#include "primitives/id_steps.hpp"
#include "primitives/ids.hpp"

namespace csrforge {
namespace {

// Checking for room stops every thread, so there is always room for many batches of only new names.
constexpr std::int64_t kBatchesAhead = 32;
constexpr std::size_t kMostBytesAhead = std::size_t{1} << 28;

std::uint64_t* words_of(const Array& array) { return static_cast<std::uint64_t*>(array.data()); }

/// A name's slot and then its record both miss the cache. A GPU hides that behind other threads,
/// and a CPU must ask for a whole group's memory before it needs any.
void intern_in_groups(const InternNames& step, std::int64_t count) {
  constexpr std::int64_t kGroup = 32;
  const NameSlots& table = step.table;
  std::array<NameText::Digest, kGroup> digests{};
  for (std::int64_t first = 0; first < count; first += kGroup) {
    const std::int64_t size = std::min(kGroup, count - first);
    for (std::int64_t at = 0; at < size; ++at) {
      digests[at] = NameText(step.text, step.names[first + at]).digest();
      __builtin_prefetch(table.slots + table.first(digests[at].hash));
    }
    // Threads would take turns at the counters, so the group's new names get their room at once.
    std::array<std::int64_t, kGroup> rooms{};
    std::int64_t names = 0;
    std::int64_t words = 0;
    for (std::int64_t at = 0; at < size; ++at) {
      const std::int64_t id = table.likely_id(digests[at].hash);
      const std::int64_t own_words = 1 + ceil_div(digests[at].size, kWordBytes);
      const auto is_alike = [&](const NameText::Digest& other) {
        return other.hash == digests[at].hash;
      };
      if (id >= 0) {
        __builtin_prefetch(table.records + id);
        __builtin_prefetch(table.records + id + own_words - 1);
      }
      const bool is_new = id < 0 && std::ranges::none_of(std::span(digests).first(at), is_alike);
      rooms[at] = is_new ? std::exchange(words, words + own_words) : -1;
      names += is_new ? 1 : 0;
    }
    const std::int64_t start = names > 0 ? step.take_room(names, words) : 0;
    for (std::int64_t at = 0; at < size; ++at)
      step.intern(first + at, digests[at], rooms[at] < 0 ? -1 : start + rooms[at]);
  }
}

/// The table grows on one of a reader's threads, which may start no others, while the rest wait for
/// it. A new thread may use them all.
template <class Work>
void on_all_threads(const Executor& executor, std::int64_t items, const Work& work) {
  if (items == 0) return;
  if (executor.device().is_cuda() || threads_for(items / 16, executor.threads()) == 1)
    return work();
  std::packaged_task<void()> task(work);
  start_thread([&] { task(); }).join();
  task.get_future().get();
}

}  // namespace

void require_valid_names(const Executor& host, const Labels& names) {
  const Array offsets = names.name_offsets.value_or(Array{});
  require_integers(offsets, "the offsets of names");
  if (names.values.device().is_cuda() || offsets.device().is_cuda() ||
      names.values.type() != ElementType::uint8)
    throw UsageError("names must be uint8 in host memory");
  const IntegerReader starts(offsets);
  const std::int64_t bytes = names.values.size();
  parallel_ranges(host.threads(), names.size(), kGrain, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t at = begin; at < end; ++at) {
      if (starts[at] < 0 || starts[at] > starts[at + 1] || starts[at + 1] > bytes)
        throw UsageError("the offsets of names must rise within their bytes");
      if (starts[at + 1] - starts[at] >= std::int64_t{1} << 30)
        throw UsageError("a name must be shorter than 1 GiB");
    }
  });
}

bool NameTable::promise(Need need) {
  const Need promised{promised_names_ += need.names, promised_words_ += need.words};
  Need used = last_used_;
  if (!executor_.device().is_cuda() && used_.size() > 0) {
    used = {static_cast<std::int64_t>(peek_word(words_of(used_))),
            static_cast<std::int64_t>(peek_word(words_of(used_) + 1))};
  }
  return 2 * (used.names + promised.names) <= slots_.size() &&
         used.words + promised.words <= records_.size();
}

void NameTable::make_room(Need need) {
  if (used_.size() == 0) used_ = zeros(executor_, 2, ElementType::uint64);
  last_used_ = {id_at(executor_, used_, 0), id_at(executor_, used_, 1)};
  promised_names_ = 0;
  promised_words_ = 0;
  // Near its limit the table grows in small steps, since the old arrays are held beside the new.
  const bool is_tight =
      budget_ != nullptr && !budget_->holds({2 * last_used_.names, 16 * last_used_.words});
  const std::int64_t slack = is_tight ? 8 : 2;
  const auto most_ahead = static_cast<std::int64_t>(
      std::min(kMostBytesAhead, budget_ != nullptr ? budget_->for_names_to_come() : SIZE_MAX) / 32);
  const auto with_headroom = [&](std::int64_t used, std::int64_t more) {
    return used + std::max({more, used / slack, std::min(kBatchesAhead * more, most_ahead)});
  };
  const std::int64_t words = with_headroom(last_used_.words, need.words);
  const std::int64_t names = with_headroom(last_used_.names, need.names);
  if (words <= records_.size() && 2 * names <= slots_.size()) return;
  if (is_tight && !budget_->holds(measure())) {
    overflow_ = sketch_table();
    return;
  }
  const auto grown = [&](const Array& old, std::int64_t size) {
    size += size / slack;
    // The edges that have been read must leave room for the old array and the new.
    if (budget_ != nullptr) budget_->overflows_with(16 * (size - old.size()));
    return size;
  };
  if (words > records_.size()) {
    const Array records(executor_, grown(records_, words), ElementType::uint64);
    on_all_threads(executor_, last_used_.words, [&] {
      copy(executor_, slice(records_, 0, last_used_.words), slice(records, 0, last_used_.words));
    });
    records_ = records;
  }
  if (2 * names > slots_.size()) {
    const Array slots(executor_, grown(slots_, 2 * names), ElementType::uint64);
    on_all_threads(executor_, slots.size(), [&] {
      for_each(executor_, slots.size(), Fill{slots, 0});
      for_each(executor_, slots_.size(),
               RehashNames{words_of(slots_), {words_of(slots), slots.size(), words_of(records_)}});
    });
    slots_ = slots;
  }
}

void NameTable::expect(std::int64_t names, std::int64_t bytes) {
  const Need need{names, (2 * names) + (bytes / 8)};
  if (budget_ != nullptr && !budget_->holds({8 * need.names, 64 * need.words})) return;
  const std::unique_lock alone(growing_);
  if (!overflow_) make_room(need);
}

NameTable::Sketches NameTable::sketch_table() const {
  Sketches sketches{Sketch(executor_), Sketch(executor_)};
  for_each(executor_, slots_.size(),
           SketchTable{{words_of(slots_), slots_.size(), words_of(records_)},
                       {sketches.names.registers(), sketches.words.registers()}});
  return sketches;
}

VertexLoad NameTable::measure() const {
  if (used_.size() == 0) return {};
  const Sketches sketches = overflow_ ? *overflow_ : sketch_table();
  return {static_cast<std::int64_t>(sketches.names.estimate()),
          8 * static_cast<std::int64_t>(sketches.words.estimate())};
}

VertexLoad NameTable::bound() const {
  return overflow_ ? measure() : VertexLoad{slots_.size(), 16 * records_.size()};
}

std::int64_t NameTable::intern(ArrayView text, MutableArrayView names) {
  const Need need{names.size(), (2 * names.size()) + (text.size() / 8)};
  const char* const bytes = static_cast<const char*>(text.data());
  std::int64_t* const packed = names.as<std::int64_t>().data();
  for (;;) {
    std::shared_lock adding(growing_);
    if (overflow_) {
      const NameRegisters registers{overflow_->names.registers(), overflow_->words.registers()};
      for_each_on_this_thread(executor_, names.size(), SketchNames{registers, bytes, packed});
      return 0;
    }
    if (promise(need)) {
      const NameSlots table{words_of(slots_), slots_.size(), words_of(records_)};
      const InternNames step{table, words_of(used_), bytes, packed};
      if (executor_.device().is_cuda()) {
        for_each(executor_, names.size(), step);
      } else {
        intern_in_groups(step, names.size());
        promised_names_ -= need.names;
        promised_words_ -= need.words;
      }
      return records_.size();
    }
    adding.unlock();
    const std::unique_lock alone(growing_);
    if (!overflow_) make_room(need);
  }
}

Array NameTable::intern(const Labels& names, const Executor& holder) {
  const Array offsets = names.name_offsets.value_or(Array{});
  const IntegerReader starts(offsets);
  Array ids(holder, names.size(), ElementType::int64);
  // A packed name has 31 bits for its place, so each chunk counts from its own start.
  const bool is_cuda = executor_.device().is_cuda();
  const std::size_t room = budget_ != nullptr ? budget_->for_names_to_come() / 32 : SIZE_MAX;
  const auto chunk_bytes =
      static_cast<std::int64_t>(std::clamp<std::size_t>(is_cuda ? room : 0, 1 << 20, 128 << 20));
  std::vector<std::int64_t> chunk_starts{0};
  while (chunk_starts.back() < ids.size()) {
    const std::int64_t first = chunk_starts.back();
    with_integers(offsets, [&](const auto* all) {
      chunk_starts.push_back(
          std::lower_bound(all + first + 1, all + ids.size(), all[first] + chunk_bytes) - all);
    });
  }
  const int threads = is_cuda ? 1 : executor_.threads();
  parallel_tasks(threads, std::ssize(chunk_starts) - 1, [&](std::int64_t chunk, int /*thread*/) {
    const std::int64_t first = chunk_starts[chunk];
    const std::int64_t size = chunk_starts[chunk + 1] - first;
    const Array text = on_device(
        executor_, slice(names.values, starts[first], starts[first + size] - starts[first]));
    const Array own_starts = on_device(executor_, slice(offsets, first, size + 1));
    const MutableArrayView packed = slice(ids, first, size);
    for_each_on_this_thread(executor_, size,
                            PackNames{static_cast<const char*>(text.data()), own_starts,
                                      packed.as<std::int64_t>().data()});
    intern(text, packed);
  });
  return ids;
}

Labels NameTable::labels_of(const Array& ids) const {
  const Array offsets(executor_, ids.size() + 1, ElementType::int64);
  for_each(executor_, ids.size(), MeasureNames{records(), ids, offsets});
  const Array bytes(executor_, scan_in_place(executor_, offsets), ElementType::uint8);
  for_each(executor_, ids.size(),
           SpellNames{records(), ids, offsets, bytes.as<std::uint8_t>().data()});
  return {bytes, offsets};
}

}  // namespace csrforge
