// Moments of degrees. The sums are exact, and are moved to the integer nearest the mean before
// anything is rounded, so that they neither overflow nor cancel, however large a hub is.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "core/host_device.hpp"
#include "csrforge/stats.hpp"

namespace csrforge {

class Moments {
 public:
  static Moments over_vertices(const std::vector<DegreeCount>& histogram) {
    return {histogram, false};
  }
  /// Each vertex counts once for each of its entries.
  static Moments over_entries(const std::vector<DegreeCount>& histogram) {
    return {histogram, true};
  }

  [[nodiscard]] double mean() const { return per_sample(sum_); }
  [[nodiscard]] double variance() const { return covariance(*this, squares_); }

  /// Of two figures of the same samples, whose products add up to `products`.
  [[nodiscard]] std::optional<double> correlation(const Moments& other, int128 products) const {
    if (count_ == 0 || variance() == 0 || other.variance() == 0) return std::nullopt;
    return std::clamp(covariance(other, products) / std::sqrt(variance() * other.variance()), -1.0,
                      1.0);
  }

 private:
  Moments(const std::vector<DegreeCount>& histogram, bool by_entry) {
    for (const auto& [degree, vertices] : histogram) {
      const int128 samples = int128{vertices} * (by_entry ? degree : 1);
      count_ += samples;
      sum_ += samples * degree;
      squares_ += samples * degree * degree;
    }
  }

  [[nodiscard]] double per_sample(int128 total) const {
    return static_cast<double>(total) / static_cast<double>(count_);
  }
  [[nodiscard]] int128 center() const { return (sum_ + (count_ / 2)) / count_; }
  [[nodiscard]] int128 excess() const { return sum_ - (center() * count_); }

  [[nodiscard]] double covariance(const Moments& other, int128 products) const {
    const int128 centered = products - (center() * other.sum_) - (other.center() * excess());
    return per_sample(centered) - (per_sample(excess()) * per_sample(other.excess()));
  }

  int128 count_ = 0;
  int128 sum_ = 0;
  int128 squares_ = 0;
};

}  // namespace csrforge
