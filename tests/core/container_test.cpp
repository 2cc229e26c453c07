// The limits of control groups, read from a made-up /proc and /sys.
#include "core/container.hpp"

#include <fstream>

#include "support/support.hpp"

namespace csrforge::test {
namespace {

class Containers : public DeviceTest {
 protected:
  void put(const std::filesystem::path& file, const char* text) const {
    std::filesystem::create_directories((folder() / file).parent_path());
    std::ofstream(folder() / file) << text;
  }
};
INSTANTIATE_TEST_SUITE_P(On, Containers, testing::Values("cpu"), [](const auto&) { return "cpu"; });

TEST_P(Containers, OfVersionTwoLeaveWhatIsNotUsedAtAnyLevel) {
  EXPECT_EQ(container_free_bytes(folder()), std::nullopt);
  put("proc/self/cgroup", "0::/pod/job\n");
  put("sys/fs/cgroup/pod/job/memory.max", "max\n");
  put("sys/fs/cgroup/pod/job/cpu.max", "max 100000\n");
  EXPECT_EQ(container_free_bytes(folder()), std::nullopt);
  EXPECT_EQ(container_cores(folder()), std::nullopt);

  put("sys/fs/cgroup/pod/job/memory.max", "5000\n");
  put("sys/fs/cgroup/pod/job/memory.current", "1000\n");
  EXPECT_EQ(container_free_bytes(folder()), 4000);
  put("sys/fs/cgroup/pod/memory.max", "9000\n");
  put("sys/fs/cgroup/pod/memory.current", "8000\n");
  put("sys/fs/cgroup/pod/memory.stat",
      "anon 7000\nfile 1000\nshmem 300\ninactive_file 500\nactive_file 200\n");
  EXPECT_EQ(container_free_bytes(folder()), 1700);
  put("sys/fs/cgroup/pod/job/memory.high", "2500\n");
  EXPECT_EQ(container_free_bytes(folder()), 1500);
  put("sys/fs/cgroup/pod/job/memory.swap.current", "400\n");
  put("sys/fs/cgroup/pod/job/memory.swap.max", "100\n");
  EXPECT_EQ(container_free_bytes(folder()), 1200);
  put("sys/fs/cgroup/pod/memory.current", "9900\n");
  EXPECT_EQ(container_free_bytes(folder()), 0);

  put("sys/fs/cgroup/pod/cpu.max", "250000 100000\n");
  EXPECT_EQ(container_cores(folder()), 3);
  put("sys/fs/cgroup/pod/job/cpu.max", "5000 100000\n");
  EXPECT_EQ(container_cores(folder()), 1);
}

TEST_P(Containers, OfVersionOneAreFoundAtTheRootOfTheirMount) {
  put("proc/self/cgroup", "5:cpuset:/docker/a\n4:cpu,cpuacct:/docker/a\n3:memory:/docker/a\n");
  put("sys/fs/cgroup/memory/memory.limit_in_bytes", "8000\n");
  put("sys/fs/cgroup/memory/memory.usage_in_bytes", "3000\n");
  put("sys/fs/cgroup/memory/memory.stat", "inactive_file 1\ntotal_inactive_file 1000\n");
  EXPECT_EQ(container_free_bytes(folder()), 6000);
  put("sys/fs/cgroup/memory/memory.memsw.limit_in_bytes", "9000\n");
  put("sys/fs/cgroup/memory/memory.memsw.usage_in_bytes", "7000\n");
  EXPECT_EQ(container_free_bytes(folder()), 3000);
  put("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(container_cores(folder()), std::nullopt);
  put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "400000\n");
  EXPECT_EQ(container_cores(folder()), 4);
}

}  // namespace
}  // namespace csrforge::test
