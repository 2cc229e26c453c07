// METIS and binary arrays give one answer however they are cut into pieces or shared among threads.
#include <fmt/format.h>

#include "builder/steps.hpp"
#include "formats/npy.hpp"
#include "support/pieces.hpp"
#include "support/reference.hpp"

namespace csrforge::test {
namespace {

using testing::HasSubstr;

struct MetisFile {
  std::string text;
  Edges edges;
  Values weights;
  LineCounts lines{.header = 1};
};

class HostFormats : public GraphTest {
 protected:
  std::string pick(std::initializer_list<const char*> choices) {
    return std::data(choices)[random() % choices.size()];
  }

  [[nodiscard]] ReadResult read(const std::filesystem::path& input, std::size_t piece_bytes,
                                int threads, const ReadOptions& options = {}) const {
    const Executor on = with_threads(threads);
    ReadSummary summary;
    RawEdges edges = read_in_pieces(on, {input}, options, {}, piece_bytes, summary);
    return {to_graph(build_whole(on, make_plan({.edge_ids = true}, edges), edges).rows), summary};
  }

  /// Vertex 0 is a hub, and the blanks, comments and line ends vary.
  MetisFile random_metis(int vertices, bool has_weights, int vertex_weights) {
    std::vector<Values> neighbours(vertices);
    std::int64_t edges = 0;
    for (int vertex = 1; vertex < vertices; ++vertex) {
      if (random() % 4 == 0) continue;
      const auto other = static_cast<std::int64_t>(random() % 2 == 0 ? 0 : random() % vertex);
      neighbours[vertex].push_back(other);
      neighbours[other].push_back(vertex);
      ++edges;
    }
    const std::string line_end = pick({"\n", "\r\n", "\r"});
    const auto gap = [&] { return pick({" ", " ", "\t", "          "}); };
    MetisFile file;
    file.text = fmt::format("{} {} {:d}{:d} {}{}", vertices, edges, vertex_weights > 0, has_weights,
                            vertex_weights, line_end);
    for (std::int64_t vertex = 0; vertex < vertices; ++vertex, ++file.lines.edge) {
      for (; random() % 5 == 0; ++file.lines.comment)
        file.text += pick({"%", "  % 1 2 3 4 5 6 7 8 9", "%%%%%%%%%%%%%%%%%%%%%%%%"}) + line_end;
      file.text += pick({"", "", "      "});
      for (int weight = 0; weight < vertex_weights; ++weight) file.text += "1" + gap();
      for (const std::int64_t other : neighbours[vertex]) {
        file.edges.add(vertex, other);
        file.weights.push_back((vertex * other) + 1);
        file.text += std::to_string(other + 1) + gap();
        if (has_weights) file.text += std::to_string(file.weights.back()) + gap();
      }
      file.text += line_end;
    }
    const int ending = static_cast<int>(random() % 3);
    file.text += std::array{"", "          ", "% The last line has no end."}[ending];
    file.lines.blank += ending == 1 ? 1 : 0;
    file.lines.comment += ending == 2 ? 1 : 0;
    return file;
  }

  Edges random_edges(std::int64_t size, std::int64_t below) {
    return {random_values(random, size, below), random_values(random, size, below)};
  }

  /// `type` is NumPy's, such as `>u2`.
  static std::string npy_of(const Edges& edges, const std::string& type, bool is_interleaved) {
    std::string file =
        is_interleaved ? npy_header(type, {edges.size(), 2}) : npy_header(type, {2, edges.size()});
    const int bytes = type[2] - '0';
    for (std::int64_t at = 0; at < 2 * edges.size(); ++at) {
      const bool is_source = is_interleaved ? at % 2 == 0 : at < edges.size();
      const std::int64_t id = (is_source ? edges.sources : edges.destinations)
                                  .at(is_interleaved ? at / 2 : at % edges.size());
      for (int byte = 0; byte < bytes; ++byte)
        file += static_cast<char>(id >> (8 * (type[0] == '>' ? bytes - 1 - byte : byte)));
    }
    return file;
  }

