#include <cmath>

#include "support/reference.hpp"

namespace csrforge::test {
namespace {

constexpr std::array kNames{"skewed148", "kron24", "kron24-sorted", "uniform24",
                            "road",      "web",    "star"};

class Generate : public GraphTest {
 protected:
  [[nodiscard]] Edges edges_of(const Workload& workload, const Executor& on) const {
    const EdgeList list = generate_edges(on, workload);
    return {values_of(list.sources), values_of(list.destinations)};
  }

  [[nodiscard]] Edges edges_of(WorkloadKind kind) const {
    return edges_of({kind, kVertices, kEdges}, executor());
  }

  static Values degrees(const Values& ids) {
    Values counts(kVertices);
    for (const std::int64_t id : ids) ++counts.at(id);
    return counts;
  }

  static double share_within(const Edges& edges, const Values& reach) {
    double near = 0;
    for (std::int64_t edge = 0; edge < edges.size(); ++edge) {
      near += std::abs(edges.sources[edge] - edges.destinations[edge]) <=
                      reach[edges.destinations[edge]]
                  ? 1
                  : 0;
    }
    return near / static_cast<double>(edges.size());
  }

  static constexpr std::int64_t kVertices = 1 << 16;
  static constexpr std::int64_t kEdges = 160'000;
};
CSRFORGE_ON_BOTH_DEVICES(Generate);

TEST_P(Generate, TheSeedAloneDecidesTheEdges) {
  for (const char* name : kNames) {
    Workload workload{named_workload(name).kind, 1001, 140'000, 5};
    const Edges edges = edges_of(workload, executor());
    EXPECT_TRUE(edges == edges_of(workload, Executor({.threads = 1}))) << name;
    EXPECT_LT(std::max(std::ranges::max(edges.sources), std::ranges::max(edges.destinations)),
              1001);
    workload.seed = 6;
    EXPECT_FALSE(edges == edges_of(workload, executor())) << name;
  }
}

TEST_P(Generate, TextHoldsTheSameEdges) {
  for (const WorkloadKind kind : {WorkloadKind::web, WorkloadKind::kronecker_sorted}) {
    const Workload workload{kind, 3000, 270'000};
    generate_file(executor(), workload, folder() / "graph.txt");
    const ReadResult result =
        read_graph(executor(), {folder() / "graph.txt"}, {}, {.edge_ids = true});
    expect_graph_of(result.graph, edges_of(workload, executor()));
    EXPECT_THAT(result.summary.warnings, testing::IsEmpty());
  }
}

TEST_P(Generate, KroneckerHasItsHubAndSortsWithoutLoss) {
  const Edges edges = edges_of(WorkloadKind::kronecker);
  const double hub = kEdges * std::pow(0.57 + 0.19, 16);
  EXPECT_NEAR(std::ranges::max(degrees(edges.destinations)), hub, 0.1 * hub);
  EXPECT_NEAR(std::ranges::max(degrees(edges.sources)), hub, 0.1 * hub);
  const Edges sorted = edges_of(WorkloadKind::kronecker_sorted);
  EXPECT_TRUE(std::ranges::is_sorted(sorted.destinations));
  EXPECT_EQ(degrees(sorted.destinations), degrees(edges.destinations));
  EXPECT_TRUE(same_values(
      sorted.sources, reference_graph(edges, kVertices, Rows::destination, Order::sorted).indices));
}

TEST_P(Generate, TheOtherKindsHaveTheirShapes) {
  EXPECT_LT(std::ranges::max(degrees(edges_of(WorkloadKind::uniform).destinations)), 20);
  EXPECT_NEAR(std::ranges::max(degrees(edges_of(WorkloadKind::star).destinations)), kEdges / 2.0,
              20);

  const Edges road = edges_of(WorkloadKind::road);
  EXPECT_TRUE(std::ranges::is_sorted(road.destinations));
  EXPECT_THAT(degrees(road.destinations), testing::Each(testing::AnyOf(2, 3)));
  EXPECT_EQ(share_within(road, Values(kVertices, 1000)), 1);

  const Edges web = edges_of(WorkloadKind::web);
  Values reach = degrees(web.destinations);
  for (std::int64_t& degree : reach) degree = std::max<std::int64_t>(degree, 64);
  EXPECT_NEAR(share_within(web, reach), 0.9, 0.02);
}

TEST_P(Generate, AnySize) {
  for (const char* name : kNames) {
    const WorkloadKind kind = named_workload(name).kind;
    EXPECT_EQ(edges_of({kind, 0, 0}, executor()).size(), 0);
    EXPECT_TRUE(edges_of({kind, 1, 3}, executor()) == (Edges{{0, 0, 0}, {0, 0, 0}})) << name;
    EXPECT_THROW(generate_edges(executor(), {kind, 0, 1}), UsageError);
  }
  EXPECT_GT(
      std::ranges::max(edges_of({WorkloadKind::kronecker, 1L << 36, 100}, executor()).sources),
      INT32_MAX);
  EXPECT_THROW(named_workload("lattice"), UsageError);
}

}  // namespace
}  // namespace csrforge::test
