#include <cmath>
#include <set>

#include "stats/moments.hpp"
#include "support/reference.hpp"

namespace csrforge::test {
namespace {

using testing::ElementsAre;
using Statistics = DeviceTest;
CSRFORGE_ON_BOTH_DEVICES(Statistics);

Values naive_degrees(const Values& ends, std::int64_t vertices) {
  Values degrees(vertices);
  for (const std::int64_t end : ends) ++degrees[end];
  return degrees;
}

/// Two passes, as a textbook has it.
double naive_covariance(const Values& x, const Values& y) {
  const long double mean_x = std::accumulate(x.begin(), x.end(), 0.0L) / x.size();
  const long double mean_y = std::accumulate(y.begin(), y.end(), 0.0L) / y.size();
  long double sum = 0;
  for (std::size_t at = 0; at < x.size(); ++at) sum += (x[at] - mean_x) * (y[at] - mean_y);
  return static_cast<double>(sum / x.size());
}

void expect_distribution(const DegreeStatistics& found, const Values& degrees) {
  Values sorted = degrees;
  std::ranges::sort(sorted);
  const auto nearest_rank = [&](std::size_t percent) {
    return sorted[((sorted.size() * percent) - 1) / 100];
  };
  EXPECT_THAT((Values{found.min, found.median, found.p90, found.p99, found.max}),
              ElementsAre(sorted.front(), nearest_rank(50), nearest_rank(90), nearest_rank(99),
                          sorted.back()));
  EXPECT_EQ(found.zeros, std::ranges::count(degrees, 0));
  EXPECT_NEAR(found.stddev, std::sqrt(naive_covariance(degrees, degrees)), 1e-9);
  Values spelled_out;
  for (const auto& [degree, vertices] : found.histogram)
    spelled_out.insert(spelled_out.end(), vertices, degree);
  EXPECT_TRUE(same_values(spelled_out, sorted));
  Values ranking(degrees.size());
  std::iota(ranking.begin(), ranking.end(), 0);
  std::ranges::sort(ranking, {},
                    [&](std::int64_t vertex) { return std::pair(-degrees[vertex], vertex); });
  ASSERT_EQ(found.top.size(), std::min<std::size_t>(10, degrees.size()));
  for (std::size_t rank = 0; rank < found.top.size(); ++rank) {
    EXPECT_EQ(found.top[rank].vertex, ranking[rank]);
    EXPECT_EQ(found.top[rank].degree, degrees[ranking[rank]]);
  }
}

void expect_statistics(const GraphStatistics& found, const Edges& edges) {
  const Values in = naive_degrees(edges.destinations, found.num_destinations);
  const Values out = naive_degrees(edges.sources, found.num_sources);
  expect_distribution(found.in_degree, in);
  expect_distribution(found.out_degree, out);
  std::set<std::pair<std::int64_t, std::int64_t>> pairs;
  std::set<std::int64_t> touched;
  Edges end_degrees;
  std::int64_t loops = 0;
  for (std::int64_t edge = 0; edge < edges.size(); ++edge) {
    const std::int64_t source = edges.sources[edge];
    const std::int64_t destination = edges.destinations[edge];
    pairs.emplace(source, destination);
    touched.insert({source, destination});
    loops += source == destination ? 1 : 0;
    end_degrees.add(out[source], in[destination]);
  }
  EXPECT_EQ(found.self_loops, loops);
  EXPECT_EQ(found.duplicate_edges, edges.size() - std::ssize(pairs));
  EXPECT_EQ(found.isolated_vertices, found.num_sources - std::ssize(touched));
  std::erase_if(pairs, [](auto pair) { return pair.first == pair.second; });
  const auto mutual = std::ranges::count_if(
      pairs, [&](auto pair) { return pairs.contains({pair.second, pair.first}); });
  EXPECT_EQ(found.reciprocity, static_cast<double>(mutual) / static_cast<double>(pairs.size()));
  const auto& [x, y] = end_degrees;
  EXPECT_NEAR(found.assortativity.value_or(9),
              naive_covariance(x, y) / std::sqrt(naive_covariance(x, x) * naive_covariance(y, y)),
              1e-12);
}

TEST_P(Statistics, MatchANaiveCountInEveryLayout) {
  std::mt19937_64 random(1);
  for (const Workload workload :
       {Workload{WorkloadKind::uniform, 7, 30}, Workload{WorkloadKind::kronecker, 3000, 50'000},
        Workload{WorkloadKind::star, 70'000, 80'000}}) {
    const EdgeList list = generate_edges(executor(), workload);
    const Edges edges{values_of(list.sources), values_of(list.destinations)};
    std::vector<double> weights(edges.size());
    for (double& weight : weights) weight = std::normal_distribution<>()(random);
    std::set<std::string> summaries;
    std::set<std::vector<double>> strengths;
    for (const BuildOptions& options :
         {BuildOptions{}, BuildOptions{.rows = Rows::source, .index_width = IndexWidth::bits64},
          BuildOptions{.order = Order::input},
          BuildOptions{.rows = Rows::source, .order = Order::input}}) {
      const Graph graph =
          build_csr(executor(), edges.sources, edges.destinations, weights, options);
      const GraphStatistics found = graph_statistics(executor(), graph);
      if (summaries.insert(to_json(found)).second) expect_statistics(found, edges);
      EXPECT_TRUE(same_values(elements_of<std::int64_t>(degrees(executor(), graph, Direction::out)),
                              naive_degrees(edges.sources, graph.num_sources)));
      strengths.insert(elements_of<double>(
          vertex_statistics(executor(), graph, Direction::in).strength.value_or(Array{})));
    }
    summaries.insert(to_json(graph_statistics(
        Executor(), build_csr(Executor(), edges.sources, edges.destinations, weights))));
    EXPECT_EQ(summaries.size(), 1);
    EXPECT_EQ(strengths.size(), 1);
  }
}

TEST_P(Statistics, OfWeightsNeitherOverflowNorCancel) {
  const auto describe = [&](const auto& weights) {
    const Values ends(weights.size());
    return graph_statistics(executor(), build_csr(executor(), ends, ends, weights))
        .weights.value_or(WeightStatistics{});
  };
  EXPECT_EQ(describe(std::vector{1e17, 0.25, -1e17}).sum, Scalar(0.25));
  EXPECT_EQ(describe(std::vector{0x1p-1074, 0x1p-1074}).sum, Scalar(0x1p-1073));
  EXPECT_EQ(describe(std::vector{1.5e308, 1.5e308}).mean, 1.5e308);
  EXPECT_EQ(describe(std::vector{0.5F, -HUGE_VALF}).sum, Scalar(-HUGE_VAL));
  EXPECT_EQ(describe(Values{INT64_MAX, -1}).sum, Scalar(INT64_MAX - 1));
  EXPECT_EQ(describe(Values{INT64_MAX, 1}).sum, Scalar(0x1p63));
}

TEST_P(Statistics, RefuseAnUnsoundGraph) {
  Graph graph = build_csr(executor(), Values{0, 1}, Values{1, 0});
  graph.indices = array_of({0, 2}, ElementType::int32);
  EXPECT_THROW(graph_statistics(executor(), graph), DataError);
  EXPECT_THROW(vertex_statistics(executor(), graph, Direction::in), DataError);
}

TEST(Moments, OfHubsNeitherOverflowNorCancel) {
  for (const std::int64_t hub : {std::int64_t{1} << 27, std::int64_t{1} << 39}) {
    // The squares reach 2^117 and the variance is a quarter.
    const std::vector<DegreeCount> twins{{hub, 1}, {hub + 1, 1}};
    EXPECT_EQ(Moments::over_vertices(twins).variance(), 0.25);
    const Moments entries = Moments::over_entries(twins);
    EXPECT_NEAR(entries.variance(), 0.25, 1e-15);
    // One entry joins the two hubs in each direction, and all others are loops.
    const int128 products = (int128{hub - 1} * hub * hub) + (int128{hub} * (hub + 1) * (hub + 1)) +
                            (int128{2} * hub * (hub + 1));
    EXPECT_NEAR(entries.correlation(entries, products).value_or(9),
                1 - (2.0 / static_cast<double>(hub)), 1e-14);
  }
}

}  // namespace
}  // namespace csrforge::test
