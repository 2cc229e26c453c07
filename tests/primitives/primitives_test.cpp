#include <cmath>
#include <limits>
#include <numeric>

#include "support/support.hpp"

namespace csrforge::test {
namespace {

using testing::HasSubstr;
using Primitives = DeviceTest;
CSRFORGE_ON_BOTH_DEVICES(Primitives);

constexpr std::array kIntegerTypes{ElementType::int32, ElementType::int64};
constexpr std::int64_t kInt64Max = std::numeric_limits<std::int64_t>::max();

/// Around a warp, the tiles of the scan, reduction and partition, and a CPU grain.
Values boundary_sizes() {
  Values sizes{0, 1};
  for (const std::int64_t edge : {32, 1024, 1792, 2048, 6144, 8192, 65536, 131072})
    sizes.insert(sizes.end(), {edge - 1, edge, edge + 1});
  return sizes;
}

Values naive_bincount(const Values& ids, std::int64_t bins) {
  Values counts(bins);
  for (const std::int64_t id : ids) ++counts[id];
  return counts;
}

/// With the total last.
Values naive_scan(const Values& values) {
  Values sums{0};
  for (const std::int64_t value : values) sums.push_back(sums.back() + value);
  return sums;
}

TEST_P(Primitives, BincountAtEveryBoundary) {
  std::mt19937_64 random(1);
  for (const std::int64_t size : boundary_sizes()) {
    for (const std::int64_t bins : {1, 257, 32768, 32769}) {
      const Values ids = random_values(random, size, bins);
      const Array counts = bincount(executor(), array_of(ids, kIntegerTypes[size % 2]), bins);
      EXPECT_EQ(counts.type(), ElementType::int64);
      EXPECT_TRUE(same_values(values_of(counts), naive_bincount(ids, bins)))
          << size << " ids, " << bins << " bins";
    }
  }
}

TEST_P(Primitives, RowOffsetsOfManyIdsWithAHub) {
  std::mt19937_64 random(2);
  for (const std::int64_t rows : {1, 200, 257, 70'001, 1 << 21, (1 << 23) + 1, (1 << 24) + 1}) {
    Values ids =
        random_values(random, std::max<std::int64_t>(rows % (1 << 24), 1 << 21) + 13, rows);
    for (std::size_t at = 0; at < ids.size(); at += 3) ids[at] = rows - 1;
    const Values expected = naive_scan(naive_bincount(ids, rows));
    const Array offsets = row_offsets(executor(), array_of(ids, ElementType::int32), rows);
    EXPECT_EQ(offsets.type(), ElementType::int32);
    EXPECT_TRUE(same_values(values_of(offsets), expected)) << rows << " rows";
    const Array wide(executor(), rows + 1, ElementType::int64);
    row_offsets(executor(), ids, wide);
    EXPECT_TRUE(same_values(values_of(wide), expected)) << rows << " rows, int64";
  }
}

TEST_P(Primitives, CountsAndOffsetsOfAnyShapeOverManyRows) {
  std::mt19937_64 random(5);
  constexpr std::int64_t kRows = (1 << 25) + 40'000;
  Values hubs_first((1 << 21) + 3);
  for (std::int64_t& id : hubs_first)
    id = static_cast<std::int64_t>(random() % kRows) >> (random() % 26);
  Values sorted = random_values(random, 1 << 21, kRows);
  std::ranges::sort(sorted);
  for (const Values& ids : {hubs_first, sorted}) {
    const Values counts = naive_bincount(ids, kRows);
    EXPECT_TRUE(same_values(values_of(bincount(executor(), ids, kRows)), counts));
    const Array offsets = row_offsets(executor(), array_of(ids, ElementType::int32), kRows);
    EXPECT_TRUE(same_values(values_of(offsets), naive_scan(counts)));
  }
  sorted[77] = kRows;
  EXPECT_THROW(row_offsets(executor(), sorted, kRows), DataError);
}

TEST_P(Primitives, RowOffsetsOfSortedIdsAndOfNone) {
  const Values ids{0, 0, 0, 2, 2, 5};
  EXPECT_EQ(values_of(row_offsets(executor(), ids, 7)), (Values{0, 3, 3, 5, 5, 5, 6, 6}));
  EXPECT_EQ(values_of(row_offsets(executor(), Values{}, 2)), (Values{0, 0, 0}));
  EXPECT_EQ(values_of(row_offsets(executor(), Values{}, 0)), Values{0});
}

TEST_P(Primitives, BincountNamesTheFirstOutOfRangeId) {
  for (const std::int64_t size : {100, (1 << 21) + 5}) {
    for (const std::int64_t out_of_range : Values{-1, 100'000, std::int64_t{1} << 32}) {
      Values ids(size, 7);
      ids[size - 3] = ids[size - 1] = out_of_range;
      EXPECT_THAT(message_of<DataError>([&] { bincount(executor(), ids, 100'000); }),
                  HasSubstr("id " + std::to_string(out_of_range) + " at position " +
                            std::to_string(size - 3)));
    }
  }
  EXPECT_THROW(bincount(executor(), Values{0}, 0), DataError);
}

TEST_P(Primitives, ScanAtEveryBoundary) {
  std::mt19937_64 random(3);
  Values sizes = boundary_sizes();
  sizes.insert(sizes.end(), {1024L * 1792, (1024L * 1792) + 1});
  for (const std::int64_t size : sizes) {
    Values values = random_values(random, size, 2001);
    for (std::int64_t& value : values) value -= 1000;
    Values expected = naive_scan(values);
    for (const ElementType type : kIntegerTypes) {
      const Array with_total(executor(), size + 1, type);
      exclusive_scan(executor(), array_of(values, type), with_total);
      EXPECT_TRUE(same_values(values_of(with_total), expected)) << size;
    }
    expected.pop_back();
    EXPECT_TRUE(same_values(values_of(exclusive_scan(executor(), values)), expected)) << size;
  }
}

TEST_P(Primitives, ScanAddsIn64BitsAndRefusesOverflow) {
  const Array values = array_of({2'000'000'000, 2'000'000'000, 5}, ElementType::int32);
  EXPECT_EQ(values_of(exclusive_scan(executor(), values)),
            (Values{0, 2'000'000'000, 4'000'000'000}));
  EXPECT_THROW(exclusive_scan(executor(), values, Array(executor(), 3, ElementType::int32)),
               DataError);
  EXPECT_THROW(exclusive_scan(executor(), Values{kInt64Max, 1, -1, 0}), DataError);
  EXPECT_EQ(values_of(exclusive_scan(executor(), Values{kInt64Max, 1})), (Values{0, kInt64Max}));
}

TEST_P(Primitives, ReduceIntegers) {
  std::mt19937_64 random(4);
  for (const std::int64_t size : boundary_sizes()) {
    Values values = random_values(random, size + 1, std::int64_t{1} << 32);
    for (std::int64_t& value : values) value -= std::int64_t{1} << 31;
    for (const ElementType type : kIntegerTypes) {
      const Array array = array_of(values, type);
      EXPECT_EQ(reduce(executor(), array, Reduction::sum), Scalar(naive_scan(values).back()));
      EXPECT_EQ(reduce(executor(), array, Reduction::min), Scalar(std::ranges::min(values)));
      EXPECT_EQ(reduce(executor(), array, Reduction::max), Scalar(std::ranges::max(values)));
    }
  }
  EXPECT_EQ(reduce(executor(), Values{kInt64Max, 5, -5}, Reduction::sum), Scalar(kInt64Max));
  EXPECT_THROW(reduce(executor(), Values{kInt64Max, 1}, Reduction::sum), DataError);
  EXPECT_EQ(reduce(executor(), Values{}, Reduction::sum), Scalar(std::int64_t{0}));
  EXPECT_THROW(reduce(executor(), Values{}, Reduction::min), DataError);
}

TEST_P(Primitives, ReduceFloatsRepeatsAndSpreadsNaN) {
  std::mt19937_64 random(5);
  std::vector<float> values(300'001);
  for (float& value : values) value = std::uniform_real_distribution<float>(-1, 1000)(random);
  const Scalar sum = reduce(executor(), values, Reduction::sum);
  EXPECT_NEAR(std::get<double>(sum), std::accumulate(values.begin(), values.end(), 0.0L), 1e-4);
  EXPECT_EQ(reduce(with_threads(1), values, Reduction::sum), sum);
  EXPECT_EQ(reduce(executor(), values, Reduction::min), Scalar(double{std::ranges::min(values)}));
  EXPECT_EQ(reduce(executor(), std::vector{-HUGE_VAL}, Reduction::max), Scalar(-HUGE_VAL));
  values[70'000] = NAN;
  for (const Reduction reduction : {Reduction::sum, Reduction::min, Reduction::max}) {
    EXPECT_TRUE(std::isnan(std::get<double>(reduce(executor(), values, reduction))));
  }
}

TEST_P(Primitives, RefuseWrongArguments) {
  EXPECT_THROW(bincount(executor(), std::vector{1.0F}, 3), UsageError);
  EXPECT_THROW(bincount(executor(), Values{}, -1), UsageError);
  EXPECT_THROW(row_offsets(executor(), Values{}, -1), UsageError);
  EXPECT_THROW(exclusive_scan(executor(), Values{1}, Array(executor(), 3, ElementType::int64)),
               UsageError);
}

}  // namespace
}  // namespace csrforge::test
