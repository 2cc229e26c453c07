// Damage to a file of whole arrays is an error or another graph, and never a crash, a hang or a
// smaller graph. The sanitized build runs this too, and fuzz/formats_fuzzer.cpp goes further.

#include "support/reference.hpp"

namespace csrforge::test {
namespace {

class DamagedFormats : public GraphTest {
 protected:
  void damage(const std::string& name, const std::string& whole, bool may_be_cut = false) {
    const auto read = [&](const std::string& bytes) {
      // Renumbering keeps a huge id or count from asking for huge arrays.
      return read_graph(executor(), {file_with(bytes, name)}, {}, {.ids = Ids::compact})
          .graph.num_edges();
    };
    const std::int64_t edges = read(whole);
    int refused = 0;
    for (int round = 0; round < (on_gpu() ? 30 : 400); ++round) {
      std::string bytes = whole;
      const std::size_t at =
          random() % (round % 2 == 0 ? bytes.size() : std::min<std::size_t>(bytes.size(), 48));
      if (round % 5 == 0) {
        bytes.resize(std::max<std::size_t>(at, 16));
      } else {
        bytes[at] =
            static_cast<char>(round % 3 == 0 ? random() : bytes[at] ^ (1 << (random() % 8)));
      }
      try {
        const std::int64_t found = read(bytes);
        EXPECT_TRUE(found == edges || may_be_cut) << name << ", round " << round;
      } catch (const DataError&) {
        ++refused;
      }
    }
    EXPECT_GT(refused, 0) << name;
  }

  std::mt19937_64 random{19};
};
CSRFORGE_ON_BOTH_DEVICES(DamagedFormats);

TEST_P(DamagedFormats, ThatCsrforgeWrites) {
  const Edges edges{random_values(random, 61, 20), random_values(random, 61, 20)};
  for (const std::string name : {"g.sg", "g.wsg", "g.gr", "g.npz", "g.adj", "g.egr"}) {
    BuildOptions options{.drop_self_loops = true, .duplicates = Duplicates::first};
    options.symmetrize = name == "g.sg";
    if (name != "g.sg") options.random_weights = {1, 99};
    write_graph(executor(), build_csr(executor(), edges.sources, edges.destinations, options),
                folder() / name);
    // Text whose first word is damaged is an edge list, or no graph.
    damage(name, bytes_of(folder() / name), name == "g.adj");
  }
}

TEST_P(DamagedFormats, WebGraph) {
  const std::filesystem::path golden = CSRFORGE_TESTS_DIR "/golden/crawl";
  const auto copy_of = [&](const std::string& extension) {
    const std::string bytes = bytes_of(golden.string() + extension);
    return bytes_of(file_with(bytes, "g" + extension));
  };
  copy_of(".properties");
  damage("g.graph", copy_of(".graph"));
  copy_of(".offsets");
  damage("g.graph", copy_of(".graph"));
}

TEST_P(DamagedFormats, AdjacencyLists) {
  damage("g.adjlist", "# a note\n0 1 2 30\n1\r\n2 0 1 # more\n400 7 8 9 10 11 12\n", true);
}

}  // namespace
}  // namespace csrforge::test
