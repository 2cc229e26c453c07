// Integers as a count of equal steps from the least one, which spares a sort the bits that say
// nothing.
#pragma once

#include <bit>
#include <cstdint>

#include "core/host_device.hpp"

namespace csrforge {

class KeyScale {
 public:
  /// By default a key is its own count.
  KeyScale() = default;

  KeyScale(std::int64_t least, std::uint64_t step)
      : least_(least), step_(step), shift_(std::countr_zero(step)) {
    // Each round of Newton's method doubles the number of right bits, from one to all 64.
    for (int round = 0; round < 6; ++round) inverse_ *= 2 - (inverse_ * (step >> shift_));
  }

  bool operator==(const KeyScale&) const = default;

  [[nodiscard]] CSRFORGE_HOST_DEVICE std::uint64_t step() const { return step_; }

  /// The key is a whole number of steps from the least, so a product can stand in for the division.
  [[nodiscard]] CSRFORGE_HOST_DEVICE std::uint64_t steps_to(std::int64_t key) const {
    return ((static_cast<std::uint64_t>(key) - least_) >> shift_) * inverse_;
  }
  [[nodiscard]] CSRFORGE_HOST_DEVICE std::int64_t key_at(std::uint64_t steps) const {
    return static_cast<std::int64_t>((steps * step_) + least_);
  }

 private:
  std::int64_t least_ = 0;
  std::uint64_t step_ = 1;
  /// The step is 2^shift times an odd number, which has this inverse modulo 2^64.
  int shift_ = 0;
  std::uint64_t inverse_ = 1;
};

}  // namespace csrforge
