// Element-wise steps on ids. cuda/id_steps.cu instantiates them for the GPU.
#pragma once

#include <cstdint>

#include "core/argument_batch.hpp"
#include "core/atomics.hpp"
#include "core/element_types.hpp"
#include "csrforge/primitives.hpp"
#include "primitives/strided.hpp"

namespace csrforge {

struct Fill {
  IntegerWriter values;
  std::int64_t value;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t index) const { values.set(index, value); }
};

/// Sets the first value of each of a few arrays. The values travel with the functor.
struct SetFirstValues {
  struct Entry {
    ValueArray array;
    ValueBits value;
  };
  ArgumentBatch<Entry> entries;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t index) const {
    entries[index].array.set(0, entries[index].value);
  }
};

struct Sequence {
  IntegerWriter values;
  std::int64_t first;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t index) const {
    values.set(index, first + index);
  }
};

/// Copies ids from one width to another. A sum that does not fit wraps round.
struct CopyIds {
  IntegerReader from;
  IntegerWriter into;
  std::int64_t added = 0;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t index) const {
    into.set(index, static_cast<std::int64_t>(static_cast<std::uint64_t>(from[index]) + added));
  }
};

struct WidenUnsigned {
  IntegerReader from;
  IntegerWriter into;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t index) const {
    into.set(index, from.non_negative(index));
  }
};

/// The results may overwrite the places.
struct GatherIds {
  IntegerReader table;
  IntegerReader places;
  IntegerWriter into;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t index) const {
    into.set(index, table[places[index]]);
  }
  void prefetch(std::int64_t index) const { table.prefetch(places[index]); }
};

struct ScatterIds {
  IntegerReader ids;
  IntegerReader places;
  IntegerWriter table;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t index) const {
    table.set(places[index], ids[index]);
  }
};

struct GatherValues {
  ValueArray values;
  IntegerReader places;
  ValueArray gathered;
  /// An amount to add to each place.
  std::int64_t added = 0;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t index) const {
    gathered.set(index, values[places[index] + added]);
  }
  void prefetch(std::int64_t index) const { values.prefetch(places[index] + added); }
};

/// Sets the bit of each id.
struct MarkIds {
  IntegerReader ids;
  std::uint64_t* bits;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t index) const {
    const std::int64_t id = ids[index];
    set_bits(bits + (id / 64), std::uint64_t{1} << (id % 64));
  }
};

struct GatherStrided {
  static constexpr int kMostAxes = 16;
  ValueArray from;
  ValueArray into;
  int num_axes;
  /// The axes are listed from the last to the first.
  Axis axes[kMostAxes];

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t index) const {
    std::int64_t place = 0;
    std::int64_t rest = index;
    for (int axis = 0; axis + 1 < num_axes; rest /= axes[axis++].size)
      place += rest % axes[axis].size * axes[axis].stride;
    if (num_axes > 0) place += rest * axes[num_axes - 1].stride;
    into.set(index, from[place]);
  }
};

struct KeepFlagged {
  IntegerReader places;
  ValueArray values;
  ValueArray kept;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t index) const {
    if (const std::int64_t place = places[index]; places[index + 1] > place)
      kept.set(place, values[index]);
  }
};

struct MeasureSegments {
  IntegerReader offsets;
  IntegerReader places;
  IntegerWriter sizes;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t index) const {
    sizes.set(index, offsets[places[index] + 1] - offsets[places[index]]);
  }
};

struct CopyLabels {
  const std::uint8_t* bytes;
  IntegerReader offsets;
  IntegerReader places;
  std::uint8_t* new_bytes;
  IntegerReader new_offsets;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t index) const {
    const std::uint8_t* from = bytes + offsets[places[index]];
    for (std::int64_t at = new_offsets[index], end = new_offsets[index + 1]; at < end; ++at)
      new_bytes[at] = *from++;
  }
};

}  // namespace csrforge
