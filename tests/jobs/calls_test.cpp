// Every call that gives a graph takes one route, so all give the same graph of the same edges.
#include "support/reference.hpp"

namespace csrforge::test {
namespace {

class Calls : public GraphTest {
 protected:
  [[nodiscard]] std::string stored(const Graph& graph) const {
    save_csr(executor(), graph, folder() / "graph.csr");
    return bytes_of(folder() / "graph.csr");
  }
};
CSRFORGE_ON_BOTH_DEVICES(Calls);

TEST_P(Calls, AllGiveTheSameGraph) {
  std::mt19937_64 random(1);
  const Edges edges{random_values(random, 3000, 200), random_values(random, 3000, 200)};
  std::string text;
  for (std::size_t at = 0; at < edges.sources.size(); ++at)
    text += std::to_string(edges.sources[at]) + " " + std::to_string(edges.destinations[at]) + "\n";
  const std::filesystem::path file = file_with(text);
  const Resources resources{.device = executor().device()};
  expect_graph_of(read_graph(executor(), {file}).graph, edges);

  for (const BuildOptions& options :
       {BuildOptions{}, BuildOptions{.rows = Rows::source, .edge_ids = true},
        BuildOptions{.ids = Ids::compact, .symmetrize = true, .min_degree = Shape{24, 24}}}) {
    const std::string expected =
        stored(build_csr(executor(), edges.sources, edges.destinations, options));
    const Array sources = array_of(edges.sources, ElementType::int32);
    const Array destinations = array_of(edges.destinations, ElementType::int32);
    std::optional<EdgeColumns> batch = EdgeColumns{{sources}, {destinations}};
    const auto next = [&] { return std::exchange(batch, std::nullopt); };
    GraphBuilder builder(executor(), options);
    builder.add(sources, destinations);
    convert({file}, folder() / "converted.csr", {.build = options, .resources = resources});

    EXPECT_EQ(bytes_of(folder() / "converted.csr"), expected);
    EXPECT_EQ(stored(builder.finish()), expected);
    EXPECT_EQ(stored(read_batches(executor(), next, {}, options).graph), expected);
    EXPECT_EQ(stored(read_graph(executor(), {file}, {}, options).graph), expected);
    EXPECT_EQ(stored(read_to_host({file}, {}, options, resources).graph), expected);
    EXPECT_EQ(stored(build_to_host({edges.sources, edges.destinations}, options, resources).graph),
              expected);
  }
}

TEST_P(Calls, AGoldenFolderOfShardsOpensOneByOne) {
  const std::filesystem::path golden = CSRFORGE_TESTS_DIR "/golden/shards-version1";
  const ShardsInfo info = read_shards_info(golden);
  ASSERT_EQ(info.shards.size(), 2U);
  const Shard second = load_shard(executor(), golden, 1);
  EXPECT_EQ(second.first_row, info.shards[0].num_rows);
  EXPECT_EQ(second.graph.num_edges(), info.num_edges - info.shards[0].num_edges);
}

TEST(ReducedType, HoldsEveryResult) {
  EXPECT_EQ(reduced_type(ElementType::int32, Reduction::sum), ElementType::int64);
  EXPECT_EQ(reduced_type(ElementType::int32, Reduction::min), ElementType::int32);
  EXPECT_EQ(reduced_type(ElementType::int64, Reduction::mean), ElementType::float64);
}

}  // namespace
}  // namespace csrforge::test
