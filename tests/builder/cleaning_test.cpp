// Weights, renumbering, mirroring, loops and repeats, against a map of lists.
#include <cmath>
#include <complex>
#include <map>
#include <set>

#include "support/reference.hpp"

namespace csrforge::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

template <class T>
struct Entry {
  T weight;
  std::int64_t id;
};

/// By row and column.
template <class T>
using Entries = std::map<std::pair<std::int64_t, std::int64_t>, std::vector<Entry<T>>>;

template <class T>
Entries<T> gather(const Edges& edges, const std::vector<T>& weights, const BuildOptions& options) {
  Entries<T> entries;
  for (std::int64_t edge = 0; edge < edges.size(); ++edge) {
    std::pair ends(edges.sources[edge], edges.destinations[edge]);
    if (options.rows != Rows::source) std::swap(ends.first, ends.second);
    const bool is_loop = ends.first == ends.second;
    if (!is_loop || !options.drop_self_loops) entries[ends].push_back({weights[edge], edge});
    if (!is_loop && options.symmetrize == true)
      entries[{ends.second, ends.first}].push_back({weights[edge], edge});
  }
  return entries;
}

std::complex<double> widen(std::complex<double> value) { return value; }
bool comes_before(std::complex<double> a, std::complex<double> b) {
  return std::pair(a.real(), a.imag()) < std::pair(b.real(), b.imag());
}

/// Every type's test values are exact as complex doubles.
template <class T>
std::vector<Entry<std::complex<double>>> merge(const std::vector<Entry<T>>& repeats,
                                               Duplicates policy) {
  std::vector<Entry<std::complex<double>>> all;
  std::complex<double> sum;
  for (const Entry<T>& entry : repeats)
    sum += all.emplace_back(widen(entry.weight), entry.id).weight;
  if (policy == Duplicates::keep) return all;
  auto merged = policy == Duplicates::last ? all.back() : all.front();
  if (policy == Duplicates::sum) merged.weight = sum;
  if (policy == Duplicates::mean) merged.weight = sum / static_cast<double>(all.size());
  for (const auto& entry : all) {
    if (policy == Duplicates::min && comes_before(entry.weight, merged.weight)) merged = entry;
    if (policy == Duplicates::max && comes_before(merged.weight, entry.weight)) merged = entry;
  }
  if constexpr (std::is_same_v<T, float>) merged.weight = static_cast<float>(merged.weight.real());
  return {merged};
}

class Cleaning : public GraphTest {
 protected:
  template <class T>
  void expect_cleaned(const Edges& edges, const std::vector<T>& weights,
                      const BuildOptions& options) const {
    const Graph graph = build_csr(executor(), edges.sources, edges.destinations, weights, options);
    ReferenceGraph expected{Values(graph.num_rows() + 1), {}, {}};
    std::vector<std::complex<double>> expected_weights;
    for (const auto& [place, repeats] : gather(edges, weights, options)) {
      for (const auto& [weight, id] :
           merge(repeats, options.duplicates.value_or(Duplicates::keep))) {
        ++expected.offsets[place.first + 1];
        expected.indices.push_back(place.second);
        expected.edge_ids.push_back(id);
        expected_weights.push_back(weight);
      }
    }
    std::partial_sum(expected.offsets.begin(), expected.offsets.end(), expected.offsets.begin());
    expect_graph(graph, expected);
    const bool becomes_real = std::is_integral_v<T> && options.duplicates == Duplicates::mean;
    const Array stored = graph.weights.value_or(Array{});
    EXPECT_TRUE((becomes_real ? widened<double>(stored) : widened<T>(stored)) == expected_weights);
    EXPECT_EQ(graph.symmetric, options.symmetrize == true);
    EXPECT_EQ(graph.unique, options.duplicates != Duplicates::keep);
  }

  template <class T>
  [[nodiscard]] std::vector<std::complex<double>> widened(const Array& array) const {
    const std::vector<T> values = elements_of<T>(array);
    return {values.begin(), values.end()};
  }