  std::mt19937_64 random{23};
};
CSRFORGE_ON_BOTH_DEVICES(HostFormats);

TEST_P(HostFormats, MetisPiecesMayEndAtAnyByte) {
  for (std::size_t piece_bytes = 0; piece_bytes <= 96; ++piece_bytes) {
    SCOPED_TRACE(piece_bytes);
    const bool has_weights = random() % 2 == 0;
    const MetisFile file =
        random_metis(piece_bytes == 0 ? 100'000 : 30, has_weights, static_cast<int>(random() % 4));
    const auto input = file_with(random() % 2 == 0 ? file.text : gzip(file.text), "a.graph");
    const auto [graph, summary] = read(input, piece_bytes, 1 + static_cast<int>(random() % 4));
    EXPECT_EQ(summary.lines, file.lines);
    expect_graph_of(graph, file.edges);
    ASSERT_EQ(graph.weights.has_value(), has_weights);
    if (!graph.weights || !graph.edge_ids) continue;
    Values weights;
    for (const std::int64_t edge : values_of(*graph.edge_ids))
      weights.push_back(file.weights[edge]);
    EXPECT_TRUE(same_values(values_of(*graph.weights), weights));
  }
}

TEST_P(HostFormats, MetisErrorsKeepTheirLine) {
  const std::string top = "3 2 1\n% A comment\n2 5 3 5\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"1 5 4 5\n1 x\n", ":4: the neighbour '4' is not one of 1 to 3"},
      {"1 5 % 5\n1 5\n", ":4: the neighbour '%' is not"},
      {"1 5\n1          \n", ":5: the last neighbour has no weight"},
      {"1 5\n1 5\n\n    1 5\n", ":7: the header announces 3 vertices, and this line"},
      {"1 5\n1 " + std::string(9000, '0') + "5\n", "is too long to be a number"},
      {"1 5\n1 6\n", "is not listed at both its ends with one weight"},
      {"1 5\n", "announces 3 vertices but 2 lines follow"}};
  for (const auto& [rest, message] : cases) {
    const auto input = file_with(top + rest, "a.graph");
    for (const std::size_t piece_bytes : {0, 5, 9, 14, 5000})
      EXPECT_THAT(message_of<DataError>([&] { return read(input, piece_bytes, 3); }),
                  HasSubstr(message));
  }
}

TEST_P(HostFormats, ArraysOfEveryTypeAndShape) {
  for (const std::string type : {"|u1", "<i2", ">u2", "<i4", ">i4", "<u8", ">i8"}) {
    for (const bool is_interleaved : {false, true}) {
      for (const std::size_t piece_bytes : {0, 1, 200}) {
        SCOPED_TRACE(fmt::format("{} {} {}", type, is_interleaved, piece_bytes));
        const Edges edges = random_edges(piece_bytes == 0 && type == "<i4" ? 150'001 : 77,
                                         type == "|u1" ? 256 : 30'000);
        const std::string file = npy_of(edges, type, is_interleaved);
        expect_graph_of(read(file_with(file), piece_bytes, 4).graph, edges);
        expect_graph_of(read(file_with(gzip(file)), piece_bytes, 3).graph, edges);
      }
    }
  }
}

TEST_P(HostFormats, AnArraysErrorIsItsFirst) {
  for (const bool is_interleaved : {false, true}) {
    Edges edges = random_edges(1000, 50);
    const std::string whole = npy_of(edges, "<i4", is_interleaved);
    edges.destinations[300] = -7;
    edges.sources[900] = -8;
    const std::vector<std::pair<std::string, std::string>> cases{
        {npy_of(edges, "<i4", is_interleaved), "edge 300 has the id -7"},
        {whole.substr(0, whole.size() - 1), "truncated inside an id"},
        {whole.substr(0, whole.size() - 8), "announces 1000 edges but the array is truncated"},
        {whole.substr(0, 1000), "announces 1000 edges but the array is truncated"},
        {whole + "12345678", "there are bytes after the array"}};
    for (const auto& [file, message] : cases) {
      for (const std::string& packed : {file, gzip(file)})
        EXPECT_THAT(message_of<DataError>([&] { return read(file_with(packed), 160, 4); }),
                    HasSubstr(message));
    }
  }
}

}  // namespace
}  // namespace csrforge::test
