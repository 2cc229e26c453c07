#include <sys/mman.h>

#include <future>

#include "core/host_memory.hpp"
#include "support/reference.hpp"
#include "support/watched_memory.hpp"

namespace csrforge::test {
namespace {

using testing::ContainsRegex;
using Executors = GraphTest;
CSRFORGE_ON_BOTH_DEVICES(Executors);

TEST(Devices, AreNamedAsOnTheCommandLine) {
  EXPECT_EQ(Device::parse("cpu"), Device::cpu());
  EXPECT_EQ(Device::parse("cuda").name(), "cuda:0");
  EXPECT_EQ(Device::parse("cuda:3").index(), 3);
  for (const char* name : {"", "gpu", "cuda:", "cuda:-1", "cuda:1x"})
    EXPECT_THROW(Device::parse(name), UsageError) << name;
}

TEST(Devices, AMissingGpuIsAPlainMessage) {
  EXPECT_THAT(message_of<ResourceError>([] { return Executor({.device = Device::cuda(999)}); }),
              ContainsRegex("no GPU can be used: .*device = Device::cpu"));
}

TEST(Messages, AreSafeForATerminal) {
  EXPECT_EQ(printable("a\x1b[31m\tZo\xc3\xab\xc2\x9b\xff"),
            "a\\x1b[31m\\tZo\xc3\xab\\u009b\xef\xbf\xbd");
}

TEST_P(Executors, CopyArraysAtEveryPieceBoundary) {
  std::mt19937_64 random(1);
  constexpr std::int64_t kPiece = 1 << 19;
  for (const std::int64_t size : Values{0, 1, kPiece, kPiece + 1, (9 * kPiece) - 1}) {
    const Values values = random_values(random, size, INT64_MAX);
    const Array there = copy_to_device(executor(), values);
    EXPECT_EQ(there.device(), executor().device());
    EXPECT_TRUE(same_values(values_of(copy_to_device(executor(), there)), values));
  }
  Values two(2);
  EXPECT_THROW(copy(executor(), Values{1}, two), UsageError);
  EXPECT_THROW(static_cast<void>(ArrayView(two).as<float>()), UsageError);
}

TEST_P(Executors, TheSpanOfATemporaryArrayKeepsItAlive) {
  MemoryWatch watch;
  const Executor host({.memory = std::make_shared<WatchedMemory>(make_host_memory(), watch)});
  const auto temporary = [&] { return copy_to_device(host, Values{3, 9, 4}); };
  {
    const auto kept = temporary().as<std::int64_t>();
    EXPECT_EQ(watch.held, 24);
    EXPECT_EQ(Values(kept.begin(), kept.end()), (Values{3, 9, 4}));
  }
  for (const std::int64_t value : temporary().as<std::int64_t>()) EXPECT_GT(watch.held, value);
  EXPECT_EQ(watch.held, 0);
  // Whatever took the plain span of a temporary still does.
  const auto first = []<class T>(std::span<T> values) { return values[0]; };
  EXPECT_EQ(first(temporary().as<std::int64_t>()), 3);
  EXPECT_EQ(*std::ranges::max_element(temporary().as<std::int64_t>()), 9);
}

TEST_P(Executors, ASpanIsViewedOnTheDeviceThatHoldsIt) {
  const Array ids = array_of({1, 0}, ElementType::int32);
  std::span<std::int32_t> span = ids.as<std::int32_t>();
  EXPECT_EQ(ArrayView(span).device(), executor().device());
  EXPECT_EQ(MutableArrayView(span).device(), executor().device());
  EXPECT_EQ(ArrayView(Values{1}).device(), Device::cpu());
  expect_graph(build_csr(executor(), span, span), {{0, 1, 2}, {0, 1}, {}});
}

TEST_P(Executors, RunningOutOfMemorySaysHowMuchAndWhatToDo) {
  EXPECT_THAT(
      message_of<ResourceError>([&] {
        build_csr(executor(), Values{0}, Values{0},
                  {.vertices = Shape{1, kMaxVertices}, .index_width = IndexWidth::bits64});
      }),
      ContainsRegex("out of (host|GPU) memory: .* to 2.00 TiB, and .* is available.*; .*use "));
  expect_graph(build_csr(executor(), Values{1}, Values{0}), {{0, 1, 1}, {1}, {}});
}

TEST_P(Executors, EveryFailedAllocationIsAnErrorAndLeaksNothing) {
  const auto input = folder() / "graph.txt";
  generate_file(executor(), {WorkloadKind::star, 5000, 120'000}, input);
  MemoryWatch watch;
  const auto memory =
      std::make_shared<WatchedMemory>(make_memory_resource(executor().device()), watch);
  const Executor watched = with_tuning(
      Executor({.device = executor().device(), .threads = 2, .memory = memory}), tuning);
  for (watch.failing = 0;; ++watch.failing) {
    watch.allocations = 0;
    try {
      EXPECT_EQ(
          transpose(watched, read_graph(watched, {input}, {},
                                        {.edge_ids = true, .ids = Ids::names, .symmetrize = true})
                                 .graph)
              .num_sources,
          5000);
      break;
    } catch (const ResourceError& error) {
      EXPECT_STREQ(error.what(), "planned failure");
    }
    ASSERT_EQ(watch.held, 0) << "allocation " << watch.failing;
  }
  EXPECT_GT(watch.failing, 10);
  EXPECT_EQ(watch.held, 0);
}

TEST_P(Executors, ABuildTakesAboutTwelveBytesAnEdge) {
  const Workload workload{WorkloadKind::kronecker, 500'000, 8'000'000};
  const EdgeList edges = generate_edges(executor(), workload);
  MemoryWatch watch;
  const auto memory =
      std::make_shared<WatchedMemory>(make_memory_resource(executor().device()), watch);
  const Executor watched({.device = executor().device(), .threads = 2, .memory = memory});
  build_csr(with_tuning(watched, tuning), edges.sources, edges.destinations);
  EXPECT_GT(watch.peak, 4 * workload.edges);
  EXPECT_LE(watch.peak, (on_gpu() ? 12 : 13) * workload.edges);
}

TEST_P(Executors, WorkSideBySideAndLeaveTheirArraysValid) {
  std::mt19937_64 random(2);
  const Edges edges{random_values(random, 200'000, 9000), random_values(random, 200'000, 9000)};
  const auto build = [&] { return build_csr(with_threads(2), edges.sources, edges.destinations); };
  std::array graphs{std::async(std::launch::async, build), std::async(std::launch::async, build)};
  for (auto& graph : graphs) expect_graph_of(graph.get(), edges);
}

TEST(HostPages, AreMadeAheadUnlessFilesMayBackThem) {
  struct Backed final : FileBackedMemory {
    std::shared_ptr<MemoryResource> upstream = make_memory_resource(Device::cpu());
    void* allocate(std::size_t bytes, Stream stream) override {
      return upstream->allocate(bytes, stream);
    }
    void deallocate(void* data, std::size_t bytes, Stream stream) noexcept override {
      upstream->deallocate(data, bytes, stream);
    }
  };
  const auto makes_last_page = [](const Executor& executor) {
    constexpr std::size_t kBytes = std::size_t{8} << 20;
    const Array array(executor, kBytes, ElementType::uint8);
    const std::span<std::uint8_t> bytes = array.as<std::uint8_t>();
    bytes[0] = 7;
    make_pages(executor, array, 0, kBytes);
    EXPECT_EQ(bytes[0], 7);
    unsigned char state = 0;
    EXPECT_EQ(mincore(&bytes[kBytes - (2 << 20)], 1, &state), 0);
    return (state & 1) != 0;
  };
  EXPECT_FALSE(makes_last_page(Executor({.memory = std::make_shared<Backed>()})));
  // An empty range tells only whether the kernel knows the advice.
  if (madvise(nullptr, 0, MADV_POPULATE_WRITE) != 0) GTEST_SKIP() << "needs Linux 5.14";
  EXPECT_TRUE(makes_last_page(Executor()));
}

}  // namespace
}  // namespace csrforge::test
