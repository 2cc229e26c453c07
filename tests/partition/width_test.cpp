// Past 32 bits. A lowered threshold takes small graphs there. The disabled tests go at true size,
// and need some 80 GB: run them with --gtest_also_run_disabled_tests.
#include "core/element_types.hpp"
#include "formats/csr/file.hpp"
#include "jobs/route.hpp"
#include "partition/ranged_build.hpp"
#include "support/reference.hpp"

namespace csrforge::test {
namespace {

class LoweredThreshold : public GraphTest {
 protected:
  LoweredThreshold() { tuning.largest_narrow_value = 50'000; }

  /// Converts as `convert` does, with the lowered threshold.
  void convert(const std::filesystem::path& input, const std::filesystem::path& output,
               const ConvertOptions& options) const {
    Workspace workspace(executor().device(), options.resources, {}, tuning);
    save_csr(workspace.executor(),
             stream_of(run_route(workspace, {{{input}}, options.read, options.build}).graph),
             output, {});
  }

  std::mt19937_64 random{1};
};
CSRFORGE_ON_BOTH_DEVICES(LoweredThreshold);

TEST_P(LoweredThreshold, OffsetsWidenAndIndicesStay) {
  for (const std::int64_t size : {50'000, 50'001}) {
    const Edges edges{random_values(random, size, 3000), random_values(random, size, 3000)};
    const Graph graph =
        build_csr(executor(), edges.sources, edges.destinations, {.edge_ids = true});
    EXPECT_EQ(graph.offsets.type(), size > 50'000 ? ElementType::int64 : ElementType::int32);
    EXPECT_EQ(graph.indices.type(), ElementType::int32);
    EXPECT_EQ(row_offsets(executor(), edges.destinations, 3000).type(), graph.offsets.type());
    expect_graph_of(graph, edges);
    expect_graph_of(transpose(executor(), graph), edges);
  }
}

TEST_P(LoweredThreshold, VerticesPastItWidenIndicesAndInverses) {
  const Edges edges{random_values(random, 200'000, 90'000), random_values(random, 200'000, 90'000)};
  const Graph graph = build_csr(executor(), edges.sources, edges.destinations);
  EXPECT_EQ(graph.indices.type(), ElementType::int64);
  expect_graph_of(graph, edges);
  const Unique found = unique(executor(), edges.sources, {.inverse = true});
  const Values distinct = values_of(found.values);
  Values restored = elements_of<std::int64_t>(found.inverse.value_or(Array{}));
  for (std::int64_t& place : restored) place = distinct[place];
  EXPECT_TRUE(same_values(restored, edges.sources));
  const std::string lowered = to_json(graph_statistics(executor(), graph));
  const Executor usual = with_tuning(executor(), {});
  EXPECT_EQ(lowered,
            to_json(graph_statistics(usual, build_csr(usual, edges.sources, edges.destinations))));
}

TEST_P(LoweredThreshold, BatchesPastItAreBuiltByRanges) {
  Edges edges{random_values(random, 120'000, 3000), random_values(random, 120'000, 3000)};
  std::fill_n(edges.destinations.begin(), 50'000, 1700);
  Values positions(edges.size());
  std::iota(positions.begin(), positions.end(), 0);
  const EdgeTable all{array_of(edges.sources, ElementType::int32),
                      array_of(edges.destinations, ElementType::int32),
                      {{kWeights, array_of(positions, ElementType::int64)}}};
  for (const BuildOptions& options : {BuildOptions{.edge_ids = true},
                                      BuildOptions{.rows = Rows::source, .order = Order::input}}) {
    GraphBuilder builder(executor(), options);
    RawEdges raw{.declared = {.columns = schema_of(all.columns)}, .largest_id = 2999};
    for (std::int64_t begin = 0; begin < edges.size(); begin += 30'000) {
      const EdgeTable& batch = raw.batches.emplace_back(slice(all, begin, 30'000));
      builder.add(batch.sources, batch.destinations, batch.columns[0].values);
    }
    const Plan plan = make_plan(options, raw);
    const ReferenceGraph expected =
        reference_graph(edges, 3000, plan.layout.rows, plan.layout.order);
    for (const Graph& graph :
         {builder.finish(), to_graph(build_in_device_ranges(executor(), plan, raw).rows)}) {
      expect_graph(graph, expected);
      EXPECT_TRUE(same_values(values_of(graph.weights.value_or(Array{})), expected.edge_ids));
    }
  }
}

TEST_P(LoweredThreshold, MirroringAloneCrossesItAndMergingComesBack) {
  for (const std::int64_t vertices : {3000, 100}) {
    const std::filesystem::path input = folder() / "input.txt";
    generate_file(executor(), {WorkloadKind::uniform, vertices, 40'000}, input);
    ConvertOptions options{.build = {.edge_ids = true, .symmetrize = true},
                           .resources = {executor().device()}};
    convert(input, folder() / "whole.csr", options);
    EXPECT_EQ(load_csr(executor(), folder() / "whole.csr").offsets.type(),
              vertices > 100 ? ElementType::int64 : ElementType::int32);
    options.resources.memory_limit = options.resources.device_memory_limit = 2 << 20;
    convert(input, folder() / "ranged.csr", options);
    EXPECT_TRUE(bytes_of(folder() / "ranged.csr") == bytes_of(folder() / "whole.csr"));
    options.build.index_width = IndexWidth::bits32;
    if (vertices > 100) {
      EXPECT_THROW(convert(input, folder() / "narrow.csr", options), DataError);
    }
  }
}

using TrueSize = DeviceTest;
CSRFORGE_ON_BOTH_DEVICES(TrueSize);

std::int64_t sum_of(const Executor& executor, ArrayView values) {
  return std::get<std::int64_t>(reduce(executor, values, Reduction::sum));
}

TEST_P(TrueSize, DISABLED_PrimitivesPastTwoToThe32Items) {
  const Executor on = with_threads(0);
  constexpr std::int64_t kHalf = (std::int64_t{1} << 31) + 500;
  const Array ids = generate_edges(on, {WorkloadKind::uniform, 1000, 2 * kHalf}).sources;
  const Array counts = bincount(on, ids, 1000);
  const Values found = values_of(counts);
  std::int64_t total = 0;
  for (std::int64_t id = 0; id < 1000; ++id) total += id * found[id];
  EXPECT_EQ(sum_of(on, counts), ids.size());
  EXPECT_EQ(sum_of(on, ids), total);
  const std::int64_t last = sum_of(on, slice(ids, ids.size() - 100, 100));
  EXPECT_EQ(
      values_of(segmented_reduce(on, ids, Values{0, ids.size() - 100, ids.size()}, Reduction::sum)),
      (Values{total - last, last}));
  EXPECT_EQ(sum_of(on, segmented_reduce(on, ids, EqualSegments{2, kHalf}, Reduction::sum)), total);
  EXPECT_EQ(values_of(row_offsets(on, ids, 1000)).back(), ids.size());
  EXPECT_EQ(values_of(slice(exclusive_scan(on, ids), ids.size() - 100, 1)), Values{total - last});
  EXPECT_EQ(values_of(unique(on, ids, {.counts = true}).counts.value_or(Array{})), found);
}

TEST_P(TrueSize, DISABLED_PastTwoToThe31Vertices) {
  const Executor on = with_threads(0);
  constexpr std::int64_t kLast = (std::int64_t{1} << 31) + 7;
  const Graph graph =
      build_csr(on, Values{kLast, 3, kLast - 1, 5}, Values{kLast, kLast, 0, kLast - 1});
  EXPECT_EQ(values_of(graph.indices), (Values{kLast - 1, 5, 3, kLast}));
  EXPECT_EQ(values_of(slice(graph.offsets, kLast - 1, 3)), (Values{1, 2, 4}));
  EXPECT_EQ(values_of(slice(degrees(on, graph, Direction::out), kLast - 2, 3)), (Values{0, 1, 1}));
  EXPECT_EQ(values_of(slice(segmented_reduce(on, graph.indices, graph.offsets, Reduction::sum),
                            kLast, 1)),
            Values{kLast + 3});
}

TEST_P(TrueSize, DISABLED_MirroringAloneCrossesTwoToThe31Edges) {
  const Executor on = with_threads(0);
  const EdgeList edges =
      generate_edges(on, {WorkloadKind::uniform, 1 << 26, (1 << 30) + (1 << 20)});
  const Graph graph = build_csr(on, edges.sources, edges.destinations, {.symmetrize = true});
  EXPECT_EQ(graph.offsets.type(), ElementType::int64);
  EXPECT_EQ(graph.indices.type(), ElementType::int32);
  // Of so many possible pairs, only a few hundred repeat.
  EXPECT_NEAR(graph.num_edges(), 2 * edges.sources.size(), 5000);
  const GraphStatistics statistics = graph_statistics(on, graph);
  EXPECT_EQ(statistics.reciprocity, 1);
  EXPECT_EQ(statistics.duplicate_edges, 0);
  EXPECT_EQ(statistics.in_degree.histogram, statistics.out_degree.histogram);
}

TEST_P(TrueSize, DISABLED_AHubOfTwoToThe27Edges) {
  const Executor on = with_threads(0);
  constexpr std::int64_t kHub = 1 << 27;
  // One more edge between two other vertices gives the degrees a variance.
  std::vector<std::int32_t> sources(kHub + 1, 0);
  std::vector<std::int32_t> destinations(kHub + 1, 1);
  sources.back() = 2;
  destinations.back() = 3;
  const GraphStatistics statistics = graph_statistics(on, build_csr(on, sources, destinations));
  EXPECT_NEAR(statistics.assortativity.value_or(9), 1, 1e-12);
  EXPECT_DOUBLE_EQ(statistics.in_degree.stddev,
                   std::sqrt((3.0 * kHub * kHub) - (2.0 * kHub) + 3) / 4);
}

}  // namespace
}  // namespace csrforge::test
