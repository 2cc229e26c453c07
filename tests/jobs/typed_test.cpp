// The C++ calls for typed graphs. The tests of the package compare those graphs with joins.
#include "jobs/typed_route.hpp"
#include "support/reference.hpp"

namespace csrforge::test {
namespace {

using Typed = GraphTest;
CSRFORGE_ON_BOTH_DEVICES(Typed);

TEST_P(Typed, RelationsShareTheirSetsThroughAFile) {
  const EdgeType buys{"user", "buys", "item"};
  const GraphSchema schema{
      .vertices = {{.name = "user",
                    .table = {{file_with("id,age\nbo,45\ncy,7\nann,31\n", "users.csv")}},
                    .attributes = {{"age"}}},
                   {.name = "item"}},
      .edges = {{.type = buys,
                 .table = {{file_with("source,target\nann,70\nbo,70\nann,9\n", "buys.csv")}},
                 .reverse = "bought_by"}}};
  const TypedResult built = build_typed(schema, {.device = executor().device()});
  EXPECT_EQ(built.summary.num_edges, 6);
  save_csr(executor(), built.graph, folder() / "shop.csr");
  EXPECT_EQ(edge_types_of({folder() / "shop.csr"}).size(), 2U);

  const TypedGraph graph = load_typed(Executor(), folder() / "shop.csr");
  const Vertices& users = graph.vertices.at("user");
  EXPECT_THAT(users.attributes.at(0).values.as<std::int64_t>(), testing::ElementsAre(45, 7, 31));
  EXPECT_EQ(graph[buys].vertex_attributes.at(0).values.data(), users.attributes[0].values.data());
  EXPECT_THAT(graph[buys].indices.as<std::int32_t>(), testing::ElementsAre(2, 0, 2));
  const Graph& reverse = graph[{"item", "bought_by", "user"}];
  EXPECT_THAT(reverse.offsets.as<std::int32_t>(), testing::ElementsAre(0, 1, 1, 3));
  EXPECT_THAT(reverse.indices.as<std::int32_t>(), testing::ElementsAre(1, 0, 1));
  EXPECT_THROW((void)graph[EdgeType{}], UsageError);
  EXPECT_THROW(load_csr(executor(), folder() / "shop.csr"), DataError);
}

TEST(TypedSchema, AMistakeInCodeIsAUsageError) {
  const GraphSchema schema{.vertices = {{.name = "user"}},
                           .edges = {{{"user", "buys", "item"}, {{"buys.csv"}}}}};
  EXPECT_THROW(build_typed(schema), UsageError);
}

}  // namespace
}  // namespace csrforge::test
