#include <fstream>

#include "core/element_types.hpp"
#include "support/reference.hpp"

namespace csrforge::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class CsrFile : public GraphTest {
 protected:
  [[nodiscard]] std::filesystem::path path() const { return folder() / "graph.csr"; }

  /// The graph in golden/version1.csr.
  [[nodiscard]] Graph small_graph() const {
    Graph graph = build_csr(executor(), small_edges.sources, small_edges.destinations,
                            {.rows = Rows::source, .vertices = Shape{4, 5}, .edge_ids = true});
    graph.base = 1;
    return graph;
  }

  [[nodiscard]] std::string small_file() const {
    save_csr(executor(), small_graph(), path());
    return bytes_of(path());
  }

  void expect_small_graph(const Graph& graph) const {
    EXPECT_EQ(graph, (GraphProperties{4, 5, Rows::source, Order::sorted, 1}));
    EXPECT_TRUE(graph.edge_ids);
    expect_graph_of(graph, small_edges);
  }

  [[nodiscard]] std::string refusal_of(std::string_view bytes) const {
    return message_of<DataError>([&] { load_csr(executor(), file_with(bytes, "bad.csr")); });
  }

  Edges small_edges{{2, 0, 2, 1, 0}, {1, 4, 1, 1, 3}};
};
CSRFORGE_ON_BOTH_DEVICES(CsrFile);

TEST_P(CsrFile, Version1StaysReadable) {
  const std::filesystem::path golden = CSRFORGE_TESTS_DIR "/golden/version1.csr";
  expect_small_graph(load_csr(executor(), golden));
  save_csr(executor(), load_csr(executor(), golden), folder() / "again.csr");
  expect_small_graph(load_csr(executor(), folder() / "again.csr"));
}

TEST_P(CsrFile, RoundTripsAtPieceBoundariesWithTheCpusBytes) {
  std::mt19937_64 random(1);
  for (const std::int64_t size : {0, 1, 1 << 18, (1 << 20) + 1}) {
    const Edges edges{random_values(random, size, 1L << 40), random_values(random, size, 1001)};
    const BuildOptions options{
        .order = Order::input, .vertices = Shape{1L << 40, 1002}, .edge_ids = true};
    save_csr(executor(), build_csr(executor(), edges.sources, edges.destinations, options), path());
    const Graph loaded = load_csr(executor(), path());
    EXPECT_EQ(loaded.device(), executor().device());
    expect_graph_of(loaded, edges);
    const Executor one_core({.threads = 1});
    save_csr(one_core, build_csr(one_core, edges.sources, edges.destinations, options),
             folder() / "cpu.csr");
    EXPECT_TRUE(bytes_of(path()) == bytes_of(folder() / "cpu.csr"));
  }
  const CsrInfo info = read_csr_info(path());
  EXPECT_EQ(info.num_edges, (1 << 20) + 1);
  EXPECT_EQ(info.arrays.front().offset, 4096);
  EXPECT_THAT(info.arrays, ElementsAre(testing::Field(&StoredArray::name, "indices"),
                                       testing::Field(&StoredArray::name, "offsets"),
                                       testing::Field(&StoredArray::name, "edge_ids")));
}

TEST_P(CsrFile, EverySingleByteChangeIsAnErrorOrTheSameGraph) {
  const std::string good = small_file();
  const std::size_t padding = good.find("}}  ") + 4;
  std::fstream file(path(), std::ios::in | std::ios::out | std::ios::binary);
  int accepted = 0;
  for (std::size_t at = 0; at < good.size(); ++at) {
    // The padding is thousands of spaces, all alike to the reader, so they share the values out.
    const bool is_padding = at >= padding && at < 4095;
    const int step = is_padding || on_gpu() ? 61 : 1;
    for (int change = 1 + static_cast<int>(at % step); change < 256; change += step) {
      std::string bytes = good;
      bytes[at] = static_cast<char>(bytes[at] ^ change);
      try {
        file.seekp(0).write(bytes.data(), std::ssize(bytes)).flush();
        const Graph graph = load_csr(executor(), path());
        expect_small_graph(graph);
        ++accepted;
      } catch (const DataError& error) {
        ASSERT_THAT(error.what(), HasSubstr("graph.csr: "));
      }
    }
  }
  EXPECT_GT(accepted, 0) << "other white space in the padding is harmless";
}

