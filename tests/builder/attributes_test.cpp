// Rows in the order of an attribute, against a stable sort; and times, against std::chrono.
#include <chrono>
#include <limits>

#include "core/times.hpp"
#include "support/reference.hpp"

namespace csrforge::test {
namespace {

class Attributes : public GraphTest {
 protected:
  template <class Key>
  void expect_ordered(const std::vector<Key>& keys, std::int64_t rows, std::mt19937_64& random) {
    expect_ordered(keys, {random_values(random, std::ssize(keys), rows),
                          random_values(random, std::ssize(keys), 1000)});
  }

  template <class Key>
  void expect_ordered(const std::vector<Key>& keys, const Edges& edges) {
    const Graph graph = build_graph(with_tuning(executor(), tuning),
                                    {edges.sources,
                                     edges.destinations,
                                     std::nullopt,
                                     {{"key", copy_to_device(executor(), keys)}}},
                                    {.rows = Rows::source, .edge_ids = true, .order_by = "key"})
                            .graph;
    const auto expect_by = [&](const Graph& ordered, const Values& row_ids, const Values& others) {
      Values order(keys.size());
      std::iota(order.begin(), order.end(), 0);
      std::ranges::sort(order, {}, [&](auto e) { return std::tuple(row_ids[e], keys[e], e); });
      Values indices;
      std::vector<Key> sorted_keys;
      for (const std::int64_t edge : order) {
        indices.push_back(others[edge]);
        sorted_keys.push_back(keys[edge]);
      }
      EXPECT_TRUE(same_values(values_of(ordered.edge_ids.value_or(Array{})), order));
      EXPECT_TRUE(same_values(values_of(ordered.indices), indices));
      EXPECT_TRUE(elements_of<Key>(ordered.attribute("key").values) == sorted_keys);
      EXPECT_EQ(ordered.order_by, "key");
    };
    expect_by(graph, edges.sources, edges.destinations);
    expect_by(transpose(executor(), graph), edges.destinations, edges.sources);
  }
};
CSRFORGE_ON_BOTH_DEVICES(Attributes);

TEST_P(Attributes, OrderRowsByIntegersOfAnySpread) {
  std::mt19937_64 random(17);
  for (const int bits : {0, 7, 31, 33, 50, 62, 64}) {
    for (const std::int64_t rows : {1, 300, 2'000'000}) {
      Values keys(40'000);
      for (std::int64_t& key : keys)
        key = bits == 0 ? -5 : static_cast<std::int64_t>(random()) >> (64 - bits);
      expect_ordered(keys, rows, random);
    }
  }
  Values seconds = random_values(random, 40'000, 1000);
  for (std::int64_t& time : seconds) time = (time - 500) * kMicrosecondsPerSecond;
  expect_ordered(seconds, 50, random);
  expect_ordered(Values{}, 1, random);
}

// Edges that come grouped or in order take other ways through the sort, and so do few edges.
TEST_P(Attributes, OrderRowsByIntegersHoweverTheEdgesCome) {
  constexpr std::int64_t kSize = 300'000;
  std::mt19937_64 random(20);
  const auto expect_for = [&]<class Key>(Key step, std::int64_t steps) {
    std::vector<Key> keys(kSize);
    for (Key& key : keys)
      key = static_cast<Key>((static_cast<std::int64_t>(random() % steps) - (steps / 2)) * step);
    Edges edges{random_values(random, kSize, kSize / 4), random_values(random, kSize, 1000)};
    tuning.gpu_partitions_from = kSize + 1;
    expect_ordered(std::vector(keys.begin(), keys.begin() + 5000), 70, random);
    tuning.gpu_partitions_from = 0;
    std::ranges::sort(edges.sources);
    expect_ordered(keys, edges);
    for (const std::int64_t ordered : {kSize - 1000, kSize}) {
      std::sort(keys.begin(), keys.begin() + ordered);
      expect_ordered(keys, edges);
    }
  };
  expect_for(std::int32_t{1}, std::int64_t{1} << 32);
  expect_for(std::int32_t{8}, 100);
  expect_for(std::int64_t{kMicrosecondsPerSecond}, std::int64_t{1} << 33);
  expect_for(std::int64_t{1} << 60, 16);
}

TEST_P(Attributes, OrderRowsByFloats) {
  std::mt19937_64 random(18);
  std::vector<double> keys(40'000);
  for (double& key : keys)
    key = std::ldexp(static_cast<int>(random() % 9) - 4, static_cast<int>(random() % 200) - 100);
  keys[5] = -0.0;
  keys[6] = -(keys[7] = std::numeric_limits<double>::infinity());
  expect_ordered(keys, 100, random);
  expect_ordered(std::vector<float>(keys.begin(), keys.end()), 100, random);
}

TEST_P(Attributes, BatchesMayNumberTheirCategoriesDifferently) {
  const auto kinds = [&](std::string_view letters, const std::vector<int>& codes) {
    const Labels names{
        copy_to_host(executor(), {letters.data(), std::ssize(letters), ElementType::uint8}),
        copy_to_host(executor(), Values{0, 1, 2})};
    return std::vector<Attribute>{{"kind", copy_to_host(executor(), codes), false, names}};
  };
  GraphBuilder builder(executor());
  builder.add(Values{0, 1}, Values{0, 1}, std::nullopt, kinds("zb", {0, 1}));
  EXPECT_THROW(builder.add(Values{2}, Values{2}, std::nullopt, kinds("ab", {2})), DataError);
  EXPECT_THROW(builder.add(Values{2}, Values{2}), UsageError);
  builder.add(Values{2}, Values{2}, std::nullopt, kinds("az", {1}));
  const Attribute kind = builder.finish().attribute("kind");
  EXPECT_EQ(values_of(kind.values), (Values{1, 0, 1}));
  EXPECT_THAT(elements_of<std::uint8_t>(kind.categories.value_or(Labels{}).values),
              testing::ElementsAre('b', 'z'));
}

std::optional<std::int64_t> time_of(std::string_view text) {
  std::int64_t time = 0;
  return TimeReader(text.begin(), text.end()).read(time) ? std::optional(time) : std::nullopt;
}

TEST(Times, EveryDayIsReadAsTheCalendarHasIt) {
  namespace chrono = std::chrono;
  for (const int year : {0, 1, 1600, 1900, 1969, 1970, 2000, 2023, 2024, 9999}) {
    for (unsigned month = 0; month <= 13; ++month) {
      for (unsigned day = 0; day <= 32; ++day) {
        std::array<char, 32> text{};
        std::snprintf(text.data(), text.size(), "%04d-%02u-%02u", year, month, day);
        const chrono::year_month_day date{chrono::year(year), chrono::month(month),
                                          chrono::day(day)};
        const chrono::microseconds time = chrono::sys_days(date).time_since_epoch();
        ASSERT_EQ(time_of(text.data()), date.ok() ? std::optional(time.count()) : std::nullopt)
            << text.data();
      }
    }
  }
}

TEST(Times, ZonesAndFractionsCountAndOtherSpellingsAreRefused) {
  EXPECT_EQ(time_of("1970-01-01T01:00+01:00"), 0);
  EXPECT_EQ(time_of("1969-12-31 23:59:59.9999999Z"), -1);
  EXPECT_EQ(time_of("1970-01-01T00:00:00,5-0030"), 1'800'500'000);
  for (const char* text :
       {"", "1970-1-1", "1970-01-01T", "1970-01-01T24:00", "1970-01-01 00:00:00.", "1970/01/01",
        "1970-01-01T00:00+1", "1970-01-01T00:00 PM"})
    EXPECT_EQ(time_of(text), std::nullopt) << text;
}

TEST(Times, WhatIsWrittenReadsBack) {
  std::mt19937_64 random(19);
  for (const std::int64_t offset : random_values(random, 2000, std::int64_t{1} << 56)) {
    const std::int64_t time = offset - (std::int64_t{1} << 55);
    std::string text;
    TimeZone("UTC").append(time, text);
    ASSERT_EQ(time_of(text), time) << text;
  }
}

}  // namespace
}  // namespace csrforge::test
