// How the sort's keys lie in memory: as they come, between levels, and as a graph.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include "core/element_types.hpp"
#include "core/host_device.hpp"
#include "primitives/cuda/tile.cuh"
#include "primitives/sort_edges.hpp"

namespace csrforge::cuda {

/// Calls `use(T{})` with the unsigned type of that many bytes, if `Key` has room for it above
/// its low word; does nothing for 0.
template <class Key, class Use>
__device__ __forceinline__ void with_high_type(int bytes, Use use) {
  if constexpr (sizeof(Key) > 4) {
    if (bytes == 1)
      use(std::uint8_t{});
    else if (bytes == 2)
      use(std::uint16_t{});
    else if (bytes == 4)
      use(std::uint32_t{});
  }
  if constexpr (sizeof(Key) > 8) {
    if (bytes == 8)
      use(std::uint64_t{});
    else if (bytes == 16)
      use(uint128{});
  }
}

/// Has the block bring up to 128 bytes for each thread into the L2 cache.
__device__ inline void prefetch_bytes(const void* data, int bytes) {
  if (const int at = 128 * thread_index(); at < bytes)
    asm volatile("prefetch.global.L2 [%0];" : : "l"(static_cast<const char*>(data) + at));
}

/// Keys between levels, cut down to the bits that their place does not imply. The low words have
/// an array of their own, which can be the result's indices.
struct PackedKeys {
  /// Null reads as zeros, for a pass that needs only the high part.
  std::uint32_t* low = nullptr;
  void* high = nullptr;
  int high_bytes = 0;

  static constexpr int high_bytes_for(int bits) {
    return bits <= 32 ? 0 : 1 << bits_for(ceil_div(bits - 32, 8));
  }
  [[nodiscard]] constexpr int stored_bits() const { return 32 + (8 * high_bytes); }

  /// A source that may give zeros for the bits below `shift`.
  [[nodiscard]] PackedKeys from_bit(int shift) const {
    return {shift >= 32 ? nullptr : low, high, high_bytes};
  }

  template <class Share, class Key>
  __device__ __forceinline__ void load(const Share& share, std::int64_t begin,
                                       Key (&keys)[Share::kItems]) const {
    std::uint32_t lows[Share::kItems] = {};
    if (low != nullptr) share.load(low + begin, lows);
    Key highs[Share::kItems] = {};
    with_high_type<Key>(high_bytes, [&]<class High>(High) {
      share.load(static_cast<const High*>(high) + begin, highs);
    });
#pragma unroll
    for (int round = 0; round < Share::kItems; ++round)
      keys[round] = shift_left(highs[round], 32) | lows[round];
  }

  __device__ void prefetch(std::int64_t begin, int count) const {
    prefetch_bytes(low + begin, 4 * count);
    prefetch_bytes(static_cast<const char*>(high) + (begin * high_bytes), high_bytes * count);
  }

  template <class Key>
  [[nodiscard]] __device__ Key at(std::int64_t index) const {
    Key key = low[index];
    with_high_type<Key>(high_bytes, [&]<class High>(High) {
      key |= shift_left(Key{static_cast<const High*>(high)[index]}, 32);
    });
    return key;
  }

  /// Calls `for_keys(store)`, which is to call `store(index, key)` for each key.
  template <class Key, class ForKeys>
  __device__ __forceinline__ void store(ForKeys for_keys) const {
    if (high_bytes == 0) {
      for_keys([&](std::int64_t index, Key key) { low[index] = static_cast<std::uint32_t>(key); });
    }
    with_high_type<Key>(high_bytes, [&]<class High>(High) {
      for_keys([&](std::int64_t index, Key key) {
        low[index] = static_cast<std::uint32_t>(key);
        static_cast<High*>(high)[index] = static_cast<High>(shift_right(key, 32));
      });
    });
  }
};

/// The highest id below `count`. As unsigned, a negative id reads as higher.
template <class Id>
__device__ std::make_unsigned_t<Id> last_id(std::int64_t count) {
  return min(count - 1, std::int64_t{std::numeric_limits<Id>::max()});
}

/// The caller's ids, joined into keys. One that is out of range is flagged and stands in as 0.
/// Unless they are `Scaled`, the columns are ids of the rows' type.
template <class Id, bool Scaled = false>
struct InputKeys {
  const Id* rows = nullptr;
  /// Null reads as zeros.
  const void* columns = nullptr;
  std::int64_t num_rows = 0;
  std::int64_t num_columns = 1;
  int column_bits = 0;
  int* out_of_range = nullptr;
  bool has_wide_columns = false;
  KeyScale scale{};

