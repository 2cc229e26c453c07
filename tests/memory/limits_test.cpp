// Whatever the limits, a conversion gives the bytes that an unlimited one gives.
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <sstream>

#include "formats/csr/file.hpp"
#include "jobs/route.hpp"
#include "options/options.hpp"
#include "support/support.hpp"
#include "support/watched_memory.hpp"

namespace {

std::atomic<int> writes_until_failure = -1;

}  // namespace

/// Stands in for the C library's in this program, so that a test can fail any one write.
extern "C" ssize_t pwrite(int descriptor, const void* bytes, size_t size, off_t offset) {
  const int turn = writes_until_failure >= 0 ? writes_until_failure.fetch_sub(1) : -1;
  if (turn != 0) return syscall(SYS_pwrite64, descriptor, bytes, size, offset);
  errno = ENOSPC;
  return -1;
}

namespace csrforge::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::size_t kTight = std::size_t{2} << 20;

enum class Spelling : std::uint8_t { dense, sparse, names };

std::int64_t open_files() { return std::distance(fs::directory_iterator("/proc/self/fd"), {}); }

class Limits : public DeviceTest {
 protected:
  /// With weights. A third of the edges end at one vertex, and half of those are one edge.
  [[nodiscard]] fs::path input(std::int64_t edges, Spelling spelling = Spelling::dense) const {
    std::mt19937_64 random(edges);
    std::ostringstream text;
    text << "source,target,weight\n";
    for (std::int64_t edge = 0; edge < edges; ++edge) {
      const std::uint64_t kind = random() % 6;
      for (const std::uint64_t id :
           {kind == 0 ? 7 : random() % 900, kind < 2 ? 500 : random() % 1000})
        text << (spelling == Spelling::names ? "v" : "")
             << static_cast<std::int64_t>(spelling == Spelling::sparse ? id * 0x9e3779b97f4a7c15
                                                                       : id)
             << ',';
      text << static_cast<double>(random() % 1000) / 7 << '\n';
    }
    return file_with(text.str());
  }

  [[nodiscard]] ConvertOptions options_of(const std::string& words) const {
    ConvertOptions options{
        .resources = {.device = executor().device(), .threads = 2, .temp_dir = folder()}};
    std::istringstream list(words);
    for (std::string word; list >> word;) {
      const std::size_t sign = word.find('=');
      set_option(options, word.substr(0, sign),
                 sign == std::string::npos ? "true" : word.substr(sign + 1));
    }
    return options;
  }

  [[nodiscard]] Resources limited(Resources resources, std::size_t limit = kTight) const {
    (on_gpu() ? resources.device_memory_limit : resources.memory_limit) = limit;
    return resources;
  }

  void expect_same(const std::vector<fs::path>& inputs, const std::string& words,
                   const std::string& output = "graph.csr", std::size_t limit = kTight) const {
    ConvertOptions options = options_of(words);
    // Both runs write the same path, since a warning may name it.
    const ConvertSummary whole = convert(inputs, folder() / output, options);
    const std::string whole_bytes = bytes_of(folder() / output);
    fs::remove(folder() / output);
    options.resources = limited(options.resources, limit);
    const ConvertSummary ranged = convert(inputs, folder() / output, options);
    EXPECT_TRUE(bytes_of(folder() / output) == whole_bytes) << words;
    EXPECT_EQ(to_json(ranged), to_json(whole)) << words;
  }
};
CSRFORGE_ON_BOTH_DEVICES(Limits);

