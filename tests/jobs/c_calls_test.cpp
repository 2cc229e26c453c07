// The C interface. tests/packaging compiles its header as C.
#include "csrforge/csrforge.h"
#include "support/reference.hpp"

namespace csrforge::test {
namespace {

using CCalls = GraphTest;
CSRFORGE_ON_BOTH_DEVICES(CCalls);

Values values_in(const csrforge_array& array) {
  const auto* const values = static_cast<const std::int32_t*>(array.data);
  EXPECT_EQ(array.type, CSRFORGE_INT32);
  return {values, values + array.size};
}

TEST_P(CCalls, BuildSaveLoadAndReadGiveTheSameRows) {
  const std::vector<std::int32_t> columns{0, 2, 0, 2, 1, 1, 7, 8, 9};
  const auto column = [&](std::size_t at) {
    return csrforge_array{&columns[3 * at], 3, CSRFORGE_INT32};
  };
  const std::array arrays{column(0), column(1), column(2)};
  const std::string device = "device=" + executor().device().name();
  const std::array<const char*, 3> options{"--rows=source", device.c_str(), nullptr};
  const std::filesystem::path file = folder() / "graph.csr";
  std::array<csrforge_graph*, 3> graphs{};
  ASSERT_EQ(csrforge_build(arrays.data(), &arrays[1], &arrays[2], options.data(), graphs.data()),
            CSRFORGE_OK);
  ASSERT_EQ(csrforge_save(graphs[0], file.c_str()), CSRFORGE_OK);
  ASSERT_EQ(csrforge_load(file.c_str(), &graphs[1]), CSRFORGE_OK);
  ASSERT_EQ(csrforge_read(file.c_str(), nullptr, &graphs[2]), CSRFORGE_OK);
  for (csrforge_graph* const graph : graphs) {
    EXPECT_EQ(csrforge_num_edges(graph), 3);
    csrforge_array offsets{};
    csrforge_array values{};
    ASSERT_EQ(csrforge_successors(graph, &offsets, &values), CSRFORGE_OK);
    EXPECT_EQ(values_in(offsets), (Values{0, 2, 2, 3}));
    EXPECT_EQ(values_in(values), (Values{1, 2, 1}));
    ASSERT_EQ(csrforge_get_array(graph, "weights", &values), CSRFORGE_OK);
    EXPECT_EQ(values_in(values), (Values{9, 7, 8}));
    EXPECT_EQ(csrforge_get_array(graph, "labels", &values), CSRFORGE_DATA_ERROR);
    EXPECT_EQ(csrforge_predecessors(graph, &offsets, &values), CSRFORGE_USAGE_ERROR);
    EXPECT_THAT(csrforge_error(), testing::HasSubstr("--rows destination"));
    csrforge_free(graph);
  }
}

TEST_P(CCalls, AFailureGivesItsStatusAndNoGraph) {
  const std::filesystem::path file = file_with("0 1\n2\n");
  csrforge_graph* graph = nullptr;
  EXPECT_EQ(csrforge_load(file.c_str(), &graph), CSRFORGE_DATA_ERROR);
  EXPECT_THAT(csrforge_error(), testing::HasSubstr(file.string()));
  EXPECT_EQ(csrforge_read(nullptr, nullptr, &graph), CSRFORGE_USAGE_ERROR);
  for (const char* option : {"row=source", "rows=up", "shards=2"})
    EXPECT_EQ(csrforge_read(file.c_str(), std::array<const char*, 2>{option}.data(), &graph),
              CSRFORGE_USAGE_ERROR);
  EXPECT_EQ(graph, nullptr);
}

}  // namespace
}  // namespace csrforge::test