  static InputKeys of(const EdgeBatch& edges, const SortJob& job, int* out_of_range) {
    return {edges.rows.as<Id>().data(),
            edges.columns.data(),
            job.num_rows(),
            job.num_columns,
            job.column_bits(),
            out_of_range,
            edges.columns.type() == ElementType::int64,
            job.scale};
  }

  __device__ void prefetch(std::int64_t begin, int count) const {
    prefetch_bytes(rows + begin, static_cast<int>(sizeof(Id)) * count);
    if (!Scaled && columns != nullptr)
      prefetch_bytes(static_cast<const Id*>(columns) + begin, static_cast<int>(sizeof(Id)) * count);
  }

  [[nodiscard]] InputKeys from_bit(int shift) const {
    InputKeys source = *this;
    if (shift >= column_bits) source.columns = nullptr;
    return source;
  }

  template <class Share, class Key>
  __device__ __forceinline__ void load(const Share& share, std::int64_t begin,
                                       Key (&keys)[Share::kItems]) const {
    using Unsigned = std::make_unsigned_t<Id>;
    using Column = std::conditional_t<Scaled, std::uint64_t, Unsigned>;
    Unsigned row[Share::kItems];
    Column column[Share::kItems] = {};
    share.load(rows + begin, row);
    if (columns != nullptr) load_columns(share, begin, column);
    const Unsigned last_row = last_id<Id>(num_rows);
    const Column last_column = last_id<std::make_signed_t<Column>>(num_columns);
    bool valid = true;
#pragma unroll
    for (int round = 0; round < Share::kItems; ++round) {
      valid &= row[round] <= last_row && column[round] <= last_column;
      keys[round] = (Key(row[round] <= last_row ? row[round] : 0) << column_bits) |
                    Key(column[round] <= last_column ? column[round] : 0);
    }
    if (!valid) *out_of_range = 1;
  }

  template <class Share, class Column>
  __device__ __forceinline__ void load_columns(const Share& share, std::int64_t begin,
                                               Column (&column)[Share::kItems]) const {
    if constexpr (Scaled) {
      has_wide_columns ? share.load(static_cast<const std::int64_t*>(columns) + begin, column)
                       : share.load(static_cast<const std::int32_t*>(columns) + begin, column);
#pragma unroll
      for (int round = 0; round < Share::kItems; ++round)
        column[round] =
            share.holds(round) ? scale.steps_to(static_cast<std::int64_t>(column[round])) : 0;
    } else {
      share.load(static_cast<const Id*>(columns) + begin, column);
    }
  }
};

/// Whether the columns are ids of the rows' type, which need no scale.
inline bool has_plain_columns(const EdgeBatch& edges, const SortJob& job) {
  return edges.columns.type() == edges.rows.type() && job.scale == KeyScale{};
}

struct RowOutputs {
  IntegerWriter offsets;
  IntegerWriter indices;
  int column_bits;
  int first_sorted_bit;
  KeyScale scale;

  explicit RowOutputs(const SortJob& job)
      : offsets(job.offsets),
        indices(job.indices),
        column_bits(job.column_bits()),
        first_sorted_bit(job.first_sorted_bit()),
        scale(job.scale) {}
};

/// How many of 0..count-1 satisfy `is_before`, which holds for all that come before one that does.
template <class IsBefore>
__device__ int count_before(int count, IsBefore is_before) {
  int low = 0;
  for (int step = 1 << (31 - __clz(count | 1)); step > 0; step /= 2) {
    if (low + step <= count && is_before(low + step - 1)) low += step;
  }
  return low;
}

}  // namespace csrforge::cuda
