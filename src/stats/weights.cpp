// The figures of the weights. Floats add in fixed point, so that no order changes their sum.
#include <algorithm>
#include <cmath>

#include "primitives/reduce.hpp"
#include "primitives/reducers.hpp"
#include "stats/figures.hpp"
#include "stats/steps.hpp"

namespace csrforge {
namespace {

template <std::integral T>
WeightStatistics describe(const Executor& executor, const T* weights, std::int64_t count,
                          Extremes<T> range) {
  const int128 sum = reduce_items(executor, count, SumOf<T>{weights});
  const auto narrow = static_cast<std::int64_t>(sum);
  return {std::int64_t{range.min}, std::int64_t{range.max},
          narrow == sum ? Scalar(narrow) : Scalar(static_cast<double>(sum)),
          static_cast<double>(sum) / static_cast<double>(count)};
}

template <std::floating_point T>
WeightStatistics describe(const Executor& executor, const T* weights, std::int64_t count,
                          Extremes<T> range) {
  // Adding 0 makes -0 into 0, since which of the two wins depends on the order.
  const double min = range.min + 0.0;
  const double max = range.max + 0.0;
  if (!std::isfinite(min) || !std::isfinite(max)) return {min, max, min + max, min + max};
  constexpr int kLimbBits = FixedPointSum<T>::kLimbBits;
  int exponent = 0;
  std::frexp(std::max(-min, max), &exponent);
  const int shift = kLimbBits - exponent;
  const auto [limbs] = reduce_items(
      executor, count,
      FixedPointSum<T>{
          {}, weights, {std::ldexp(1.0, shift / 2), std::ldexp(1.0, shift - (shift / 2))}});
  // The carry goes first, so that limbs of opposite signs cancel exactly.
  const int128 carry = limbs[1] / (int128{1} << kLimbBits);
  const long double scaled =
      static_cast<long double>(limbs[0] + carry) +
      std::ldexp(static_cast<long double>(limbs[1] - (carry << kLimbBits)), -kLimbBits);
  return {min, max, static_cast<double>(std::ldexp(scaled, -shift)),
          static_cast<double>(std::ldexp(scaled / count, -shift))};
}

}  // namespace

std::optional<WeightStatistics> describe_weights(const Executor& executor, const Array& weights) {
  if (weights.size() == 0 || weights.type() == ElementType::complex128) return std::nullopt;
  return with_reals(weights, [&]<class T>(const T* values) {
    return describe(executor, values, weights.size(),
                    reduce_items(executor, weights.size(), ExtremesOf<T>{values}));
  });
}

}  // namespace csrforge