TEST_P(Limits, ChangeNoByteWithAnyOption) {
  const fs::path edges = input(250'000);
  for (const char* words :
       {"weight=none", "rows=source edge-ids index-width=64", "order=input edge-ids",
        "symmetrize edge-ids", "symmetrize duplicates=keep order=input weight=none",
        "drop-self-loops duplicates=last edge-ids index-width=32",
        "duplicates=sum weight-type=float32", "duplicates=mean rows=source",
        "duplicates=sum weight=none", "duplicates=max symmetrize",
        "vertices=900x150000 weight=none", "bipartite"}) {
    expect_same({edges}, words);
  }
}

TEST_P(Limits, ChangeNoByteWithRenumbering) {
  for (const Spelling spelling : {Spelling::sparse, Spelling::names}) {
    const fs::path edges = input(80'000, spelling);
    const fs::path labels =
        file_with(spelling == Spelling::names ? "v500\nunused\n" : "12\n0\n", "labels.txt");
    for (const std::string& words :
         {std::string("edge-ids"), std::string("bipartite duplicates=min"),
          "symmetrize unknown=append labels=" + labels.string()})
      expect_same({edges}, words);
  }
}

TEST_P(Limits, HoldWhenRenumberingTakesMuchOfThem) {
  generate_file(executor(), {WorkloadKind::uniform, 7000, 100'000}, folder() / "input.txt");
  expect_same({folder() / "input.txt"}, "ids=compact");
  generate_file(executor(), {WorkloadKind::uniform, 70'000, 100'000}, folder() / "input.txt");
  EXPECT_THAT(
      message_of<ResourceError>([&] { expect_same({folder() / "input.txt"}, "ids=compact"); }),
      HasSubstr("to renumber the vertices"));
}

TEST_P(Limits, WorkFromTheFigureThatTheErrorGivesAndNeverBelow) {
  constexpr std::size_t kMebibyte = std::size_t{1} << 20;
  std::mt19937_64 random(15);
  generate_file(executor(), {WorkloadKind::uniform, 30'000, 60'000}, folder() / "ids.txt");
  std::string names = "source,target\n";
  std::string labels;
  for (int edge = 0; edge < 12'000; ++edge) {
    names += std::string(1 + (random() % 40), 'n') + std::to_string(random() % 500) + "," +
             std::to_string(edge) + "\n";
    labels += std::to_string(edge + 25'000) + "\n";
  }
  const fs::path ids = folder() / "ids.txt";
  const fs::path named = file_with(names, "names.csv");
  const std::string with_labels =
      "unknown=append labels=" + file_with(labels, "labels.txt").string();
  const std::pair<fs::path, std::string> jobs[] = {{ids, "ids=compact"},
                                                   {ids, "ids=compact bipartite edge-ids"},
                                                   {ids, with_labels},
                                                   {named, "ids=names symmetrize"},
                                                   {named, "ids=names " + with_labels},
                                                   {named, "bipartite"}};
  for (const auto& [edges, words] : jobs) {
    const auto refusal_at = [&](std::size_t limit) {
      const std::string message =
          message_of<ResourceError>([&] { expect_same({edges}, words, "graph.csr", limit); });
      return std::stoul(message.substr(message.find("at least ") + 9)) * kMebibyte;
    };
    const std::size_t least = refusal_at(kMebibyte);
    EXPECT_EQ(refusal_at(least - kMebibyte), least) << words;
    for (std::size_t limit = least; limit < 5 * least; limit += random() % (3 * least))
      expect_same({edges}, words, "graph.csr", limit);
  }
}

TEST_P(Limits, AnArrayPastThemGoesToSlowerMemory) {
  /// Acts as if every third array met the limit.
  struct Crowded final : MemoryResource {
    explicit Crowded(std::shared_ptr<MemoryResource> upstream) : upstream(std::move(upstream)) {}
    std::shared_ptr<MemoryResource> upstream;
    std::atomic<int> calls = 0;
    void* allocate(std::size_t bytes, Stream stream) override {
      if (++calls % 3 == 0) throw LimitReached("planned");
      return upstream->allocate(bytes, stream);
    }
    void deallocate(void* data, std::size_t bytes, Stream stream) noexcept override {
      upstream->deallocate(data, bytes, stream);
    }
  };
  const fs::path edges = file_with(gzip(bytes_of(input(100'000, Spelling::names))), "input.gz");
  ConvertOptions options = options_of("symmetrize edge-ids");
  convert({edges}, folder() / "whole.csr", options);
  for (const std::size_t limit : {kTight, 100 * kTight}) {
    Workspace workspace(
        executor().device(), limited(options.resources, limit),
        [](const auto& memory) { return std::make_shared<Crowded>(memory); }, tuning);
    save_csr(workspace.executor(),
             stream_of(run_route(workspace, {{{edges}}, options.read, options.build}).graph),
             folder() / "graph.csr", {});
    EXPECT_TRUE(bytes_of(folder() / "graph.csr") == bytes_of(folder() / "whole.csr"));
  }
}

TEST_P(Limits, ChangeNoByteOfOtherInputsAndOutputs) {
  const fs::path edges = input(100'000);
  const fs::path packed = file_with(gzip(bytes_of(edges)), "input.gz");
  expect_same({edges, packed, file_with("", "empty.txt"), edges}, "edge-ids");
  fs::rename(folder() / "graph.csr", folder() / "stored.csr");
  expect_same({folder() / "stored.csr"}, "rows=source duplicates=first");
  expect_same({edges}, "", "graph.npz");
  expect_same({edges}, "", "graph.mtx.gz");
  expect_same({edges}, "symmetrize drop-self-loops weight=none", "graph.graph");
  expect_same({edges}, "duplicates=sum drop-self-loops weight=none", "graph.wsg");
  expect_same({edges}, "duplicates=first drop-self-loops weight=none", "graph.sg");
  expect_same({file_with("", "empty.txt")}, "vertices=200000");
}

TEST_P(Limits, ChangeNoByteWhenThreadsShareTheWork) {
  generate_file(executor(), {WorkloadKind::kronecker, 400'000, 7'000'000}, folder() / "input.txt");
  expect_same({folder() / "input.txt"}, "", "graph.csr", std::size_t{128} << 20);
}

TEST_P(Limits, ChangeNoStatistic) {
  const fs::path edges = input(150'000);
  StatsOptions options{.per_vertex = folder() / "whole.csv", .resources = options_of("").resources};
  const std::string whole = to_json(stats({edges}, options).statistics);
  options.per_vertex = folder() / "ranged.csv";
  options.resources = limited(options.resources);
  EXPECT_EQ(to_json(stats({edges}, options).statistics), whole);
  EXPECT_TRUE(on_gpu() || bytes_of(folder() / "ranged.csv") == bytes_of(folder() / "whole.csv"));
}

TEST_P(Limits, ThatCannotBeMetAreRefusedWithTheFigure) {
  const auto refusal = [&](const std::string& words) {
    return message_of<ResourceError>([&] {
      convert({file_with("0 1\nnever read")}, folder() / "graph.csr", options_of(words));
    });
  };
  EXPECT_THAT(refusal("vertices=1000000000 memory-limit=16M device-memory-limit=16M"),
              HasSubstr("4360 MiB is needed for the rows' offsets and the limit is 16.00 MiB"));
  EXPECT_THAT(refusal("memory-limit=1K"), HasSubstr("less than 1 MiB"));
  EXPECT_THROW(static_cast<void>(options_of("memory-limit=8X")), UsageError);
  EXPECT_THAT(files_in_folder(), ElementsAre("input.txt"));
}

TEST_P(Limits, AnOverflowNamesTheSameEdge) {
  std::string text;
  for (int edge = 0; edge < 100'000; ++edge)
    text += std::to_string(edge % 50'000) + " " + std::to_string(edge % 50'000) +
            (edge % 50'000 == 45'678 ? " 2000000000\n" : " 1\n");
  ConvertOptions options = options_of("weight=3 weight-type=int32 duplicates=sum");
  options.resources = limited(options.resources);
  EXPECT_THAT(
      message_of<DataError>([&] { convert({file_with(text)}, folder() / "graph.csr", options); }),
      HasSubstr("from vertex 45678 to vertex 45678"));
}

class Faults : public Limits {
 protected:
  /// Converts in ranges, and says whether that worked. If not, nothing may remain.
  template <class Exception>
  bool survives(const fs::path& edges, const std::string& words, MemoryWatch& watch,
                const char* cause) const {
    ConvertOptions options = options_of(words + " memory-limit=1M device-memory-limit=1M");
    const std::int64_t files = open_files();
    try {
      Workspace workspace(executor().device(), options.resources, [&](const auto& memory) {
        return std::make_shared<WatchedMemory>(memory, watch);
      });
      const JobResult result = run_route(workspace, {{{edges}}, options.read, options.build});
      save_csr(workspace.executor(), std::get<GraphStream>(result.graph), folder() / "graph.csr",
               {});
      return fs::remove(folder() / "graph.csr");
    } catch (const Exception& error) {
      EXPECT_THAT(error.what(), HasSubstr(cause));
    }
    EXPECT_EQ(watch.held, 0);
    EXPECT_THAT(files_in_folder(), ElementsAre("input.txt"));
    EXPECT_TRUE(on_gpu() || open_files() == files);
    return false;
  }
};
CSRFORGE_ON_BOTH_DEVICES(Faults);

TEST_P(Faults, InEachAllocationLeaveNothing) {
  const fs::path edges = input(13'000);
  MemoryWatch watch;
  for (watch.failing = 0;
       !survives<ResourceError>(edges, "symmetrize", watch, "planned failure") && !HasFailure();
       ++watch.failing)
    watch.allocations = 0;
  EXPECT_GT(watch.failing, 50);
}

TEST_P(Faults, InEachWriteLeaveNothing) {
  const fs::path edges = input(30'000);
  MemoryWatch watch;
  int failing = 0;
  for (; !HasFailure(); ++failing) {
    writes_until_failure = failing;
    if (survives<DataError>(edges, "", watch, "No space left on device; free some space")) break;
  }
  writes_until_failure = -1;
  EXPECT_GT(failing, 8);
}

}  // namespace
}  // namespace csrforge::test
