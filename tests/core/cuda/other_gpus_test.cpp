// GPUs and drivers other than the one at hand. Built only with CUDA.
#include <cstdlib>
#include <fstream>
#include <functional>
#include <iostream>
#include <thread>

#include "other_gpu.hpp"
#include "support/support.hpp"

namespace csrforge::test {
namespace {

namespace fs = std::filesystem;

constexpr const char* kInNewProcess = "CSRFORGE_TEST_IN_NEW_PROCESS";

/// Runs `work` in a new process, which has not used CUDA yet, with a folder of its own.
void expect_in_new_process(const std::function<void(const fs::path&)>& work) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto run = [&] {
    std::string folder = fs::temp_directory_path() / "csrforge-test-XXXXXX";
    if (mkdtemp(folder.data()) == nullptr) std::_Exit(2);
    work(folder);
    fs::remove_all(folder);
    // The new process prints no failures by itself.
    const testing::TestResult& result =
        *testing::UnitTest::GetInstance()->current_test_info()->result();
    for (int part = 0; part < result.total_part_count(); ++part)
      std::cerr << result.GetTestPartResult(part);
    std::_Exit(result.Failed() ? 1 : 0);
  };
  setenv(kInNewProcess, "1", 1);
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), "");
  unsetenv(kInNewProcess);
}

/// Takes a graph through inflating, parsing, renumbering, both ways of building, statistics and
/// lending, and expects what the CPU gives.
void expect_same_as_cpu(Device device, const fs::path& folder) {
  const fs::path input = folder / "input.el.gz";
  generate_file(Executor(), {WorkloadKind::kronecker, 100'000, 1'500'000}, input);
  for (const BuildOptions& build :
       {BuildOptions{.edge_ids = true, .symmetrize = true}, BuildOptions{.ids = Ids::names}}) {
    convert({input}, folder / "cpu.csr", {.build = build, .resources = {.device = Device::cpu()}});
    for (const std::size_t limit : {std::size_t{1} << 30, std::size_t{32} << 20}) {
      convert({input}, folder / "gpu.csr",
              {.build = build, .resources = {.device = device, .device_memory_limit = limit}});
      EXPECT_TRUE(bytes_of(folder / "gpu.csr") == bytes_of(folder / "cpu.csr"));
    }
  }
  EXPECT_EQ(to_json(stats({input}, {.resources = {.device = device}}).statistics),
            to_json(stats({input}, {.resources = {.device = Device::cpu()}}).statistics));

  std::optional<Executor> gpu(std::in_place, ExecutorOptions{.device = device});
  // With this many rows, counting asks for as much shared memory as the GPU has.
  const EdgeList edges = generate_edges(*gpu, {WorkloadKind::uniform, 1 << 24, 20'000'000});
  const auto bytes_in = [&](const Array& array) {
    const Array copy = copy_to_host(*gpu, array);
    return std::string(static_cast<const char*>(copy.data()), copy.bytes());
  };
  const Array sources = copy_to_host(*gpu, edges.sources);
  EXPECT_TRUE(bytes_in(row_offsets(*gpu, sources, 1 << 24)) ==
              bytes_in(row_offsets(Executor(), sources, 1 << 24)));
  // With this many edges, the partition carries the ids.
  const auto edge_ids = [&](const Executor& executor) {
    return build_csr(executor, sources, sources, {.edge_ids = true}).edge_ids.value_or(Array{});
  };
  EXPECT_TRUE(bytes_in(edge_ids(*gpu)) == bytes_in(edge_ids(Executor())));
  for_any_stream(Array(*gpu, 1000, ElementType::int32));
  Graph graph = build_csr(*gpu, edges.sources, edges.destinations);
  gpu->release_memory();
  // The last holder may be a thread that has never used CUDA.
  std::thread([&] { graph = {}; }).join();
}

/// The fixture starts the GPU, to skip where there is none. The new process must not do that.
class OtherGpus : public DeviceTest {
 protected:
  void SetUp() override {
    if (std::getenv(kInNewProcess) == nullptr) DeviceTest::SetUp();
  }
};
INSTANTIATE_TEST_SUITE_P(On, OtherGpus, testing::Values("cuda"),
                         [](const auto&) { return "cuda"; });

TEST_P(OtherGpus, WorkWithAnOlderDriverNoPoolsNoClustersAndLessSharedMemory) {
  expect_in_new_process([](const fs::path& folder) {
    other_gpu.driver_version = 12050;
    other_gpu.has_pools = false;
    other_gpu.has_clusters = false;
    other_gpu.shared_bytes = 99 << 10;
    expect_same_as_cpu(Device::cuda(), folder);
  });
}

TEST_P(OtherGpus, WorkOnTheSecondNeverTouchesTheFirst) {
  expect_in_new_process([](const fs::path& folder) {
    other_gpu.is_second = true;
    expect_same_as_cpu(Device::cuda(1), folder);
    EXPECT_STREQ(other_gpu.call_on_first, "");
    EXPECT_GT(other_gpu.calls_on_second, 1000);
  });
}

TEST(UnusableGpu, IsWarnedOfWhenItWouldHaveBeenChosen) {
  expect_in_new_process([](const fs::path& folder) {
    other_gpu.driver_version = 11040;
    other_gpu.is_unusable = true;
    const std::string comments(std::size_t{1} << 20, '#');
    std::ofstream(folder / "input.txt") << "0 1\n" << comments << '\n';
    const auto warnings = [&](std::size_t copies) {
      return convert(std::vector(copies, folder / "input.txt"), folder / "graph.csr",
                     {.resources = {.threads = 1}})
          .warnings;
    };
    EXPECT_THAT(warnings(1), testing::IsEmpty());
    EXPECT_THAT(warnings(250),
                testing::ElementsAre(testing::HasSubstr("the NVIDIA driver supports CUDA 11.4")));
  });
}

}  // namespace
}  // namespace csrforge::test
