// Cores by peeling. Only the entries of vertices that have just gone are visited, so the work is
// linear whatever the shape. They wait in a queue as short stretches, so a hub is shared out too.
#pragma once

#include "core/atomics.hpp"
#include "prepare/adjacency.hpp"

namespace csrforge {

/// Does as `core_numbers`.
Array find_core_numbers(const Executor& executor, const Adjacency& adjacency);

/// The number of neighbours that a vertex needs to stay.
struct LeastDegrees {
  Shape of_sides;
  std::int64_t first_destination = 0;

  CSRFORGE_HOST_DEVICE std::int64_t operator[](std::int64_t vertex) const {
    return vertex < first_destination ? of_sides.sources : of_sides.destinations;
  }
};

/// Returns the vertices that are left once none has too few neighbours, ascending.
Array find_core(const Executor& executor, const Adjacency& adjacency, LeastDegrees least);

/// What the steps of one level share.
struct Peeling {
  static constexpr std::int64_t kStretch = 128;
  static constexpr int kLengthBits = 8;
  static constexpr std::int64_t kStaying = -1;

  IntegerReader offsets;
  SharedIntegers degrees;
  LeastDegrees least;
  /// A vertex that goes gets the level as its core number.
  IntegerWriter cores;
  std::int64_t level;
  /// Each stretch is its first entry above its length.
  std::int64_t* queue;

  [[nodiscard]] CSRFORGE_HOST_DEVICE bool is_short(std::int64_t vertex) const {
    return degrees[vertex] < least[vertex];
  }
  [[nodiscard]] CSRFORGE_HOST_DEVICE std::int64_t stretches_of(std::int64_t vertex) const {
    return ceil_div(offsets[vertex + 1] - offsets[vertex], kStretch);
  }
  CSRFORGE_HOST_DEVICE void remove(std::int64_t vertex, std::int64_t place) const {
    cores.set(vertex, level);
    for (std::int64_t at = offsets[vertex], end = offsets[vertex + 1]; at < end; at += kStretch)
      queue[place++] = (at << kLengthBits) | (end - at < kStretch ? end - at : kStretch);
  }
};

struct CountFirstStretches {
  Peeling peeling;
  IntegerReader vertices;
  IntegerWriter counts;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t at) const {
    counts.set(at, peeling.is_short(vertices[at]) ? peeling.stretches_of(vertices[at]) : 0);
  }
};

struct QueueFirstStretches {
  Peeling peeling;
  IntegerReader vertices;
  IntegerReader places;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t at) const {
    if (peeling.is_short(vertices[at])) peeling.remove(vertices[at], places[at]);
  }
};

/// Takes one neighbour from the other end of each entry, and queues those ends that fall short.
struct PeelStretches {
  static constexpr std::int64_t kGrain = 128;
  Peeling peeling;
  IntegerReader indices;
  std::int64_t head;
  SharedIntegers tail;
  /// 2^lane_bits threads share each stretch.
  int lane_bits;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t index) const {
    const std::int64_t stretch = peeling.queue[head + (index >> lane_bits)];
    const std::int64_t begin = stretch >> Peeling::kLengthBits;
    const std::int64_t end = begin + (stretch & low_mask<std::int64_t>(Peeling::kLengthBits));
    const std::int64_t lanes = std::int64_t{1} << lane_bits;
#ifndef __CUDA_ARCH__
    for (std::int64_t at = begin; at < end; ++at) peeling.degrees.prefetch(indices[at]);
#endif
    for (std::int64_t at = begin + (index & (lanes - 1)); at < end; at += lanes) {
      const std::int64_t other = indices[at];
      if (!peeling.is_short(other) && peeling.degrees.add(other, -1) == peeling.least[other])
        peeling.remove(other, tail.add(0, peeling.stretches_of(other)));
    }
  }
};

}  // namespace csrforge
