// Reading compressed files the GPU's way gives the graph, or the error, that ISA-L on the CPU
// gives.
#include <archive.h>
#include <archive_entry.h>

#include <fstream>

#include "builder/steps.hpp"
#include "jobs/job.hpp"
#include "support/deflating.hpp"
#include "support/pieces.hpp"
#include "support/support.hpp"

namespace csrforge::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using Members = std::vector<std::pair<std::string, std::string>>;

std::string archive_of(const Members& members, int (*set_format)(archive*)) {
  std::size_t size = 1 << 16;
  for (const auto& [name, content] : members) size += 2 * content.size();
  std::string bytes(size, '\0');
  archive* const writer = archive_write_new();
  set_format(writer);
  archive_write_set_bytes_in_last_block(writer, 1);
  archive_write_open_memory(writer, bytes.data(), bytes.size(), &size);
  for (const auto& [name, content] : members) {
    archive_entry* const entry = archive_entry_new();
    archive_entry_set_pathname(entry, name.c_str());
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, std::ssize(content));
    archive_write_header(writer, entry);
    archive_write_data(writer, content.data(), content.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  return bytes.substr(0, size);
}

std::string zip_of(const Members& members) {
  return archive_of(members, archive_write_set_format_zip);
}
std::string tar_of(const Members& members) {
  return archive_of(members, archive_write_set_format_ustar);
}

class CompressedRead : public DeviceTest {
 protected:
  CompressedRead() {
    tuning.gpu_inflates_from = 0;
    tuning.most_inflate_bytes = std::size_t{4} << 20;
    tuning.cpu_works_as_gpu = true;
  }

  struct Outcome {
    /// This is the stored graph and its summary, or the error.
    std::string result;
    std::vector<std::string> stages;
  };

  [[nodiscard]] Outcome read(const Executor& on, const fs::path& input,
                             std::size_t piece_bytes) const {
    Outcome outcome;
    try {
      ReadSummary summary;
      const RawEdges edges = read_in_pieces(on, {input}, {}, {}, piece_bytes, summary);
      save_csr(on, to_graph(build_whole(on, make_plan({.edge_ids = true}, edges), edges).rows),
               folder() / "graph.csr");
      outcome.result = to_json(summary) + bytes_of(folder() / "graph.csr");
      for (const Timing& timing : summary.timings) outcome.stages.push_back(timing.stage);
    } catch (const DataError& error) {
      outcome.result = std::string("error: ") + error.what();
    }
    return outcome;
  }

  /// Returns what this device gave, once that is known to be what ISA-L gives.
  Outcome same_as_isal(const std::string& bytes, std::size_t piece_bytes = 0) {
    const fs::path input = file_with(bytes, "input");
    const Outcome expected = read(Executor({.threads = 2}), input, 0);
    Outcome found = read(executor(), input, piece_bytes);
    EXPECT_TRUE(found.result == expected.result)
        << printable(found.result.substr(0, 200)) << "\nis not\n"
        << printable(expected.result.substr(0, 200));
    return found;
  }

  /// `row` gets two ids.
  template <class Row>
  std::string rows(std::size_t bytes, Row row) {
    std::string text;
    while (text.size() < bytes) {
      const std::string source = std::to_string(1 + (random() % 90'000));
      text += row(source, std::to_string(1 + (random() % 90'000)));
    }
    return text;
  }

  std::string pairs(std::size_t bytes) {
    return rows(bytes, [](const auto& a, const auto& b) { return a + "\t" + b + "\n"; });
  }

  std::mt19937_64 random{3};
};
CSRFORGE_ON_BOTH_DEVICES(CompressedRead);

TEST_P(CompressedRead, EveryKindOfText) {
  constexpr std::size_t kBytes = 1'100'000;
  const std::string entries =
      rows(kBytes, [](const auto& a, const auto& b) { return a + " " + b + " 0." + a + "\n"; });
  const std::string count = std::to_string(std::ranges::count(entries, '\n'));
  const std::vector<std::string> texts{
      "# A comment\n" + pairs(kBytes) + "\n# Another\n7 8",
      "%%MatrixMarket matrix coordinate real general\n90000 90000 " + count + "\n" + entries,
      "source,target\r\n" +
          rows(kBytes,
               [](const auto& a, const auto& b) { return "v" + a + ",\"w," + b + "\"\r\n"; }),
      rows(kBytes, [](const auto& a, const auto& b) { return a + " " + b + "\r"; }),
      "source,target,note\n" + rows(kBytes, [&](const auto& a, const auto& b) {
        const std::uint64_t kind = random() % 3000;
        return a + "," + b +
               (kind == 0   ? ",\"1,2\n3,4\""
                : kind == 1 ? "," + std::string(20'000, 'x')
                            : ",") +
               "\n";
      })};
  for (const std::string& text : texts) {
    for (const std::size_t piece_bytes : {0, 9001}) {
      const Outcome found = same_as_isal(by_zlib(text, {.level = 1}), piece_bytes);
      EXPECT_THAT(found.stages, ElementsAre("inflate_gpu")) << found.result.substr(0, 200);
    }
  }
}

TEST_P(CompressedRead, PiecesMayEndAtAnyByte) {
  const std::string text =
      pairs(300) + rows(300, [](const auto& a, const auto& b) { return a + "\t" + b + "\r\n\r"; });
  for (std::size_t piece_bytes = 1; piece_bytes < 40; ++piece_bytes)
    EXPECT_THAT(same_as_isal(by_zlib(text), piece_bytes).stages, ElementsAre("inflate_gpu"));
}

TEST_P(CompressedRead, MembersOfArchives) {
  const std::string text = pairs(1'500'000);
  const std::string notes = "Notes\n" + pairs(1'000'000);
  std::string array = "\x93NUMPY\x01" + std::string("\0\x46\0", 3) +
                      "{'descr': '<i2', 'fortran_order': False, 'shape': (2, 400000), }";
  array.resize(80, ' ');
  for (int id = 0; id < 800'000; ++id)
    array += {static_cast<char>(random()), static_cast<char>(random() % 9)};
  for (const Members& members :
       std::vector<Members>{{{"edges.txt", text}},
                            {{"edge_index.npy", array}},
                            {{"README", notes}, {"out.edges", text}, {"LICENSE", notes}},
                            {{"g.e", text}, {"g.properties", "graph.g.directed = false\n"}}}) {
    for (const std::string& packed : {zip_of(members), by_zlib(tar_of(members), {.level = 1})}) {
      const Outcome found = same_as_isal(packed);
      EXPECT_THAT(found.stages, ElementsAre("inflate_gpu")) << found.result.substr(0, 200);
    }
  }
  EXPECT_THAT(
      same_as_isal(by_zlib(tar_of({{"out.a", text}, {"README", notes}, {"out.b", "0 1\n"}})))
          .result,
      HasSubstr("exactly one graph"));
}

TEST_P(CompressedRead, TheHostTakesOverWhereTheDeviceDeclines) {
  const std::string text = pairs(1'500'000);
  const auto declined_from = [](const std::string& bytes, std::size_t at) {
    return by_zlib(bytes.substr(0, at), {.level = 1}) +
           by_zlib(bytes.substr(at), {.flush_every = 20});
  };
  EXPECT_THAT(same_as_isal(declined_from(text, 0)).stages, ElementsAre("inflate_cpu"));
  EXPECT_THAT(same_as_isal(declined_from(text, 1'300'003)).stages,
              ElementsAre("inflate_gpu", "inflate_cpu"));
  // Here it declines only after the graph, among the tar's later members.
  const std::string tar = tar_of({{"g.e", text},
                                  {"README", pairs(1'500'000)},
                                  {"g.properties", "graph.g.directed = false\n"}});
  const Outcome found = same_as_isal(declined_from(tar, tar.size() - 200'000));
  EXPECT_THAT(found.stages, ElementsAre("inflate_gpu", "inflate_cpu"));
  EXPECT_THAT(found.result, HasSubstr(R"("warnings":[])"));
}

TEST_P(CompressedRead, ABadRowNamesItsLineUnlessDamageFollows) {
  const std::string top = pairs(900'000);
  std::string packed = by_zlib(top + "1\tx\n" + pairs(900'000), {.level = 1});
  EXPECT_THAT(same_as_isal(packed).result,
              HasSubstr(":" + std::to_string(std::ranges::count(top, '\n') + 1) + ": 'x'"));
  packed[packed.size() - 5] ^= 1;
  EXPECT_THAT(same_as_isal(packed).result, HasSubstr("fails its checksum"));
}

TEST_P(CompressedRead, DamageAnywhereGivesTheSameError) {
  const std::string text = pairs(700'000);
  const Members members{{"out.edges", text}, {"README", pairs(100'000)}};
  int errors = 0;
  for (const std::string& whole :
       {by_zlib(text, {.level = 1}), zip_of(members), by_zlib(tar_of(members), {.level = 1})}) {
    for (int turn = 0; turn < 8; ++turn) {
      std::string packed = whole;
      const std::size_t at = turn < 6 ? random() % packed.size() : packed.size() - turn;
      if (turn % 3 == 0) packed.resize(at);
      if (turn % 3 != 0) packed[at] = static_cast<char>(packed[at] ^ (1 << (random() % 8)));
      errors += same_as_isal(packed).result.starts_with("error: ") ? 1 : 0;
    }
  }
  EXPECT_GE(errors, 18);
}

TEST_P(CompressedRead, TheGpuIsChosenSoonerForGzipAndForNames) {
  // The choice reads the top of a file and a piece from its middle, so the rest can be holes.
  const auto is_chosen = [&](const std::string& top, std::uintmax_t megabytes,
                             std::size_t copies = 1) {
    const fs::path input = file_with(top);
    fs::resize_file(input, megabytes << 19);
    {
      std::ofstream middle(input, std::ios::app | std::ios::binary);
      for (std::size_t bytes = 0; bytes < 8192; bytes += top.size()) middle << top;
    }
    fs::resize_file(input, megabytes << 20);
    return gpu_is_worth_starting(std::vector(copies, input), false, 16);
  };
  EXPECT_FALSE(is_chosen("100000 200000\n", 1000));
  EXPECT_TRUE(is_chosen("100000 200000\n", 2000));
  EXPECT_FALSE(is_chosen("user10 user20\n", 50));
  EXPECT_TRUE(is_chosen("user10 user20\n", 500));
  EXPECT_FALSE(is_chosen(gzip("0 1\n"), 40));
  EXPECT_TRUE(is_chosen(gzip("0 1\n"), 150));
  EXPECT_TRUE(is_chosen(zip_of({{"a.txt", "0 1\n"}}), 150));
  // The CPU inflates several files side by side.
  EXPECT_FALSE(is_chosen(gzip("0 1\n"), 20, 16));
  // The host reads many small parts for a GPU too.
  EXPECT_FALSE(is_chosen("100000 200000\n", 1, 2000));
  EXPECT_TRUE(is_chosen("100000 200000\n", 1, 4000));
  EXPECT_TRUE(is_chosen("user10 user20\n", 1, 1000));
}

}  // namespace
}  // namespace csrforge::test
