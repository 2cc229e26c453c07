// Counting distinct things in a few kilobytes, with HyperLogLog (Flajolet and others, 2007). The
// estimate is within a few per cent. It depends only on the set of hashes, and grows with that set.
#pragma once

#include <cmath>
#include <cstdint>

#include "core/atomics.hpp"
#include "csrforge/array.hpp"
#include "primitives/ids.hpp"

namespace csrforge {

/// Each register keeps the longest run of leading zeros among the hashes that it sees.
struct Registers {
  static constexpr int kCount = 1024;
  std::uint64_t* runs;

  CSRFORGE_HOST_DEVICE void add(std::uint64_t hash) const {
    raise_to(runs + (hash % kCount), leading_zeros(hash | 1) + 1);
  }
};

class Sketch {
 public:
  explicit Sketch(const Executor& executor)
      : executor_(executor), runs_(zeros(executor, Registers::kCount, ElementType::uint64)) {}

  /// Functors on the executor's device add to these.
  [[nodiscard]] Registers registers() const { return {runs_.as<std::uint64_t>().data()}; }

  /// The estimate is never below about 700. Waits for the stream.
  [[nodiscard]] double estimate() const {
    double sum = 0;
    for (const Array host = copy_to_host(executor_, runs_);
         const std::uint64_t run : host.as<std::uint64_t>()) {
      sum += std::ldexp(1.0, -static_cast<int>(run));
    }
    return 0.72 * Registers::kCount * Registers::kCount / sum;
  }

 private:
  Executor executor_;
  Array runs_;
};

}  // namespace csrforge