TEST_P(CsrFile, EveryTruncationAndAnExtensionAreErrors) {
  const std::string good = small_file();
  for (std::size_t size = 0; size < good.size(); ++size) {
    ASSERT_THAT(refusal_of(good.substr(0, size)), HasSubstr(size > 8 ? "truncated" : "not a .csr"))
        << size;
  }
  EXPECT_THAT(refusal_of(good + '\0'), HasSubstr("after its last array"));
}

TEST_P(CsrFile, ANewerVersionIsRefusedByName) {
  std::string bytes = small_file();
  bytes[bytes.find(R"("version":"3")") + 11] = '7';
  EXPECT_THAT(refusal_of(bytes), HasSubstr("version 7"));
}

TEST_P(CsrFile, StructureIsCheckedUnlessTheCallerOptsOut) {
  const auto refusal_with = [&](Array Graph::* array, const Values& values) {
    Graph graph = small_graph();
    graph.*array = array_of(values, ElementType::int32);
    save_csr(executor(), graph, path());
    EXPECT_EQ(values_of(load_csr(executor(), path(), {.verify = false}).*array), values);
    return refusal_of(bytes_of(path()));
  };
  EXPECT_THAT(refusal_with(&Graph::offsets, {0, 3, 2, 5, 5}), HasSubstr("offsets"));
  EXPECT_THAT(refusal_with(&Graph::offsets, {0, 2, 3, 5, 6}), HasSubstr("offsets"));
  EXPECT_THAT(refusal_with(&Graph::indices, {3, 5, 1, 1, 1}), HasSubstr("vertex 5 of 5"));
  EXPECT_THAT(refusal_with(&Graph::indices, {4, 3, 1, 1, 1}), HasSubstr("row 0 is not sorted"));
}

TEST_P(CsrFile, ChangingALoadedGraphLeavesTheFileAlone) {
  const std::string before = small_file();
  const Graph graph = load_csr(executor(), path());
  copy(executor(), std::vector<std::int32_t>(5, 0), graph.indices);
  EXPECT_EQ(bytes_of(path()), before);
}

TEST_P(CsrFile, CancellingAtAnyReportLeavesOnlyTheOlderFile) {
  struct Cancelled {};
  ASSERT_EQ(file_with("older", "graph.csr"), path());
  for (int allowed = 0;; ++allowed) {
    try {
      save_csr(executor(), small_graph(), path(), [left = allowed](const Progress&) mutable {
        if (left-- == 0) throw Cancelled{};
      });
      EXPECT_GE(allowed, 3);
      break;
    } catch (const Cancelled&) {
      EXPECT_EQ(bytes_of(path()), "older");
      EXPECT_THAT(files_in_folder(), ElementsAre("graph.csr"));
    }
  }
  expect_small_graph(load_csr(executor(), path()));
}

TEST_P(CsrFile, LargeArraysAreCheckedOnTheirWayToTheDevice) {
  const EdgeList edges = generate_edges(executor(), {WorkloadKind::uniform, 1000, 1'400'000});
  const Graph graph = build_csr(executor(), edges.sources, edges.destinations);
  save_csr(executor(), graph, path());
  EXPECT_TRUE(
      same_values(values_of(load_csr(executor(), path()).indices), values_of(graph.indices)));
  const auto refusal = [&] { return message_of<DataError>([&] { load_csr(executor(), path()); }); };
  std::fstream(path(), std::ios::in | std::ios::out).seekp(-1, std::ios::end).put(1);
  EXPECT_THAT(refusal(), HasSubstr("fails its checksum"));

  copy(executor(), std::vector<std::int32_t>{0}, slice(graph.indices, graph.num_edges() - 1, 1));
  save_csr(executor(), graph, path());
  EXPECT_THAT(refusal(), HasSubstr("row 999 is not sorted"));
}

}  // namespace
}  // namespace csrforge::test
