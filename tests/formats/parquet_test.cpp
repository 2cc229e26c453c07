// Parquet on the device and on the host. Row i of each golden file has src = i * i % 97,
// dst = 7 * i % 101, weight = i % 8 / 4, name = "v" + i * i % 53, other = "v" + i, kind = "buy",
// "see" or "" in turn, ms = i seconds, ns = 5 * i microseconds and count = i % 5 - 2.
#include <gmock/gmock.h>

#include <numeric>

#include "formats/parquet/device_reader.hpp"
#include "support/reference.hpp"

namespace csrforge::test {
namespace {

using testing::HasSubstr;

class Parquet : public GraphTest {
 protected:
  Parquet() {
    tuning.gpu_inflates_from = 0;
    tuning.cpu_works_as_gpu = true;
    tuning.most_inflate_bytes = std::size_t{16} << 20;
  }

  static std::filesystem::path golden(const std::string& writer) {
    return CSRFORGE_TESTS_DIR "/golden/parquet/" + writer + ".parquet";
  }

  /// Returns the stored graph and its summary, or the error.
  [[nodiscard]] std::string outcome(const Executor& on, const std::filesystem::path& file,
                                    const ReadOptions& read, const BuildOptions& build) const try {
    const ReadResult result = read_graph(on, {file}, read, build);
    return to_json(result.summary) + stored(on, result.graph);
  } catch (const DataError& error) {
    return std::string("error: ") + error.what();
  }

  [[nodiscard]] std::string stored(const Executor& on, const Graph& graph) const {
    save_csr(on, graph, folder() / "graph.csr");
    return bytes_of(folder() / "graph.csr");
  }

