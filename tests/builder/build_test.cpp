#include "support/reference.hpp"

namespace csrforge::test {
namespace {

using testing::HasSubstr;

class Build : public GraphTest {
 protected:
  /// The GPU has one sort for few edges and another for many.
  template <class Check>
  void in_each_way(Check check) const {
    check(executor());
    if (!on_gpu()) return;
    SCOPED_TRACE("sorted whole");
    check(with_tuning(executor(), {.gpu_partitions_from = INT32_MAX}));
  }

  /// Both orders, with and without edge ids, which between them take every path of the sort.
  void expect_all_builds(const Edges& edges, Shape shape, Rows rows = Rows::destination) const {
    SCOPED_TRACE(testing::Message()
                 << edges.size() << " edges, " << shape.sources << " x " << shape.destinations);
    const ElementType type = std::max(shape.sources, shape.destinations) > INT32_MAX
                                 ? ElementType::int64
                                 : ElementType::int32;
    const Array sources = array_of(edges.sources, type);
    const Array destinations = array_of(edges.destinations, type);
    for (const Order order : {Order::sorted, Order::input}) {
      const ReferenceGraph expected = reference_graph(
          edges, rows == Rows::source ? shape.sources : shape.destinations, rows, order);
      for (const bool edge_ids : {false, true}) {
        SCOPED_TRACE(testing::Message() << name_of(order) << (edge_ids ? ", edge ids" : ""));
        in_each_way([&](const Executor& on) {
          const Graph graph = build_csr(on, sources, destinations,
                                        {rows, order, shape, IndexWidth::automatic, edge_ids});
          EXPECT_EQ(graph.edge_ids.has_value(), edge_ids);
          expect_graph(graph, expected);
        });
      }
    }
  }

  Edges random_edges(std::int64_t size, Shape shape) {
    return {random_values(random, size, shape.sources),
            random_values(random, size, shape.destinations)};
  }

  /// Row by row, with the lengths that `length_of(row)` gives, until there are enough edges for the
  /// GPU to look for grouping.
  template <class Length>
  Edges grouped_edges(std::int64_t sources, Length length_of) {
    Edges edges;
    for (std::int64_t row = 0; edges.size() < 270'000; ++row) {
      for (const std::int64_t source : random_values(random, length_of(row), sources))
        edges.add(source, row);
    }
    return edges;
  }

