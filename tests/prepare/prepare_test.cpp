// Components, cores, triangles and subgraphs, against sets and plain loops.
#include <set>

#include "support/reference.hpp"

namespace csrforge::test {
namespace {

using Neighbours = std::vector<std::set<std::int64_t>>;

Neighbours neighbours_of(const Edges& edges, std::int64_t vertices,
                         std::int64_t first_destination) {
  Neighbours neighbours(vertices);
  for (std::int64_t edge = 0; edge < edges.size(); ++edge) {
    const std::int64_t source = edges.sources[edge];
    const std::int64_t destination = first_destination + edges.destinations[edge];
    if (source == destination) continue;
    neighbours[source].insert(destination);
    neighbours[destination].insert(source);
  }
  return neighbours;
}

Values expected_components(const Neighbours& neighbours) {
  Values lowest(neighbours.size(), -1);
  for (std::int64_t first = 0; first < std::ssize(neighbours); ++first) {
    for (Values open{first}; !open.empty();) {
      const std::int64_t vertex = open.back();
      open.pop_back();
      if (lowest[vertex] >= 0) continue;
      lowest[vertex] = first;
      open.insert(open.end(), neighbours[vertex].begin(), neighbours[vertex].end());
    }
  }
  return lowest;
}

/// Removes a vertex of the least degree, again and again.
Values expected_cores(Neighbours neighbours) {
  std::set<std::pair<std::int64_t, std::int64_t>> by_degree;
  for (std::int64_t vertex = 0; vertex < std::ssize(neighbours); ++vertex)
    by_degree.emplace(neighbours[vertex].size(), vertex);
  Values cores(neighbours.size());
  for (std::int64_t level = 0; !by_degree.empty();) {
    const auto [degree, vertex] = by_degree.extract(by_degree.begin()).value();
    cores[vertex] = level = std::max(level, degree);
    for (const std::int64_t other : neighbours[vertex]) {
      by_degree.erase({neighbours[other].size(), other});
      neighbours[other].erase(vertex);
      by_degree.emplace(neighbours[other].size(), other);
    }
  }
  return cores;
}

Values expected_triangles(const Neighbours& neighbours) {
  Values counts(neighbours.size());
  for (std::size_t a = 0; a < neighbours.size(); ++a) {
    for (const std::int64_t b : neighbours[a]) {
      if (std::pair(neighbours[a].size(), a) >
          std::pair(neighbours[b].size(), static_cast<std::size_t>(b)))
        continue;
      for (const std::int64_t c : neighbours[a]) counts[c] += neighbours[b].contains(c) ? 1 : 0;
    }
  }
  return counts;
}

class Prepare : public GraphTest {
 protected:
  void expect_structure(const Edges& edges, std::int64_t vertices, BuildOptions options,
                        const Executor& executor) const {
    options.vertices = {vertices, vertices};
    const Graph graph = build_csr(executor, edges.sources, edges.destinations, options);
    const std::int64_t first = options.bipartite ? vertices : 0;
    const Neighbours neighbours = neighbours_of(edges, vertices + first, first);
    EXPECT_TRUE(
        same_values(values_of(components(executor, graph)), expected_components(neighbours)));
    EXPECT_TRUE(same_values(values_of(core_numbers(executor, graph)), expected_cores(neighbours)));
    EXPECT_TRUE(same_values(values_of(triangles(executor, graph)), expected_triangles(neighbours)));
  }