  template <class T, class Make>
  void expect_every_policy(Make make_weight) {
    Edges edges{random_values(random, 30'000, 400), random_values(random, 30'000, 400)};
    std::fill_n(edges.destinations.begin(), 21'000, 7);
    // These runs of repeats are long enough to hold whole blocks.
    std::fill_n(edges.sources.begin(), 13'001, 5);
    std::fill_n(edges.sources.begin() + 13'001, 4'096, 9);
    std::vector<T> weights(edges.size());
    std::ranges::generate(weights, make_weight);
    for (int policy = 0; policy <= static_cast<int>(Duplicates::mean); ++policy) {
      SCOPED_TRACE(testing::Message() << name_of(element_type_of<T>()) << ", policy " << policy);
      expect_cleaned(edges, weights,
                     {.rows = random() % 2 == 0 ? Rows::source : Rows::destination,
                      .edge_ids = random() % 3 > 0,
                      .symmetrize = random() % 2 == 0,
                      .drop_self_loops = random() % 2 == 0,
                      .duplicates = static_cast<Duplicates>(policy)});
    }
  }

  template <class T>
  [[nodiscard]] Graph merged(const std::vector<T>& weights, Duplicates policy) const {
    return build_csr(executor(), Values(weights.size(), 2), Values(weights.size(), 1), weights,
                     {.duplicates = policy});
  }

  std::mt19937_64 random{3};
};
CSRFORGE_ON_BOTH_DEVICES(Cleaning);

TEST_P(Cleaning, EveryPolicyOnEveryType) {
  const auto real = [&] { return std::uniform_real_distribution(-1e3, 1e3)(random); };
  expect_every_policy<std::int32_t>([&] { return static_cast<std::int32_t>(real()); });
  expect_every_policy<std::int64_t>([&] { return static_cast<std::int64_t>(real() * 1e9); });
  expect_every_policy<float>(real);
  expect_every_policy<double>(real);
  expect_every_policy<std::complex<double>>(
      [&] { return std::complex{std::round(real() / 300), real()}; });
}

TEST_P(Cleaning, WeightsFollowTheirEdgesThroughEveryLevel) {
  const EdgeList list = generate_edges(executor(), {WorkloadKind::star, 3'000'000, 1'500'000});
  const Edges edges{values_of(list.sources), values_of(list.destinations)};
  std::vector<std::complex<double>> weights(edges.size());
  for (std::int64_t edge = 0; edge < edges.size(); ++edge)
    weights[edge] = std::complex<double>(edge, -edge);
  const Graph graph = transpose(executor(), build_csr(executor(), edges.sources, edges.destinations,
                                                      weights, {.edge_ids = true}));
  expect_graph_of(graph, edges);
  const Values ids = values_of(graph.edge_ids.value_or(Array{}));
  EXPECT_TRUE(std::ranges::equal(elements_of<std::complex<double>>(graph.weights.value_or(Array{})),
                                 ids, {}, {}, [&](std::int64_t id) { return weights[id]; }));
}

TEST_P(Cleaning, SumsAreExactOrAnError) {
  EXPECT_THAT(
      values_of(merged(Values{INT64_MAX, 5, -6}, Duplicates::sum).weights.value_or(Array{})),
      ElementsAre(INT64_MAX - 1));
  EXPECT_THAT(elements_of<double>(
                  merged(Values{INT64_MAX, INT64_MAX}, Duplicates::mean).weights.value_or(Array{})),
              ElementsAre(0x1p63));
  EXPECT_THAT(
      elements_of<float>(
          merged(std::vector{0x1p24F, 1.0F, 1.0F}, Duplicates::sum).weights.value_or(Array{})),
      ElementsAre(0x1p24F + 2));
  EXPECT_THAT(elements_of<double>(
                  merged(std::vector{HUGE_VAL, 1.0}, Duplicates::sum).weights.value_or(Array{})),
              ElementsAre(HUGE_VAL));
  EXPECT_THAT(
      message_of<DataError>([&] { return merged(std::vector{INT32_MAX, 1}, Duplicates::sum); }),
      HasSubstr("from vertex 2 to vertex 1 overflows int32"));
  EXPECT_THROW(static_cast<void>(merged(std::vector{3e38F, 3e38F}, Duplicates::sum)), DataError);
  EXPECT_THROW(static_cast<void>(merged(std::vector{HUGE_VAL, -HUGE_VAL}, Duplicates::mean)),
               DataError);
  EXPECT_THROW(static_cast<void>(merged(std::vector{1.0F, NAN}, Duplicates::min)), DataError);
  const Graph counted = build_csr(executor(), Values{0, 1, 0, 0}, Values{1, 0, 1, 1},
                                  {.duplicates = Duplicates::sum});
  EXPECT_THAT(elements_of<std::int64_t>(counted.weights.value_or(Array{})), ElementsAre(1, 3));
}

TEST_P(Cleaning, LongRunsFailAsShortOnesDo) {
  const auto among = []<class T>(T usual, T odd) {
    std::vector<T> weights(20'000, usual);
    weights[9'000] = weights[9'001] = odd;
    return weights;
  };
  EXPECT_THROW(static_cast<void>(merged(among(0, INT32_MAX), Duplicates::sum)), DataError);
  EXPECT_THROW(static_cast<void>(merged(among(1.0F, 3e38F), Duplicates::sum)), DataError);
  EXPECT_THROW(static_cast<void>(merged(among(1.0F, NAN), Duplicates::mean)), DataError);
  EXPECT_THROW(static_cast<void>(merged(among(1.0F, NAN), Duplicates::max)), DataError);
  const auto result = [&](double usual, double odd, Duplicates policy) {
    return elements_of<double>(merged(among(usual, odd), policy).weights.value_or(Array{})).at(0);
  };
  EXPECT_EQ(result(1, HUGE_VAL, Duplicates::sum), HUGE_VAL);
  EXPECT_TRUE(std::signbit(result(-0.0, -0.0, Duplicates::sum)));
  EXPECT_TRUE(std::signbit(result(-0.0, 0.0, Duplicates::max)));
}

TEST_P(Cleaning, CompactNumbersOneSetOrTwo) {
  const Values sources{700, -5, INT64_MAX};
  const Values destinations{702, 700, 702};
  const Graph one = build_csr(executor(), sources, destinations, {.ids = Ids::compact});
  EXPECT_THAT(values_of(one.destination_labels.value_or(Labels{}).values),
              ElementsAre(-5, 700, 702, INT64_MAX));
  expect_graph_of(one, {{1, 0, 3}, {2, 1, 2}});
  const Graph two = build_csr(executor(), sources, destinations,
                              {.ids = Ids::compact, .bipartite = true, .drop_self_loops = true});
  EXPECT_THAT(values_of(two.source_labels.value_or(Labels{}).values),
              ElementsAre(-5, 700, INT64_MAX));
  EXPECT_THAT(values_of(two.destination_labels.value_or(Labels{}).values), ElementsAre(700, 702));
  expect_graph_of(two, {{1, 0, 2}, {1, 0, 1}});
}

TEST_P(Cleaning, BatchesAndNoEdges) {
  GraphBuilder builder(executor(), {.symmetrize = true});
  builder.add(Values{1}, Values{0}, std::vector{5.0F});
  builder.add(Values{0}, Values{1}, std::vector{3.0F});
  EXPECT_THROW(builder.add(Values{0}, Values{1}), UsageError);
  EXPECT_THAT(elements_of<float>(builder.finish().weights.value_or(Array{})),
              ElementsAre(5, 3, 5, 3));
  EXPECT_EQ(builder.finish().num_edges(), 0);
  expect_cleaned<float>({{1}, {1}}, {2}, {.drop_self_loops = true, .duplicates = Duplicates::sum});
}

TEST_P(Cleaning, RefusesContradictionsAndDroppedStrays) {
  for (const BuildOptions& options : {BuildOptions{.order = Order::input, .symmetrize = true},
                                      {.bipartite = true, .symmetrize = true},
                                      {.vertices = Shape{2, 2}, .ids = Ids::compact},
                                      {.ids = Ids::names}}) {
    EXPECT_THROW(build_csr(executor(), Values{0}, Values{1}, options), UsageError);
  }
  EXPECT_THROW(build_csr(executor(), Values{9}, Values{9},
                         {.vertices = Shape{2, 2}, .drop_self_loops = true}),
               DataError);
  EXPECT_THAT(message_of<DataError>([&] {
                build_csr(executor(), Values{0, 9}, Values{1, 0},
                          {.vertices = Shape{2, 2}, .symmetrize = true});
              }),
              HasSubstr("edge 1 has the source 9"));
}

}  // namespace
}  // namespace csrforge::test
