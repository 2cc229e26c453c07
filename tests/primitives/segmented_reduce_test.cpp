#include <cmath>
#include <complex>
#include <cstring>
#include <limits>
#include <numeric>

#include "support/support.hpp"

namespace csrforge::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsNan;
using ComplexD = std::complex<double>;

constexpr std::array kReductions{Reduction::sum, Reduction::min, Reduction::max, Reduction::mean};
constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

Values offsets_of(const Values& lengths) {
  Values offsets{0};
  for (const std::int64_t length : lengths) offsets.push_back(offsets.back() + length);
  return offsets;
}

/// Segment lengths of every kind that crosses a thread's, a warp's or a tile's edge.
std::vector<Values> shapes() {
  std::mt19937_64 random(1);
  std::vector<Values> all{{}, {0}, {1}, Values(40'000, 0), Values(20'000, 1)};
  for (const std::int64_t tile : {1792, 2816, 32768})
    all.push_back({tile - 1, tile - 2, tile, 0, tile + 1, 0});
  for (const std::int64_t longest : {4, 30, 800})
    all.push_back(random_values(random, 100'000 / longest, longest));
  Values hubs = random_values(random, 9000, 2);
  hubs[0] = 200'000;
  hubs[4000] = 190'000;
  hubs.back() = 9000;
  all.push_back(hubs);
  return all;
}

/// Small whole numbers, whose sums are exact in any order.
template <class T>
std::vector<T> random_items(std::int64_t size) {
  std::mt19937_64 random(size);
  std::vector<T> items(size);
  for (T& item : items) {
    item = static_cast<T>(static_cast<int>(random() % 128) - 64);
    if constexpr (!std::is_arithmetic_v<T>) item.imag(static_cast<int>(random() % 9) - 4);
  }
  return items;
}

/// Of a segment that is not empty.
template <class T>
ComplexD naive_reduce(std::span<const T> items, Reduction reduction) {
  const auto key = [](ComplexD item) { return std::pair(item.real(), item.imag()); };
  if (reduction == Reduction::min) return ComplexD(std::ranges::min(items, {}, key));
  if (reduction == Reduction::max) return ComplexD(std::ranges::max(items, {}, key));
  ComplexD sum = 0;
  for (const T item : items) sum += ComplexD(item);
  return reduction == Reduction::sum ? sum : sum / static_cast<double>(items.size());
}

class Segments : public DeviceTest {
 protected:
  [[nodiscard]] std::vector<ComplexD> numbers_of(const Array& array) const {
    const auto widened = [](const auto& items) {
      return std::vector<ComplexD>(items.begin(), items.end());
    };
    switch (array.type()) {
      case ElementType::float32:
        return widened(elements_of<float>(array));
      case ElementType::float64:
        return widened(elements_of<double>(array));
      case ElementType::complex64:
        return widened(elements_of<std::complex<float>>(array));
      case ElementType::complex128:
        return elements_of<ComplexD>(array);
      default:
        return widened(values_of(array));
    }
  }

  template <class T, class Layout>
  void expect_reductions(const Values& offsets, const Layout& layout) const {
    const std::vector<T> items = random_items<T>(offsets.back());
    for (const Reduction reduction : kReductions) {
      const std::vector<ComplexD> results =
          numbers_of(segmented_reduce(executor(), items, layout, reduction));
      ASSERT_EQ(results.size(), offsets.size() - 1);
      for (std::size_t at = 0; at < results.size(); ++at) {
        const std::span<const T> segment(items.data() + offsets[at],
                                         items.data() + offsets[at + 1]);
        if (segment.empty() && reduction != Reduction::sum) continue;
        if (std::abs(results[at] - naive_reduce(segment, reduction)) < 1e-5) continue;
        FAIL() << name_of(element_type_of<T>()) << ", reduction " << static_cast<int>(reduction)
               << ": segment " << at << " of " << results.size() << " is " << results[at];
      }
    }
  }

  template <class Layout>
  void expect_every_type(const Values& offsets, const Layout& layout) const {
    expect_reductions<std::int32_t>(offsets, layout);
    expect_reductions<std::int64_t>(offsets, layout);
    expect_reductions<float>(offsets, layout);
    expect_reductions<double>(offsets, layout);
    expect_reductions<std::complex<float>>(offsets, layout);
    expect_reductions<ComplexD>(offsets, layout);
  }
};
CSRFORGE_ON_BOTH_DEVICES(Segments);

TEST_P(Segments, OfEveryShapeAndType) {
  bool wide = false;
  for (const Values& lengths : shapes()) {
    const Values offsets = offsets_of(lengths);
    wide = !wide;
    expect_every_type(offsets, array_of(offsets, wide ? ElementType::int64 : ElementType::int32));
  }
}

TEST_P(Segments, OfEqualLength) {
  for (const std::int64_t length : {0, 1, 3, 17, 100, 256, 1024, 1025, 40'000}) {
    for (const std::int64_t count : Values{0, 1, 3 + (20'000 / (length + 1))})
      expect_every_type(offsets_of(Values(count, length)), EqualSegments{count, length});
  }
  expect_reductions<double>({0, 1'100'000, 2'200'000}, EqualSegments{2, 1'100'000});
  EXPECT_THROW(segmented_reduce(executor(), Values(5), EqualSegments{2, 2}, Reduction::sum),
               UsageError);
}

TEST_P(Segments, ThatAreEmptyHaveStatedValues) {
  const auto of_nothing = [&](auto item, Reduction reduction) {
    const std::vector<decltype(item)> none;
    return numbers_of(segmented_reduce(executor(), none, Values{0, 0}, reduction)).at(0);
  };
  EXPECT_EQ(of_nothing(0, Reduction::min), ComplexD(INT32_MAX));
  EXPECT_EQ(of_nothing(0, Reduction::max), ComplexD(INT32_MIN));
  EXPECT_EQ(of_nothing(0.0F, Reduction::min), kInfinity);
  EXPECT_EQ(of_nothing(ComplexD{}, Reduction::max), ComplexD(-kInfinity, -kInfinity));
  EXPECT_THAT(of_nothing(0, Reduction::mean).real(), IsNan());
}

TEST_P(Segments, SpreadNan) {
  const std::vector<double> reals{kNan, 1, 2, 1, kNan, 2, 1, 2, kNan};
  std::vector<ComplexD> numbers(reals.size());
  for (std::size_t at = 0; at < reals.size(); ++at) numbers[at] = ComplexD(at % 2, reals[at]);
  for (const Reduction reduction : kReductions) {
    EXPECT_THAT(
        elements_of<double>(segmented_reduce(executor(), reals, Values{0, 3, 6, 9}, reduction)),
        ElementsAre(IsNan(), IsNan(), IsNan()));
    for (const ComplexD result :
         numbers_of(segmented_reduce(executor(), numbers, EqualSegments{3, 3}, reduction)))
      EXPECT_THAT(result.imag(), IsNan());
  }
}

TEST_P(Segments, AddIntegersExactlyOrRefuse) {
  const std::vector<std::int32_t> narrow(3, INT32_MAX);
  EXPECT_THAT(values_of(segmented_reduce(executor(), narrow, Values{0, 3}, Reduction::sum)),
              ElementsAre(3L * INT32_MAX));
  const Values wide{INT64_MAX, INT64_MAX, -INT64_MAX, 0};
  EXPECT_THAT(values_of(segmented_reduce(executor(), wide, Values{0, 4}, Reduction::sum)),
              ElementsAre(INT64_MAX));
  EXPECT_THROW(segmented_reduce(executor(), wide, Values{0, 2, 4}, Reduction::sum), DataError);
  EXPECT_THROW(segmented_reduce(executor(), wide, Values{0, 0, 2, 4}, Reduction::sum), DataError);
  EXPECT_THROW(segmented_reduce(executor(), wide, EqualSegments{2, 2}, Reduction::sum), DataError);
  EXPECT_THAT(
      elements_of<double>(segmented_reduce(executor(), wide, EqualSegments{2, 2}, Reduction::mean)),
      ElementsAre(0x1p63, -0x1p62));
}

TEST_P(Segments, AddFloatsWidelyAndRepeatBitForBit) {
  std::vector<float> ones(100'001, 1);
  ones.front() = 0x1p30F;
  ones.back() = -0x1p30F;
  EXPECT_THAT(
      elements_of<float>(segmented_reduce(executor(), ones, Values{0, 100'001}, Reduction::sum)),
      ElementsAre(99'999));

  const Values offsets = offsets_of(shapes().back());
  std::mt19937_64 random(2);
  std::vector<double> values(offsets.back());
  for (double& value : values) value = std::normal_distribution<>()(random);
  const auto sums = [&](int threads) {
    return elements_of<double>(
        segmented_reduce(with_threads(threads), values, offsets, Reduction::sum));
  };
  EXPECT_EQ(sums(1), sums(4));
}

TEST_P(Segments, TakeComplexValuesAlignedOnlyForTheirParts) {
  const Array parts = copy_to_device(executor(), std::vector<double>{9, 1, 2, 3, 4, 9, 9});
  double* const data = parts.as<double>().data();
  segmented_reduce(executor(), {data + 1, 2, ElementType::complex128, parts.device()}, Values{0, 2},
                   Reduction::sum, {data + 5, 1, ElementType::complex128, parts.device()});
  EXPECT_THAT(elements_of<double>(parts), ElementsAre(9, 1, 2, 3, 4, 4, 6));
}

TEST_P(Segments, RefuseAnyOffsetThatIsOutOfPlace) {
  std::mt19937_64 random(3);
  const Values sound = offsets_of(random_values(random, 20'000, 8));
  const Array values = copy_to_device(executor(), Values(sound.back()));
  for (int trial = 0; trial < 120; ++trial) {
    Values offsets = sound;
    const std::size_t at = trial < 10 ? 0 : trial < 20 ? sound.size() - 1 : random() % sound.size();
    const std::array<std::int64_t, 5> wrong{sound[at] - 8, sound[at] + 8, INT64_MIN, INT64_MAX,
                                            sound[at] + 40'000};
    offsets[at] = wrong.at(trial % wrong.size());
    EXPECT_THAT(message_of<DataError>(
                    [&] { segmented_reduce(executor(), values, offsets, Reduction::max); }),
                HasSubstr("offsets do not rise"))
        << at;
  }
  EXPECT_THROW(segmented_reduce(executor(), values, Values{0}, Reduction::sum), DataError);
  EXPECT_THROW(segmented_reduce(executor(), values, Values{}, Reduction::sum), UsageError);
  EXPECT_THROW(segmented_reduce(executor(), values, sound, Reduction::mean, values), UsageError);
}

}  // namespace
}  // namespace csrforge::test
