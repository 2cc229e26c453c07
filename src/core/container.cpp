// A process is bound by its own control group and by every one above it, so the least figure holds.
#include "core/container.hpp"

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <string>

#include "core/host_device.hpp"

namespace csrforge {
namespace {

namespace fs = std::filesystem;

using Figure = std::optional<std::int64_t>;

/// Returns the least that `figure_of(folder, is_version_2)` gives for the groups of a controller.
template <class FigureOf>
Figure least_of(const fs::path& root, const std::string& controller, FigureOf figure_of) {
  Figure least;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string number, controllers, path; std::getline(groups, number, ':') &&
                                              std::getline(groups, controllers, ':') &&
                                              std::getline(groups, path);) {
    const bool is_version_2 = controllers.empty();
    if (!is_version_2 &&
        ("," + controllers + ",").find("," + controller + ",") == std::string::npos)
      continue;
    const fs::path mount = root / "sys/fs/cgroup" / (is_version_2 ? "" : controller);
    for (fs::path group = fs::path(path).relative_path();; group = group.parent_path()) {
      if (const Figure figure = figure_of(mount / group, is_version_2))
        least = std::min(*figure, least.value_or(*figure));
      if (group.empty()) break;
    }
  }
  return least;
}

/// A file that says `max`, or -1, sets no limit.
Figure number_in(const fs::path& file) {
  std::int64_t number = 0;
  return std::ifstream(file) >> number && number >= 0 ? Figure(number) : std::nullopt;
}

Figure free_bytes_in(const fs::path& group, bool is_version_2) {
  const auto number = [&](const char* name) { return number_in(group / "memory." += name); };
  std::int64_t cached = 0;
  const std::string prefix = is_version_2 ? "" : "total_";
  std::ifstream statistics(group / "memory.stat");
  std::string key;
  for (std::uint64_t bytes = 0; statistics >> key >> bytes;) {
    if (key == prefix + "active_file" || key == prefix + "inactive_file")
      cached += static_cast<std::int64_t>(bytes);
  }
  Figure least;
  const auto keep_to = [&](const Figure& limit, std::int64_t used) {
    if (limit)
      least = std::min(*limit - std::clamp<std::int64_t>(used - cached, 0, *limit),
                       least.value_or(*limit));
  };
  if (!is_version_2) {
    keep_to(number("limit_in_bytes"), number("usage_in_bytes").value_or(0));
    // The second limit is that of memory and swap together.
    keep_to(number("memsw.limit_in_bytes"), number("memsw.usage_in_bytes").value_or(0));
    return least;
  }
  // What is swapped out past the limit of swap will have to come back.
  const std::int64_t swapped = number("swap.current").value_or(0);
  const std::int64_t used = number("current").value_or(0) + swapped -
                            std::min(swapped, number("swap.max").value_or(swapped));
  keep_to(number("max"), used);
  // Past `high` the kernel slows a process almost to a halt.
  keep_to(number("high"), used);
  return least;
}

Figure cores_in(const fs::path& group, bool is_version_2) {
  std::int64_t quota = 0;
  std::int64_t period = 0;
  if (is_version_2) {
    std::ifstream(group / "cpu.max") >> quota >> period;
  } else {
    quota = number_in(group / "cpu.cfs_quota_us").value_or(0);
    period = number_in(group / "cpu.cfs_period_us").value_or(0);
  }
  return quota > 0 && period > 0 ? Figure(ceil_div(quota, period)) : std::nullopt;
}

}  // namespace

std::optional<std::size_t> container_free_bytes(const fs::path& root) {
  return least_of(root, "memory", free_bytes_in);
}

std::optional<int> container_cores(const fs::path& root) { return least_of(root, "cpu", cores_in); }

}  // namespace csrforge
