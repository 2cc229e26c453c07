// One thread's stable sort of a bucket that fits its cache.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>

#include "core/host_device.hpp"

namespace csrforge::cpu {

inline constexpr int kMaxSortBits = 10;
inline constexpr std::size_t kInsertionSortBelow = 48;

/// The bits `first` up to `last - 1` of an item.
struct BitRange {
  int first = 0;
  int last = 0;

  template <class Item>
  [[nodiscard]] Item mask() const {
    return low_mask<Item>(last) & ~low_mask<Item>(first);
  }
};

template <class Item>
bool is_sorted_on(std::span<Item> items, BitRange bits) {
  return std::ranges::is_sorted(items, {},
                                [mask = bits.mask<Item>()](Item item) { return item & mask; });
}

template <class Item>
void insertion_sort(std::span<Item> items, BitRange bits) {
  const Item mask = bits.mask<Item>();
  for (std::size_t next = 1; next < items.size(); ++next) {
    const Item item = items[next];
    std::size_t at = next;
    for (; at > 0 && (items[at - 1] & mask) > (item & mask); --at) items[at] = items[at - 1];
    items[at] = item;
  }
}

/// Counting sorts from the lowest digit up, each of which also counts the next one's digits.
/// The result is in `items` or in `spare`, which has as much room.
template <class Item>
std::span<Item> sort_from_lowest(std::span<Item> items, Item* spare, BitRange bits) {
  if (items.size() < kInsertionSortBelow) {
    insertion_sort(items, bits);
    return items;
  }
  const int widest = std::min(kMaxSortBits, bits_for(std::ssize(items)));
  const auto passes = static_cast<int>(ceil_div(bits.last - bits.first, widest));
  if (passes == 0) return items;
  const auto width = static_cast<int>(ceil_div(bits.last - bits.first, passes));
  const auto digit_at = [&](int shift) {
    const auto mask = low_mask<std::uint32_t>(std::clamp(bits.last - shift, 0, width));
    return [mask, shift = std::min(shift, bits.last - 1)](Item item) {
      return static_cast<std::uint32_t>(item >> shift) & mask;
    };
  };
  const std::size_t digits = std::size_t{1} << width;
  std::array<std::uint32_t, 1 << kMaxSortBits> counts;
  std::array<std::uint32_t, 1 << kMaxSortBits> cursors;
  std::fill_n(counts.begin(), digits, 0);
  for (const auto digit = digit_at(bits.first); const Item item : items) ++counts[digit(item)];
  for (int shift = bits.first; shift < bits.last; shift += width) {
    std::exclusive_scan(counts.begin(), counts.begin() + digits, cursors.begin(), std::uint32_t{0});
    const auto digit = digit_at(shift);
    if (shift + width < bits.last) {
      const auto next_digit = digit_at(shift + width);
      std::fill_n(counts.begin(), digits, 0);
      for (const Item item : items) {
        spare[cursors[digit(item)]++] = item;
        ++counts[next_digit(item)];
      }
    } else {
      for (const Item item : items) spare[cursors[digit(item)]++] = item;
    }
    items = {std::exchange(spare, items.data()), items.size()};
  }
  return items;
}

// NOLINTBEGIN(misc-no-recursion): each level takes some bits away.
/// Does as `sort_from_lowest`. Items that would not stay in cache are first split by their highest
/// bits, so that only that pass goes through memory.
template <class Item>
std::span<Item> radix_sort(std::span<Item> items, Item* spare, BitRange bits) {
  constexpr std::size_t kCachedBytes = std::size_t{512} << 10;
  constexpr int kTopBits = 8;
  if (items.size_bytes() <= kCachedBytes || bits.last - bits.first <= 2 * kMaxSortBits)
    return sort_from_lowest(items, spare, bits);
  const int shift = bits.last - kTopBits;
  const auto digit = [shift, mask = low_mask<std::uint32_t>(kTopBits)](Item item) {
    return static_cast<std::uint32_t>(item >> shift) & mask;
  };
  std::array<std::uint32_t, 1 << kTopBits> ends{};
  for (const Item item : items) ++ends[digit(item)];
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), std::uint32_t{0});
  for (const Item item : items) spare[ends[digit(item)]++] = item;
  for (std::uint32_t begin = 0; const std::uint32_t end : ends) {
    const std::span part(spare + begin, end - begin);
    const std::span sorted = radix_sort(part, items.data(), {bits.first, shift});
    if (sorted.data() != part.data()) std::ranges::copy(sorted, part.begin());
    begin = end;
  }
  return {spare, items.size()};
}
// NOLINTEND(misc-no-recursion)

}  // namespace csrforge::cpu