  std::mt19937_64 random{7};
};
CSRFORGE_ON_BOTH_DEVICES(Build);

TEST_P(Build, ASmallGraphByHand) {
  const Values sources{3, 0, 2, 0, 3};
  const Values destinations{1, 1, 0, 3, 1};
  const Graph incoming = build_csr(executor(), sources, destinations, {.edge_ids = true});
  expect_graph(incoming, {{0, 1, 4, 4, 5}, {2, 0, 3, 3, 0}, {2, 1, 0, 4, 3}});
  EXPECT_EQ(incoming.num_sources, 4);
  EXPECT_EQ(incoming.device(), executor().device());
  expect_graph(build_csr(executor(), sources, destinations, {.rows = Rows::source}),
               {{0, 2, 2, 3, 5}, {1, 3, 0, 1, 1}, {}});
}

TEST_P(Build, NoEdges) {
  expect_all_builds({}, {0, 0});
  expect_all_builds({}, {5, 70'000});
  EXPECT_EQ(values_of(build_csr(executor(), Values{}, Values{}).offsets), Values{0});
}

TEST_P(Build, SizesAtEveryTileAndBucketBoundary) {
  for (const std::int64_t edge :
       {2, 32, 48, 512, 2048, 4096, 4600, 6144, 8192, 12288, 16384, 65536}) {
    for (const std::int64_t size : {edge - 1, edge, edge + 1}) {
      // One row fills a bucket exactly; the other shapes need keys of 32, 64 and 128 bits.
      for (const Shape shape : {Shape{5000, 1}, Shape{900, 1000}, Shape{std::int64_t{1} << 40, 1},
                                Shape{INT64_MAX, 5}}) {
        expect_all_builds(random_edges(size, shape), shape);
      }
    }
  }
}

TEST_P(Build, OneHub) {
  for (const Shape shape : {Shape{1 << 20, 1 << 20}, Shape{3, 40'000}, Shape{INT64_MAX, 1000}}) {
    Edges edges = random_edges(700'000, shape);
    std::fill_n(edges.destinations.begin() + 50'000, 600'000, 777);
    expect_all_builds(edges, shape);
  }
}

TEST_P(Build, BucketsLargerThanACache) {
  const Shape shape{1 << 26, 1 << 16};
  Edges edges = random_edges(300'000, shape);
  for (std::int64_t& id : edges.destinations) id %= 40;
  expect_all_builds(edges, shape);
}

TEST_P(Build, OneEdgeRepeated) {
  expect_all_builds({Values(600'000, 12'345), Values(600'000, 54'321)}, {100'000, 100'000});
  expect_all_builds({Values(20'000, 0), Values(20'000, 0)}, {1, 1});
}

TEST_P(Build, AllRowsEmptyButTheLastOrTheFirst) {
  for (const std::int64_t size : {1, 30'000}) {
    const Shape shape{3'000'001, 3'000'001};
    Edges edges = random_edges(size, shape);
    for (const std::int64_t row : {3'000'000, 0}) {
      std::ranges::fill(edges.destinations, row);
      expect_all_builds(edges, shape);
    }
  }
}

TEST_P(Build, EveryWorkloadByEitherEnd) {
  for (const char* name : {"skewed148", "kron24-sorted", "uniform24", "road", "web", "star"}) {
    SCOPED_TRACE(name);
    const Workload workload{named_workload(name).kind, 20'011, 200'000};
    const EdgeList list = generate_edges(executor(), workload);
    for (const Rows rows : {Rows::destination, Rows::source}) {
      expect_all_builds({values_of(list.sources), values_of(list.destinations)},
                        {workload.vertices, workload.vertices}, rows);
    }
  }
}

TEST_P(Build, EnoughEdgesForSeveralLevels) {
  const Workload workload{WorkloadKind::kronecker, 3'000'000, 2'000'000};
  const EdgeList list = generate_edges(executor(), workload);
  expect_all_builds({values_of(list.sources), values_of(list.destinations)},
                    {workload.vertices, workload.vertices});
}

TEST_P(Build, OrderedEdgesFollowedByAFewOthers) {
  for (const Shape shape : {Shape{3, 2}, Shape{50, 900}, Shape{INT64_MAX, 100'000}}) {
    for (const std::int64_t others : {0, 1, 15'000}) {
      Edges edges = random_edges(140'000 + others, shape);
      std::vector<std::pair<std::int64_t, std::int64_t>> keys(140'000);
      for (std::size_t at = 0; at < keys.size(); ++at)
        keys[at] = {edges.destinations[at], edges.sources[at]};
      std::ranges::sort(keys);
      for (std::size_t at = 0; at < keys.size(); ++at)
        std::tie(edges.destinations[at], edges.sources[at]) = keys[at];
      expect_all_builds(edges, shape);
    }
  }
  // An id out of range is found whether or not it breaks the order.
  for (const std::int64_t source : {9, -1}) {
    Values sources(20, 1);
    sources.back() = source;
    EXPECT_THROW(build_csr(executor(), sources, Values(20, 0), {.vertices = Shape{9, 9}}),
                 DataError);
  }
}

TEST_P(Build, RandomShapesAndSkews) {
  const auto up_to_bits = [&](int bits) {
    return 1 + static_cast<std::int64_t>(random() % (1ULL << (random() % (bits + 1))));
  };
  for (int trial = 0; trial < 60; ++trial) {
    const Shape shape{up_to_bits(62), up_to_bits(20)};
    Edges edges = random_edges(up_to_bits(13) + (trial % 2 * 30'000L), shape);
    // Dividing by a random power crowds the ids towards 0, into hubs and clusters.
    for (std::int64_t& id : edges.sources) id >>= random() % (1 + (trial % 3 * 30));
    for (std::int64_t& id : edges.destinations) id >>= random() % (1 + (trial % 5 * 8));
    expect_all_builds(edges, shape);
  }
}

TEST_P(Build, GroupedRowsOfEveryShortLength) {
  for (const std::int64_t sources : Values{7, std::int64_t{1} << 40}) {
    for (const std::uint64_t longest : {4, 32, 33}) {
      // Now and then many rows are empty.
      const Edges edges = grouped_edges(sources, [&](std::int64_t row) {
        return row % 5000 < 300 ? 0 : static_cast<std::int64_t>(random() % (longest + 1));
      });
      expect_all_builds(edges, {sources, edges.destinations.back() + 1 + (sources % 2 * 999)});
    }
  }
}

TEST_P(Build, SortedButForOnePair) {
  Edges sorted = grouped_edges(1 << 20, [](std::int64_t row) { return row % 2 == 0 ? 4094 : 3; });
  const Shape shape{1 << 20, sorted.destinations.back() + 1};
  for (std::int64_t edge = 0; edge < sorted.size(); ++edge) sorted.sources[edge] = edge;
  expect_all_builds(sorted, shape);
  // At the ends, at a tile's edge in a long row and in a short one, and between two rows.
  for (const std::int64_t second : Values{1, 2048, 4096, 4094, 100'000, sorted.size() - 1}) {
    Edges edges = sorted;
    std::swap(edges.sources[second - 1], edges.sources[second]);
    std::swap(edges.destinations[second - 1], edges.destinations[second]);
    expect_all_builds(edges, shape);
  }
}

TEST_P(Build, GroupedEdgesAreCheckedToo) {
  const Edges sound = grouped_edges(100, [](std::int64_t /*row*/) { return 3; });
  const Shape shape{100, sound.destinations.back() + 1};
  for (const std::int64_t at : Values{0, 2047, 200'000, sound.size() - 1}) {
    for (const auto& [source, destination] : {std::pair(100L, sound.destinations[at]),
                                              {-1, sound.destinations[at]},
                                              {0, shape.destinations},
                                              {0, -1}}) {
      Edges edges = sound;
      edges.sources[at] = source;
      edges.destinations[at] = destination;
      in_each_way([&](const Executor& on) {
        EXPECT_THAT(message_of<DataError>([&] {
                      build_csr(on, edges.sources, edges.destinations, {.vertices = shape});
                    }),
                    HasSubstr("edge " + std::to_string(at) + " has"));
      });
    }
  }
}

TEST_P(Build, WeightsOfEveryWidthFollowTheirEdges) {
  const Edges grouped = grouped_edges(50, [](std::int64_t row) { return row % 9; });
  for (const Edges& edges : {grouped, Edges{grouped.destinations, grouped.sources}}) {
    const std::int64_t rows = std::ranges::max(edges.destinations) + 1;
    const ReferenceGraph expected = reference_graph(edges, rows, Rows::destination, Order::sorted);
    const auto check = [&](auto weight_of) {
      std::vector<decltype(weight_of(0))> weights(edges.size());
      auto moved = weights;
      for (std::int64_t edge = 0; edge < edges.size(); ++edge) {
        weights[edge] = weight_of(edge);
        moved[edge] = weight_of(expected.edge_ids[edge]);
      }
      in_each_way([&](const Executor& on) {
        const Graph graph = build_csr(on, edges.sources, edges.destinations, weights,
                                      {.vertices = Shape{1 << 20, rows}, .edge_ids = true});
        expect_graph(graph, expected);
        EXPECT_TRUE(elements_of<decltype(weight_of(0))>(graph.weights.value_or(Array{})) == moved);
      });
    };
    check([](std::int64_t edge) { return static_cast<float>(edge); });
    check([](std::int64_t edge) { return edge << 20; });
    check([](std::int64_t edge) {
      return std::complex(1.0 * static_cast<double>(edge), -0.5 * static_cast<double>(edge));
    });
  }
}

TEST_P(Build, NeighboursInClustersOfEverySize) {
  const Shape shape{1 << 24, 1};
  for (const std::int64_t size : {100, 511, 513, 1500, 5000, 8192}) {
    for (const std::int64_t cluster : {5, 20, 55, 200, 400, 8192}) {
      Edges edges = random_edges(size, {cluster, 1});
      for (std::int64_t edge = 0; edge < size; ++edge)
        edges.sources[edge] =
            shape.sources - 1 - edges.sources[edge] - (edge % (1 + (size / cluster)) * 9973);
      expect_all_builds(edges, shape);
    }
  }
}

TEST_P(Build, AnyThreadCount) {
  Edges edges = random_edges(900'000, {50'000, 50'000});
  std::fill_n(edges.destinations.begin(), 600'000, 9);
  const ReferenceGraph expected = reference_graph(edges, 50'000, Rows::destination, Order::sorted);
  for (const int threads : {1, 2, 5, 16, 64}) {
    expect_graph(build_csr(with_threads(threads), edges.sources, edges.destinations,
                           {.vertices = Shape{50'000, 50'000}, .edge_ids = true}),
                 expected);
  }
}

TEST_P(Build, WidthsAreChosenAtRunTime) {
  const Edges edges = random_edges(40'000, {300, 300});
  const Array narrow = array_of(edges.sources, ElementType::int32);
  const Graph automatic = build_csr(executor(), narrow, edges.destinations, {.edge_ids = true});
  const Graph wide = build_csr(executor(), narrow, edges.destinations,
                               {.index_width = IndexWidth::bits64, .edge_ids = true});
  for (const auto& [graph, type] :
       {std::pair(automatic, ElementType::int32), std::pair(wide, ElementType::int64)}) {
    EXPECT_EQ(graph.offsets.type(), type);
    EXPECT_EQ(graph.indices.type(), type);
    EXPECT_EQ(graph.edge_ids.value_or(Array{}).type(), type);
    expect_graph_of(graph, edges);
  }
  const auto build_with = [&](std::int64_t sources, IndexWidth width) {
    return build_csr(executor(), Values{sources - 1}, Values{0},
                     {.vertices = Shape{sources, 1}, .index_width = width});
  };
  EXPECT_EQ(build_with(1L << 31, IndexWidth::automatic).indices.type(), ElementType::int32);
  EXPECT_EQ(build_with((1L << 31) + 1, IndexWidth::automatic).indices.type(), ElementType::int64);
  EXPECT_EQ(build_with((1L << 31) + 1, IndexWidth::automatic).offsets.type(), ElementType::int32);
  EXPECT_THROW(build_with((1L << 31) + 1, IndexWidth::bits32), DataError);
}

TEST_P(Build, NamesTheFirstEdgeOutOfRange) {
  for (const std::int64_t out_of_range :
       Values{-1, 1000, 1023, INT32_MIN, (std::int64_t{1} << 32) + 5}) {
    for (const bool at_source : {true, false}) {
      Edges edges = random_edges(100'000, {1000, 1000});
      (at_source ? edges.sources : edges.destinations)[99'000] = out_of_range;
      edges.sources[99'500] = out_of_range;
      const ElementType type = out_of_range > INT32_MAX ? ElementType::int64 : ElementType::int32;
      in_each_way([&](const Executor& on) {
        EXPECT_THAT(
            message_of<DataError>([&] {
              build_csr(on, array_of(edges.sources, type), array_of(edges.destinations, type),
                        {.vertices = Shape{1000, 1000}});
            }),
            HasSubstr(std::string("edge 99000 has the ") +
                      (at_source ? "source " : "destination ") + std::to_string(out_of_range)));
      });
    }
  }
  const Array negative = array_of({-1}, ElementType::int32);
  EXPECT_THROW(build_csr(executor(), negative, array_of({0}, ElementType::int32),
                         {.vertices = Shape{1L << 40, 1}}),
               DataError);
  EXPECT_THROW(build_csr(executor(), negative, Values{0}), DataError);
  EXPECT_THROW(build_csr(executor(), Values{INT64_MAX}, Values{0}), DataError);
  EXPECT_THROW(build_csr(executor(), Values{0}, Values{0}, {.vertices = Shape{0, 0}}), DataError);
  EXPECT_THROW(build_csr(executor(), Values{0}, Values{0, 1}), UsageError);
}

TEST_P(Build, BatchesGiveTheGraphOfTheirEdgesJoined) {
  const Shape shape{std::int64_t{1} << 33, 5000};
  GraphBuilder builder(executor(), {.vertices = shape, .edge_ids = true});
  Edges all;
  for (const std::int64_t size : {0, 1, 70'000, 3, 0, 1'100'000, 17, 9000}) {
    // Only the batch of 17 needs 64 bits.
    const Edges batch = random_edges(size, {size == 17 ? shape.sources : 5000, 5000});
    builder.add(batch.sources, array_of(batch.destinations, ElementType::int32));
    for (std::int64_t edge = 0; edge < size; ++edge)
      all.add(batch.sources[edge], batch.destinations[edge]);
  }
  EXPECT_THAT(message_of<DataError>([&] { builder.add(Values{0, 0}, Values{0, 5000}); }),
              HasSubstr("edge " + std::to_string(all.size() + 1)));
  expect_graph_of(builder.finish(), all);
  EXPECT_EQ(builder.finish().num_edges(), 0);
}

TEST_P(Build, TransposeGivesTheGraphByTheOtherEnd) {
  const Shape shape{90'000, 4000};
  Edges edges = random_edges(60'000, shape);
  std::fill_n(edges.destinations.begin(), 30'000, 3999);
  std::fill_n(edges.sources.begin() + 20'000, 20'000, 5);
  for (const Rows rows : {Rows::destination, Rows::source}) {
    for (const Order order : {Order::sorted, Order::input}) {
      Graph graph = build_csr(executor(), edges.sources, edges.destinations,
                              {rows, order, shape, IndexWidth::bits64, true});
      graph.base = 1;
      for (const IndexWidth width : {IndexWidth::automatic, IndexWidth::bits64}) {
        const Graph other = transpose(executor(), graph, width);
        EXPECT_EQ(other, (GraphProperties{shape.sources, shape.destinations,
                                          rows == Rows::source ? Rows::destination : Rows::source,
                                          Order::sorted, 1}));
        EXPECT_TRUE(other.edge_ids);
        expect_graph_of(other, edges);
      }
    }
  }
}

TEST_P(Build, TransposeRefusesAnUnsoundGraph) {
  Graph graph = build_csr(executor(), Values{0, 1}, Values{1, 0});
  graph.offsets = array_of({0, 3, 2}, ElementType::int32);
  EXPECT_THAT(message_of<DataError>([&] { transpose(executor(), graph); }), HasSubstr("row 1"));
}

// Offsets that pass through float32 would end at 148,151,712.
TEST_P(Build, TheLastOffsetIsExactAtFullSize) {
  const Workload workload{WorkloadKind::uniform, 9'805'926, 148'151'720};
  const EdgeList edges = generate_edges(executor(), workload);
  const Values counted = values_of(row_offsets(executor(), edges.destinations, workload.vertices));
  EXPECT_EQ(counted.back(), 148'151'720);
  const Graph graph = build_csr(executor(), edges.sources, edges.destinations,
                                {.vertices = Shape{workload.vertices, workload.vertices}});
  EXPECT_TRUE(same_values(values_of(graph.offsets), counted));
  EXPECT_EQ(reduce(executor(), graph.indices, Reduction::sum),
            reduce(executor(), edges.sources, Reduction::sum));
}

}  // namespace
}  // namespace csrforge::test
