// The hashes of values and of entries, for both devices. Users keep fingerprints, so these must
// never change.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#include "core/atomics.hpp"
#include "core/element_types.hpp"

namespace csrforge {

struct HashedColumn {
  ValueArray values;
  ElementType type;
  std::uint64_t name;
  /// NaN, or else the lowest integer, stands for a missing value.
  bool has_gaps;
  bool has_categories;
  const std::uint64_t* categories;
  std::int64_t num_categories;

  /// A missing value gives 0.
  CSRFORGE_HOST_DEVICE std::uint64_t operator[](std::int64_t place) const {
    const ValueBits bits = values[place];
    const bool is_narrow = type == ElementType::int32;
    if (is_narrow || type == ElementType::int64) {
      const auto wide = static_cast<std::int64_t>(bits.low);
      const std::int64_t value = is_narrow ? static_cast<std::int32_t>(wide) : wide;
      if (has_categories)
        return value < 0 ? 0 : mix_bits(name + (value < num_categories ? categories[value] : 0));
      return has_gaps && value == (is_narrow ? INT32_MIN : INT64_MIN) ? 0 : mix_bits(name + value);
    }
    const bool is_single = type == ElementType::float32;
    const double real = is_single ? as<float>(bits.low) : as<double>(bits.low);
    if (has_gaps && std::isnan(real)) return 0;
    return mix_bits(name + of_real(real) +
                    (is_single ? 0 : mix_bits(of_real(as<double>(bits.high)))));
  }

 private:
  template <class To, class From>
  CSRFORGE_HOST_DEVICE static To as(From from) {
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
  }

  /// A whole number has one hash in every type.
  CSRFORGE_HOST_DEVICE static std::uint64_t of_real(double value) {
    if (value == std::trunc(value) && std::abs(value) < 0x1p63)
      return static_cast<std::int64_t>(value);
    return mix_bits(as<std::uint64_t>(value));
  }
};

struct HashedColumns {
  const HashedColumn* columns;
  std::int64_t count;

  CSRFORGE_HOST_DEVICE std::uint64_t operator[](std::int64_t place) const {
    std::uint64_t sum = 0;
    for (std::int64_t at = 0; at < count; ++at) sum += columns[at][place];
    return sum;
  }
};

/// Adds the hashes of a stretch of entries to one of kSums words.
struct HashEntries {
  static constexpr std::int64_t kGrain = 1;
  static constexpr std::int64_t kSums = 1024;
  IntegerReader offsets;
  IntegerReader indices;
  HashedColumns values;
  std::int64_t num_rows;
  std::int64_t num_entries;
  std::int64_t stretch;
  std::uint64_t row_factor;
  std::uint64_t column_factor;
  std::uint64_t* sums;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t index) const {
    std::int64_t entry = index * stretch;
    const std::int64_t end = entry + stretch < num_entries ? entry + stretch : num_entries;
    std::int64_t row = 0;
    for (std::int64_t last = num_rows - 1; row < last;) {
      const std::int64_t middle = (row + last) / 2;
      offsets[middle + 1] <= entry ? row = middle + 1 : last = middle;
    }
    std::uint64_t sum = 0;
    for (; entry < end; ++row) {
      const std::int64_t stop =
          row + 1 < num_rows && offsets[row + 1] < end ? offsets[row + 1] : end;
      const std::uint64_t of_row = (row + 1) * row_factor;
      for (; entry < stop; ++entry) {
        const std::uint64_t column = static_cast<std::uint64_t>(indices[entry]) + 1;
        sum += mix_bits((of_row ^ (column * column_factor)) + values[entry]);
      }
    }
    fetch_add(sums + (index % kSums), sum);
  }
};

}  // namespace csrforge
