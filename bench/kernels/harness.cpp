#include "harness.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <mutex>
#include <vector>

#include "baselines.hpp"

namespace csrforge::bench {
namespace {

/// The bytes that both executors hold.
struct Usage {
  std::mutex mutex;
  std::size_t now = 0;
  std::size_t peak = 0;
};

Usage& usage() {
  static Usage counts;
  return counts;
}

class CountedMemory final : public MemoryResource {
 public:
  explicit CountedMemory(Device device) : upstream_(make_memory_resource(device)) {}

  void* allocate(std::size_t bytes, Stream stream) override {
    void* data = upstream_->allocate(bytes, stream);
    const std::scoped_lock lock(usage_.mutex);
    usage_.peak = std::max(usage_.peak, usage_.now += bytes);
    return data;
  }

  void deallocate(void* data, std::size_t bytes, Stream stream) noexcept override {
    upstream_->deallocate(data, bytes, stream);
    const std::scoped_lock lock(usage_.mutex);
    usage_.now -= bytes;
  }

 private:
  Usage& usage_ = usage();
  std::shared_ptr<MemoryResource> upstream_;
};

Executor counted_executor(Device device) {
  return Executor({.device = device, .memory = std::make_shared<CountedMemory>(device)});
}

double seconds_of(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

Settings& settings() {
  static Settings current;
  return current;
}

Workload shrunk(Workload workload) {
  workload.vertices = std::max<std::int64_t>(2, workload.vertices / settings().shrink);
  workload.edges = std::max<std::int64_t>(1, workload.edges / settings().shrink);
  return workload;
}

Graph graph_of(const Executor& executor, const std::string& name) {
  const Workload workload = shrunk(named_workload(name));
  const EdgeList edges = generate_edges(executor, workload);
  return build_csr(executor, edges.sources, edges.destinations,
                   {.vertices = Shape{workload.vertices, workload.vertices}});
}

const Executor& cpu() {
  static const Executor executor = counted_executor(Device::cpu());
  return executor;
}

const std::optional<Executor>& gpu() {
  static const std::optional<Executor> executor = []() -> std::optional<Executor> {
    try {
      return counted_executor(Device::cuda());
    } catch (const ResourceError& error) {
      benchmark::AddCustomContext("no gpu", error.what());
      return std::nullopt;
    }
  }();
  return executor;
}

void add(const std::string& name, const std::function<void(benchmark::State&)>& body) {
  benchmark::RegisterBenchmark(name.c_str(), body)
      ->UseManualTime()
      ->Iterations(1)
      ->Unit(benchmark::kMillisecond);
}

double measure(benchmark::State& state, std::int64_t edges, const std::function<void()>& work,
               int repeats) {
  const std::size_t held = usage().peak = usage().now;
  work();
  std::vector<double> seconds(repeats);
  while (state.KeepRunning()) {
    std::ranges::generate(seconds, [&] { return seconds_of(work); });
    std::ranges::sort(seconds);
    state.SetIterationTime(seconds[seconds.size() / 2]);
  }
  state.counters["runs"] = repeats;
  state.counters["min_ms"] = 1e3 * seconds.front();
  state.counters["max_ms"] = 1e3 * seconds.back();
  state.counters["bytes_per_edge"] = static_cast<double>(usage().peak - held) /
                                     static_cast<double>(std::max<std::int64_t>(edges, 1));
  return seconds[seconds.size() / 2];
}

void measure_traffic(benchmark::State& state, std::int64_t items, std::size_t bytes,
                     const std::function<void()>& work) {
  const double seconds = measure(state, items, work, 3 * settings().repeats);
  state.counters["GB/s"] = static_cast<double>(bytes) / seconds / 1e9;
}

void count_stages(benchmark::State& state, const ReadSummary& summary) {
  for (const Timing& timing : summary.timings)
    state.counters[timing.stage + "_ms"] = 1e3 * timing.seconds;
}

void add_copies(const std::string& group, const Executor& executor,
                const std::function<std::filesystem::path()>& make_file) {
  if constexpr (kHasCuda) {
    if (!executor.device().is_cuda()) return;
    for (const int threads : {8, 16}) {
      add(fmt::format("{}/copy-{}-threads", group, threads),
          [=](benchmark::State& state) { measure(state, 1, file_copier(make_file(), threads)); });
    }
  }
}

void require_equal(const Executor& executor, ArrayView ours, ArrayView theirs) {
  if (ours.type() != theirs.type() || ours.size() != theirs.size() ||
      std::memcmp(copy_to_host(executor, ours).data(), copy_to_host(executor, theirs).data(),
                  ours.bytes()) != 0) {
    throw Error("csrforge and its baseline disagree");
  }
}

void require_equal(const Executor& executor, const Graph& ours, const Graph& theirs) {
  require_equal(executor, ours.offsets, theirs.offsets);
  require_equal(executor, ours.indices, theirs.indices);
  if (ours.weights) require_equal(executor, *ours.weights, theirs.weights.value_or(Array{}));
  if (ours.edge_ids) require_equal(executor, *ours.edge_ids, theirs.edge_ids.value_or(Array{}));
}

}  // namespace csrforge::bench
