// Finding distinct values: estimate their number, fill a hash table, and sort what it holds.
#include "primitives/unique.hpp"

#include <algorithm>

#include "core/buffer.hpp"
#include "primitives/for_each.hpp"
#include "primitives/id_steps.hpp"
#include "primitives/ids.hpp"
#include "primitives/unique_steps.hpp"

namespace csrforge {
namespace {

// Slots for each distinct value. Fewer lengthen the probes, and more leave the cache.
constexpr double kSlotsPerValue = 2;
// A DenseSet of this many possible ids for each distinct one is no larger than their hash table.
constexpr std::int64_t kPossibleForEachDistinct = 64;
// Where only the number of items is known, this keeps the set to a byte for each.
constexpr std::int64_t kPossibleForEachItem = 4;

/// Returns the largest value, if all of them are from 0 to `bound - 1`.
std::optional<std::int64_t> largest_below(const Executor& executor,
                                          const std::vector<Array>& inputs, std::int64_t bound) {
  std::int64_t largest = -1;
  const auto fits = [&](ArrayView values) {
    // Unsigned values that do not fit then look negative.
    const ElementType type = is_integer(values.type()) ? values.type() : ElementType::int64;
    const Extremes<std::int64_t> range =
        id_range(executor, {values.data(), values.size(), type, values.device()});
    largest = std::max(largest, range.max);
    return range.min >= 0 && range.max < bound;
  };
  for (const Array& input : inputs) {
    // Sparse values show at once, and are spared a pass.
    if (input.size() > kGrain && !fits(slice(input, 0, kGrain))) return std::nullopt;
    if (input.size() > 0 && !fits(input)) return std::nullopt;
  }
  return largest >= 0 ? std::optional(largest) : std::nullopt;
}

ValueTable table_in(const Array& words) {
  return {words.as<std::uint64_t>().data(), words.size() - 2};
}

/// Returns the values' slots, or with no `notes_slots` an empty array.
Array insert(const Executor& executor, const ValueTable& table, const Array& values,
             bool notes_slots) {
  Array slots(executor, notes_slots ? values.size() : 0,
              integer_type_for(executor, table.capacity + 1));
  for_each(executor, values.size(), InsertValues{table, values, notes_slots, slots});
  return slots;
}

struct FilledTable {
  Array words;
  /// For each input, the slot of each of its items.
  std::vector<Array> slots;
};

FilledTable fill_table(const Executor& executor, const ForEachInput& inputs, double expected,
                       bool notes_slots) {
  for (auto capacity = static_cast<std::int64_t>(kSlotsPerValue * expected) + 16;; capacity *= 2) {
    FilledTable filled{{executor, capacity + 2, ElementType::uint64}, {}};
    for_each(executor, filled.words.size(),
             Fill{filled.words, static_cast<std::int64_t>(ValueTable::kFree)});
    inputs([&](const Array& input) {
      filled.slots.push_back(insert(executor, table_in(filled.words), input, notes_slots));
    });
    if (id_at(executor, filled.words, capacity + 1) != 0) return filled;
  }
}

Distinct sort_table(const Executor& executor, const FilledTable& filled,
                    const DistinctOptions& options) {
  const ValueTable table = table_in(filled.words);
  const SlotOrder order{table,
                        options.value_type == ElementType::uint64 ? 0 : std::uint64_t{1} << 63,
                        options.name_records};

  const Array ranks(executor, table.capacity + 2, integer_type_for(executor, table.capacity + 1));
  for_each(executor, table.capacity + 1, FlagTakenSlots{table, ranks});
  const Buffer<SlotKey> keys(executor, scan_in_place(executor, ranks));
  for_each(executor, table.capacity + 1, ListTakenSlots{order, ranks, keys.data()});
  on_backend(executor, [&](auto backend) { sort_slots(backend, keys.data(), keys.size(), order); });

  Distinct distinct{{executor, keys.size(), options.value_type}, {}};
  for_each(executor, keys.size(), RankSlots{table, keys.data(), ranks, distinct.values});
  for (const Array& slots : filled.slots) {
    for_each(executor, slots.size(), GatherIds{ranks, slots, slots});
    distinct.inverses.push_back(
        with_type(executor, slots, integer_type_for(executor, keys.size() - 1)));
  }
  return distinct;
}

ForEachInput each_of(const std::vector<Array>& inputs) {
  return [&inputs](const auto& use) { std::ranges::for_each(inputs, use); };
}

Distinct rank_small_values(const Executor& executor, const std::vector<Array>& inputs,
                           std::int64_t largest, const DistinctOptions& options) {
  const DenseSet set(executor, each_of(inputs), largest);
  Distinct distinct{set.members(executor, options.value_type), {}};
  // Names order by their bytes, so the distinct ones must still be sorted.
  std::optional<Array> places;
  if (options.name_records != nullptr) {
    const Distinct sorted = sort_table(
        executor,
        fill_table(executor, each_of({distinct.values}), static_cast<double>(set.size()), true),
        options);
    distinct.values = sorted.values;
    places = sorted.inverses.front();
  }
  if (!options.inverses) return distinct;
  for (const Array& input : inputs) {
    const Array ranks = set.ranks_of(executor, input);
    if (places) for_each(executor, ranks.size(), GatherIds{*places, ranks, ranks});
    distinct.inverses.push_back(
        with_type(executor, ranks, integer_type_for(executor, set.size() - 1)));
  }
  return distinct;
}

}  // namespace

double estimate_distinct(const Executor& executor, const std::vector<Array>& inputs) {
  const Sketch sketch(executor);
  std::int64_t items = 0;
  for (const Array& input : inputs) {
    for_each(executor, input.size(), SketchValues{input, sketch.registers()});
    items += input.size();
  }
  return std::min(sketch.estimate(), static_cast<double>(items));
}

Distinct find_distinct(const Executor& executor, const std::vector<Array>& inputs,
                       const DistinctOptions& options) {
  std::int64_t items = 0;
  for (const Array& input : inputs) items += input.size();
  if (const auto largest = largest_below(executor, inputs, kPossibleForEachItem * items))
    return rank_small_values(executor, inputs, *largest, options);
  // For few items, a table that is too large costs less than the estimate.
  const double expected =
      items <= kGrain ? static_cast<double>(items) : estimate_distinct(executor, inputs);
  return sort_table(executor, fill_table(executor, each_of(inputs), expected, options.inverses),
                    options);
}

Array distinct_values(const Executor& executor, const ForEachInput& inputs, std::int64_t expected,
                      std::int64_t largest) {
  if (in_range(largest, kPossibleForEachDistinct * expected))
    return DenseSet(executor, inputs, largest).members(executor, ElementType::int64);
  return sort_table(executor, fill_table(executor, inputs, static_cast<double>(expected), false),
                    {})
      .values;
}

ValueMap::ValueMap(const Executor& executor, const Array& values, const Array& numbers) {
  if (const auto largest =
          largest_below(executor, {values}, kPossibleForEachDistinct * values.size())) {
    set_.emplace(executor, each_of({values}), *largest);
  } else {
    words_ =
        fill_table(executor, each_of({values}), static_cast<double>(values.size()), false).words;
  }
  number_in_slot_ = {executor, set_ ? set_->size() + 1 : words_.size(), numbers.type()};
  for_each(executor, number_in_slot_.size(), Fill{number_in_slot_, -1});
  const Array slots = slots_of(executor, values);
  for_each(executor, values.size(), ScatterIds{numbers, slots, number_in_slot_});
}

/// A value that the map lacks gets a slot that has no number.
Array ValueMap::slots_of(const Executor& executor, const Array& values) const {
  return set_ ? set_->ranks_of(executor, values) : insert(executor, table_in(words_), values, true);
}

Array ValueMap::numbers_of(const Executor& executor, const Array& values) const {
  const Array slots = slots_of(executor, values);
  Array numbers = slots.type() == number_in_slot_.type()
                      ? slots
                      : Array(executor, values.size(), number_in_slot_.type());
  for_each(executor, values.size(), GatherIds{number_in_slot_, slots, numbers});
  return numbers;
}

}  // namespace csrforge