  const std::vector<ReadOptions> readings{
      {.source = "src",
       .target = "dst",
       .weight = "weight",
       .attributes = {{"count"}, {"ms"}, {"ns"}}},
      {.source = "name", .target = "other", .drop_weights = true, .attributes = {{"kind"}}},
      {.source = "dst", .target = "kind", .weight = "count"}};
  const Executor host{{.threads = 2}};
};
CSRFORGE_ON_BOTH_DEVICES(Parquet);

TEST_P(Parquet, EachWritersFileGivesItsEdges) {
  for (const auto& [writer, rows] :
       {std::pair("pyarrow", 400), {"duckdb", 400}, {"encodings", 120}}) {
    Edges edges;
    for (std::int64_t row = 0; row < rows; ++row) {
      edges.sources.push_back(row * row % 97);
      edges.destinations.push_back(7 * row % 101);
    }
    const Graph graph =
        read_graph(executor(), {golden(writer)}, readings[0], {.edge_ids = true, .ids = Ids::keep})
            .graph;
    expect_graph_of(graph, edges);
    Values times = values_of(graph.edge_ids.value_or(Array{}));
    for (std::int64_t& time : times) time *= 5;
    EXPECT_TRUE(same_values(values_of(graph.attribute("ns").values), times)) << writer;
  }
}

TEST_P(Parquet, TheDeviceTakesUsualPagesAndLeavesTheRest) {
  const auto decoded = [&](const std::string& writer, std::int64_t most_bytes = 1 << 20) {
    const parquet::ParquetFile file(golden(writer));
    NameTable names(executor());
    const parquet::DeviceJob job{
        executor(),
        names,
        {{&file.field("dst")}, {&file.field("other"), ElementType::int64, ValueKind::text}},
        most_bytes};
    Values ids;
    parquet::decode_groups(
        file, job, 0, std::ssize(file.groups), [&](const parquet::DeviceGroups& some) {
          if (!some.columns.empty())
            std::ranges::copy(values_of(some.columns[0]), std::back_inserter(ids));
        });
    return ids;
  };
  Values expected(400);
  for (std::int64_t row = 0; std::int64_t& id : expected) id = 7 * row++ % 101;
  EXPECT_TRUE(same_values(decoded("pyarrow"), expected));
  EXPECT_TRUE(same_values(decoded("duckdb"), expected));
  EXPECT_EQ(decoded("encodings"), Values{});
  // The groups have 250 and 150 rows, so these take one at a time, and then only the second.
  EXPECT_TRUE(same_values(decoded("pyarrow", 16'000), expected));
  EXPECT_TRUE(
      same_values(decoded("pyarrow", 10'000), Values(expected.begin() + 250, expected.end())));
}

TEST_P(Parquet, TheDeviceGivesWhatTheHostDoesAlsoForDamage) {
  std::mt19937_64 random(30);
  const std::vector<BuildOptions> builds{
      {.ids = Ids::compact, .where = {"count >= 0"}}, {}, {.bipartite = true}};
  int refused = 0;
  for (int round = 0; round < (on_gpu() ? 120 : 600); ++round) {
    std::string bytes =
        bytes_of(golden(std::array{"pyarrow", "duckdb", "encodings"}.at(round % 3)));
    for (int changes = round < 9 ? 0 : 1 + (round % 4); changes > 0; --changes)
      bytes[random() % bytes.size()] = static_cast<char>(random());
    const std::filesystem::path file = file_with(bytes, "edges.parquet");
    const int choice = round / 3 % 3;
    const std::string expected = outcome(host, file, readings[choice], builds[choice]);
    EXPECT_TRUE(outcome(executor(), file, readings[choice], builds[choice]) == expected) << round;
    const bool is_refused = expected.starts_with("error: ");
    EXPECT_TRUE(round >= 9 || is_refused == (choice == 2)) << expected.substr(0, 200);
    EXPECT_TRUE(!is_refused || expected.find("edges.parquet") != std::string::npos) << expected;
    refused += is_refused && choice < 2 ? 1 : 0;
  }
  EXPECT_GT(refused, 5);
}

TEST_P(Parquet, ItsOwnFileComesBackAndItsChecksumsFindDamage) {
  std::mt19937_64 random(31);
  const Edges edges{random_values(random, 700'000, 1L << 20),
                    random_values(random, 700'000, 1L << 20)};
  const std::filesystem::path file = folder() / "edges.parquet";
  write_graph(executor(), build_csr(executor(), edges.sources, edges.destinations), file);
  std::filesystem::remove(folder() / "edges.parquet.csrforge.json");
  expect_graph_of(read_graph(executor(), {file}, {}, {.ids = Ids::keep}).graph, edges);
  std::string bytes = bytes_of(file);
  const parquet::Chunk chunk = parquet::ParquetFile(file).groups.at(4).chunks.at(1);
  bytes[chunk.offset + (chunk.stored_bytes / 2)] ^= 1;
  EXPECT_THAT(outcome(executor(), file_with(bytes, "edges.parquet"), {}, {}),
              HasSubstr("edges.parquet: row group 4 (counting from 0) of the column 'target' is "
                        "damaged: a page does not match its checksum"));
}

/// A stream of `from` and `to`, whose batch k is a path of `kRows` edges from k * `kRows` on.
struct PathStream {
  static constexpr std::int64_t kRows = 5000;

  struct Batch {
    Values ids = Values(kRows + 1);
    std::array<const void*, 2> buffers{nullptr, ids.data()};
    std::array<ArrowArray, 2> columns{
        {{.length = kRows, .n_buffers = 2, .buffers = buffers.data()},
         {.length = kRows, .offset = 1, .n_buffers = 2, .buffers = buffers.data()}}};
    std::array<ArrowArray*, 2> children{columns.data(), &columns[1]};
    std::shared_ptr<int> alive;
  };

  static int next(ArrowArrayStream* stream, ArrowArray* array) {
    auto& self = *static_cast<PathStream*>(stream->private_data);
    *array = {};
    if (self.given == self.batches) return self.fails ? EIO : 0;
    auto* const batch = new Batch{.alive = self.alive};
    std::iota(batch->ids.begin(), batch->ids.end(), kRows * self.given++);
    *array = {.length = kRows,
              .n_children = 2,
              .children = batch->children.data(),
              .release = [](ArrowArray* done) { delete static_cast<Batch*>(done->private_data); },
              .private_data = batch};
    return 0;
  }

  ArrowArrayStream open() {
    const auto describe = [](ArrowArrayStream* stream, ArrowSchema* schema) {
      *schema = {.format = "+s",
                 .n_children = 2,
                 .children = static_cast<PathStream*>(stream->private_data)->listed.data()};
      return 0;
    };
    return {describe, next, [](ArrowArrayStream*) { return "the query failed"; },
            [](ArrowArrayStream*) {}, this};
  }

  std::int64_t batches = 0;
  bool fails = false;
  std::int64_t given = 0;
  std::shared_ptr<int> alive = std::make_shared<int>();
  std::array<ArrowSchema, 2> fields{{{"l", "to"}, {"l", "from"}}};
  std::array<ArrowSchema*, 2> listed{fields.data(), &fields[1]};
};

TEST_P(Parquet, AnArrowStreamIsReadByItsColumnsNamesAndReleased) {
  for (const std::int64_t batches : {0, 1, 9}) {
    PathStream path{batches};
    ArrowArrayStream stream = path.open();
    Edges edges{Values(batches * PathStream::kRows), Values(batches * PathStream::kRows)};
    std::iota(edges.sources.begin(), edges.sources.end(), 1);
    std::iota(edges.destinations.begin(), edges.destinations.end(), 0);
    const Graph graph = read_table(executor(), stream, {}, {.edge_ids = true}).graph;
    EXPECT_EQ(graph.num_edges(), batches * PathStream::kRows);
    expect_graph_of(graph, edges);
    EXPECT_EQ(stream.release, nullptr);
    EXPECT_EQ(path.alive.use_count(), 1);
  }
  PathStream path{7, true};
  ArrowArrayStream stream = path.open();
  EXPECT_THAT(message_of<DataError>([&] { read_table(executor(), stream); }),
              HasSubstr("the query failed"));
}

}  // namespace
}  // namespace csrforge::test