  void expect_structure(const Edges& edges, std::int64_t vertices) const {
    for (const BuildOptions& options : {BuildOptions{}, BuildOptions{.symmetrize = true}})
      expect_structure(edges, vertices, options, executor());
  }
};
CSRFORGE_ON_BOTH_DEVICES(Prepare);

TEST_P(Prepare, RandomGraphsInEveryLayoutAndWidth) {
  std::mt19937_64 random(18);
  Tuning wide = tuning;
  wide.largest_narrow_value = 0;
  for (const auto& [vertices, size] : {std::pair(1, 0), {1, 3}, {300, 200}, {300, 3000}}) {
    Edges edges{random_values(random, size, vertices), random_values(random, size, vertices)};
    for (std::int64_t& id : edges.sources) id = id * id / vertices;
    for (const BuildOptions& options :
         {BuildOptions{.rows = Rows::source, .order = Order::input},
          BuildOptions{.bipartite = true}, BuildOptions{.symmetrize = true},
          BuildOptions{.symmetrize = true, .duplicates = Duplicates::keep}}) {
      expect_structure(edges, vertices, options, executor());
      expect_structure(edges, vertices, options, with_tuning(executor(), wide));
    }
  }
  expect_structure({}, 0);
}

TEST_P(Prepare, AShuffledPathOutlastsTheRoundsOfAGpu) {
  Values order(30'000);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::shuffle(order, std::mt19937_64(1));
  tuning.least_gpu_peeling_rounds = 10;
  expect_structure({{order.begin() + 1, order.end()}, {order.begin(), order.end() - 1}},
                   std::ssize(order), {.symmetrize = true}, with_tuning(executor(), tuning));
}

TEST_P(Prepare, LevelsFromTheDeviceGiveTheHostsOrder) {
  std::mt19937_64 random(33);
  tuning.gpu_searches_from = 0;
  tuning.cpu_works_as_gpu = true;
  for (const auto& [vertices, size] : {std::pair(3, 9), {2000, 1500}, {2000, 20'000}}) {
    const Edges edges{random_values(random, size, vertices), random_values(random, size, vertices)};
    for (const bool is_bipartite : {false, true}) {
      const auto order_on = [&](const Executor& on) {
        const Graph graph = build_csr(on, edges.sources, edges.destinations,
                                      {.bipartite = is_bipartite, .reorder = Reorder::rcm});
        return values_of(graph.source_labels.value_or(Labels{}).values);
      };
      EXPECT_TRUE(same_values(order_on(with_tuning(executor(), tuning)), order_on(Executor())));
    }
  }
}

TEST_P(Prepare, AStarACliqueAndManyTinyComponents) {
  Edges edges;
  for (std::int64_t leaf = 0; leaf < 5000; ++leaf) edges.add(leaf, 5000);
  for (std::int64_t a = 5001; a < 5150; ++a) {
    for (std::int64_t b = 5001; b < a; ++b) edges.add(a, b);
    // These have short rows that lead into long ones.
    edges.add(a + 200, a);
    edges.add(a + 200, a - 1);
  }
  for (std::int64_t vertex = 6000; vertex < 12'000; ++vertex)
    edges.add(vertex, vertex % 3 == 2 ? vertex - 2 : vertex + 1);
  expect_structure(edges, 12'000);
}

TEST_P(Prepare, ASubgraphIsTheSameByAMaskOrAList) {
  const Graph graph = build_csr(executor(), Values{0, 1, 3, 3, 2}, Values{3, 3, 1, 2, 2},
                                Values{10, 11, 12, 13, 14}, {.edge_ids = true});
  for (const Graph& part : {subgraph(executor(), graph, Values{3, 1, 3}),
                            subgraph(executor(), graph, std::vector<std::uint8_t>{0, 1, 0, 9})}) {
    expect_graph(part, {{0, 1, 2}, {1, 0}, {2, 1}});
    EXPECT_EQ(values_of(part.weights.value_or(Array{})), (Values{12, 11}));
    EXPECT_EQ(values_of(part.source_labels.value_or(Labels{}).values), (Values{1, 3}));
  }
  EXPECT_EQ(subgraph(executor(), graph, Values{}).num_rows(), 0);
  EXPECT_THROW(subgraph(executor(), graph, Values{4}), DataError);
  EXPECT_THROW(subgraph(executor(), graph, std::vector<std::uint8_t>{1}), UsageError);
}

TEST_P(Prepare, ArraysBuildWithinALimitOrSayWhatTheyNeed) {
  std::mt19937_64 random(19);
  const Edges edges{random_values(random, 100'000, 9000), random_values(random, 100'000, 9000)};
  BuildOptions options{.symmetrize = true, .drop_self_loops = true};
  const auto expect_same_within = [&](std::size_t limit) {
    const BuildResult whole = build_graph(executor(), {edges.sources, edges.destinations}, options);
    const BuildResult limited =
        build_to_host({edges.sources, edges.destinations}, options,
                      {executor().device(), 0, limit, std::size_t{2} << 20, folder()});
    expect_graph(limited.graph,
                 {values_of(whole.graph.offsets), values_of(whole.graph.indices), {}});
    EXPECT_EQ(limited.counts.duplicates_merged, whole.counts.duplicates_merged);
    EXPECT_EQ(limited.counts.edges_removed, whole.counts.edges_removed);
    return whole.counts;
  };
  EXPECT_GT(expect_same_within(3 << 20).self_loops_dropped, 0);
  options.min_degree = {14, 14};
  EXPECT_THAT(message_of<ResourceError>([&] { expect_same_within(3 << 20); }),
              testing::HasSubstr("at least 4 MiB is needed to prepare the graph"));
  EXPECT_GT(expect_same_within(4 << 20).edges_removed, 0);
}

}  // namespace
}  // namespace csrforge::test
