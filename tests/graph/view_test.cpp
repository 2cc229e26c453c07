// What a program that links the library does with a graph: walk it, look up labels, and bring its
// own arrays.
#include <limits>

#include "core/backend.hpp"
#include "support/functor_calls.hpp"
#include "support/reference.hpp"

namespace csrforge::test {
namespace {

class Access : public GraphTest {};
CSRFORGE_ON_BOTH_DEVICES(Access);

TEST_P(Access, AViewWalksTheRowsAtEveryWidth) {
  FunctorCalls calls = calls_from_this_file();
  if constexpr (kHasCuda) calls = on_gpu() ? calls_from_nvcc() : calls;
  for (const ElementType offset_type : {ElementType::int32, ElementType::int64}) {
    for (const ElementType index_type : {ElementType::int32, ElementType::int64}) {
      const Array offsets = array_of({0, 2, 2, 3}, offset_type);
      const Array indices = array_of({1, 2, 2}, index_type);
      const Graph graph = from_csr(executor(), {3, 3, Rows::source}, offsets, indices);
      EXPECT_EQ(graph.indices.data(), indices.data());
      EXPECT_EQ(values_of(calls.sum_neighbors(executor(), graph,
                                              array_of({0, 1, 2}, ElementType::int64))),
                (Values{3, 0, 2}));
      EXPECT_EQ(visit(copy_to_host(executor(), graph), [](auto view) { return view.degree(0); }),
                2);
    }
  }
  using Wide = GraphView<std::int64_t, std::int64_t>;
  EXPECT_THROW(Wide(build_csr(executor(), Values{0}, Values{0})), UsageError);
}

TEST(Direction, AProgramGetsTheNeighboursThatItAsksForOrAnError) {
  const Executor cpu;
  const auto degree_of_first = [](auto view) { return view.degree(0); };
  const Graph incoming = build_csr(cpu, Values{0}, Values{1});
  EXPECT_EQ(visit_predecessors(incoming, degree_of_first), 0);
  EXPECT_THROW(visit_successors(incoming, degree_of_first), UsageError);
  EXPECT_EQ(visit_successors(transpose(cpu, incoming), degree_of_first), 1);
  EXPECT_THROW(visit_predecessors(transpose(cpu, incoming), degree_of_first), UsageError);
  EXPECT_EQ(
      visit_successors(build_csr(cpu, Values{1}, Values{0}, {.symmetrize = true}), degree_of_first),
      1);
}

TEST_P(Access, OwnArraysMustBeWhatTheirPropertiesSay) {
  const auto fault = [&](const GraphProperties& properties, const Values& indices) {
    return message_of<DataError>(
        [&] { from_csr(executor(), properties, Values{0, 2, 2}, indices); });
  };
  EXPECT_THAT(fault({2, 2}, {0, 2}), testing::HasSubstr("vertex 2 of 2"));
  EXPECT_THAT(fault({2, 2}, {1, 0}), testing::HasSubstr("not sorted"));
  EXPECT_THAT(fault({3, 3}, {0, 1}), testing::HasSubstr("3 offsets for 3 rows"));
  EXPECT_THAT(fault({.num_sources = 2, .num_destinations = 2, .symmetric = true}, {0, 1}),
              testing::HasSubstr("symmetric"));
  EXPECT_THAT(
      fault({.num_sources = 2, .num_destinations = 2, .order = Order::input, .unique = true},
            {1, 1}),
      testing::HasSubstr("repeated"));
}

TEST_P(Access, EdgesComeBackInTheOrderOfTheEntries) {
  for (const Rows rows : {Rows::source, Rows::destination}) {
    const Graph graph = build_csr(executor(), Values{2, 0, 1}, Values{2, 1, 0}, {.rows = rows});
    const auto [sources, destinations] = to_coo(executor(), graph);
    EXPECT_EQ(values_of(rows == Rows::source ? sources : destinations), (Values{0, 1, 2}));
    EXPECT_EQ(values_of(rows == Rows::source ? destinations : sources), (Values{1, 0, 2}));
  }
}

TEST_P(Access, UnsignedIdsKeepTheirValues) {
  const std::vector<std::uint32_t> small{2, 0};
  expect_graph_of(build_csr(executor(), small, std::vector<std::uint64_t>{1, 2}), {{2, 0}, {1, 2}});
  const auto labelled = [&](ArrayView sources, ArrayView destinations) {
    return copy_to_host(executor(),
                        build_csr(executor(), sources, destinations, {.ids = Ids::compact}));
  };
  EXPECT_EQ(label_of(labelled(std::vector<std::uint32_t>{4'000'000'000, 1}, small), 3),
            Label(4'000'000'000));
  constexpr std::uint64_t kHuge = std::numeric_limits<std::uint64_t>::max();
  const Graph graph = labelled(std::vector<std::uint64_t>{kHuge, 1}, small);
  EXPECT_EQ(label_of(graph, 3), Label(kHuge));
  EXPECT_EQ(vertex_of(graph, 2), 2);
  EXPECT_EQ(vertex_of(graph, -1), std::nullopt);
  EXPECT_THROW(labelled(std::vector<std::uint64_t>{kHuge}, Values{-1}), DataError);
  EXPECT_THROW(unique(executor(), small), UsageError);
  EXPECT_THROW(reduce(executor(), small, Reduction::sum), UsageError);
  EXPECT_THROW(segmented_reduce(executor(), small, Values{0, 2}, Reduction::sum), UsageError);
}

TEST_P(Access, LabelsAndVerticesLeadToEachOther) {
  const auto read = [&](std::string_view text, const ReadOptions& options,
                        const BuildOptions& build) {
    return copy_to_host(executor(),
                        read_graph(executor(), {file_with(text)}, options, build).graph);
  };
  const std::string_view names = "source,target\nann,zed\nbo,zed\ncy,zed\n";
  for (const BuildOptions& build : {BuildOptions{}, BuildOptions{.reorder = Reorder::degree}}) {
    const Graph graph = read(names, {}, build);
    for (std::int64_t vertex = 0; vertex < 4; ++vertex)
      EXPECT_EQ(vertex_of(graph, label_of(graph, vertex)), vertex);
    EXPECT_EQ(vertex_of(graph, "zed"), build.reorder ? 0 : 3);
    EXPECT_EQ(vertex_of(graph, "di"), std::nullopt);
    EXPECT_THROW(label_of(graph, 4), UsageError);
  }
  EXPECT_EQ(vertex_of(read(names, {}, {.bipartite = true}), "zed", Rows::destination), 0);
  const Graph from_one = read("1 2\n", {.base = 1}, {});
  EXPECT_EQ(label_of(from_one, 1), Label(2));
  EXPECT_EQ(vertex_of(from_one, 0), std::nullopt);
}

}  // namespace
}  // namespace csrforge::test
