#include "primitives/unique.hpp"

#include <map>

#include "support/support.hpp"

namespace csrforge::test {
namespace {

class UniqueValues : public DeviceTest {
 protected:
  void expect_unique(const Values& values, ElementType type) const {
    std::map<std::int64_t, std::int64_t> counted;
    for (const std::int64_t value : values) ++counted[value];
    Values distinct;
    Values counts;
    for (const auto& [value, count] : counted) {
      distinct.push_back(value);
      counts.push_back(count);
    }
    Values inverse;
    for (const std::int64_t value : values)
      inverse.push_back(std::ranges::lower_bound(distinct, value) - distinct.begin());
    const Unique result =
        unique(executor(), array_of(values, type), {.inverse = true, .counts = true});
    EXPECT_EQ(result.values.type(), type);
    EXPECT_TRUE(same_values(values_of(result.values), distinct));
    EXPECT_TRUE(same_values(values_of(result.inverse.value_or(Array{})), inverse));
    EXPECT_TRUE(same_values(values_of(result.counts.value_or(Array{})), counts));
    const Unique plain = unique(executor(), values);
    EXPECT_TRUE(same_values(values_of(plain.values), distinct));
    EXPECT_FALSE(plain.inverse || plain.counts);
  }
};
CSRFORGE_ON_BOTH_DEVICES(UniqueValues);

TEST_P(UniqueValues, FewOrManyDistinct) {
  std::mt19937_64 random(1);
  for (const std::int64_t size : {0, 1, 1000, 65'537, 300'000}) {
    for (const std::int64_t spread : {1, 300, 50'000, INT32_MAX}) {
      Values values = random_values(random, size, spread);
      expect_unique(values, spread == 300 ? ElementType::int64 : ElementType::int32);
      for (std::int64_t& value : values) value -= spread / 2;
      expect_unique(values, ElementType::int32);
      for (std::int64_t& value : values) value *= std::int64_t{1} << 32;
      expect_unique(values, ElementType::int64);
    }
  }
}

TEST_P(UniqueValues, OneLateValueIsNotSmall) {
  std::mt19937_64 random(2);
  for (const std::int64_t late : {std::int64_t{-1}, std::int64_t{1} << 40}) {
    Values values = random_values(random, 100'000, 1000);
    values.push_back(late);
    expect_unique(values, ElementType::int64);
  }
}

TEST_P(UniqueValues, AMapKnowsOnlyItsOwnValues) {
  for (const std::int64_t step : {1, 21, 1'000'000}) {
    const ValueMap map(executor(), array_of({3 * step, 0, 6 * step}, ElementType::int64),
                       array_of({7, 8, 9}, ElementType::int32));
    const Array asked =
        array_of({0, 6 * step, -1, 3 * step, step, 64, INT64_MAX}, ElementType::int64);
    EXPECT_THAT(values_of(map.numbers_of(executor(), asked)),
                testing::ElementsAre(8, 9, -1, 7, -1, -1, -1));
  }
}

// Needs 26 GB, so it runs only with --gtest_also_run_disabled_tests.
TEST_P(UniqueValues, DISABLED_PastTwoToThe31Items) {
  const Executor on = with_threads(0);
  const Workload workload{WorkloadKind::uniform, 1 << 20, (std::int64_t{1} << 31) + 1000};
  const Array ids = generate_edges(on, workload).sources;
  const Unique result = unique(on, ids, {.inverse = true, .counts = true});
  // Every id occurs, so each is its own place.
  ASSERT_EQ(result.values.size(), workload.vertices);
  EXPECT_TRUE(same_values(values_of(result.counts.value_or(Array{})),
                          values_of(bincount(on, ids, workload.vertices))));
  EXPECT_EQ(reduce(on, result.counts.value_or(Array{}), Reduction::sum), Scalar(workload.edges));
  const auto end_of = [&](const Array& all) {
    return values_of({all.as<std::int32_t>().last(5000).data(), 5000, all.device()});
  };
  EXPECT_TRUE(same_values(end_of(result.inverse.value_or(Array{})), end_of(ids)));
}

TEST_P(UniqueValues, TheEndsOfBothRanges) {
  expect_unique({INT64_MAX, -1, 0, INT64_MIN, -1, INT64_MAX}, ElementType::int64);
  const std::vector<std::uint64_t> values{UINT64_MAX, 4, 1ULL << 63, 4};
  const Array sorted = copy_to_host(executor(), unique(executor(), values).values);
  const std::span<const std::uint64_t> found = sorted.as<std::uint64_t>();
  EXPECT_THAT(std::vector(found.begin(), found.end()),
              testing::ElementsAre(4, 1ULL << 63, UINT64_MAX));
  EXPECT_THROW(unique(executor(), std::vector{1.0}), UsageError);
}

}  // namespace
}  // namespace csrforge::test
