// Components, cores and triangles of a symmetrized graph in memory, and of the shapes that make
// simpler methods quadratic.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <random>

#include "harness.hpp"

namespace csrforge::bench {
namespace {

constexpr int kCoreDegree = 10;

Graph hard_shape(const Executor& executor, const std::string& name) {
  std::vector<int> order(std::max<std::int64_t>(10'000'000 / settings().shrink, 3000));
  std::iota(order.begin(), order.end(), 0);
  std::ranges::shuffle(order, std::mt19937_64(1));
  std::vector<int> sources;
  std::vector<int> destinations;
  const auto add = [&](std::size_t from, std::size_t to) {
    sources.push_back(order[from]);
    destinations.push_back(order[to]);
  };
  for (std::size_t at = 1; at < order.size(); ++at) {
    if (name == "path") add(at, at - 1);
    if (name == "star") add(at, 0);
    if (name == "pairs" && at % 2 == 1) add(at, at - 1);
    for (std::size_t other = 0; name == "clique" && at < 3000 && other < at; ++other)
      add(at, other);
  }
  return build_csr(executor, sources, destinations, {.symmetrize = true});
}

/// The graph is built once, on the GPU if there is one, and kept on the host.
const Graph& symmetrized() {
  static const Graph graph = [] {
    if (!settings().given_graph.empty()) return load_csr(cpu(), settings().given_graph);
    const Executor& executor = gpu() ? *gpu() : cpu();
    return copy_to_host(executor, build_csr(executor, graph_of(executor, "skewed148"),
                                            {.symmetrize = true, .drop_self_loops = true}));
  }();
  return graph;
}

/// Each device's result must be the one that the other gave, if that has run.
void require_agreement(const Executor& executor, const std::string& work, const Array& result) {
  static std::map<std::string, Array> results;
  require_equal(executor, results.emplace(work, copy_to_host(executor, result)).first->second,
                result);
}

Array ten_core(const Executor& executor, const Graph& graph) {
  return build_csr(executor, graph, {.min_degree = Shape{kCoreDegree, kCoreDegree}}).indices;
}

void add_on(const std::string& device, const Executor& executor) {
  using Work = Array (*)(const Executor&, const Graph&);
  for (const auto& [name, work] : std::map<std::string, Work>{{"components", components},
                                                              {"10-core", ten_core},
                                                              {"cores", core_numbers},
                                                              {"triangles", triangles}}) {
    add(fmt::format("prepare-{}/{}/csrforge", device, name), [=](benchmark::State& state) {
      const Graph graph = copy_to_device(executor, symmetrized());
      const bool is_slow = name == "triangles" && !executor.device().is_cuda();
      Array result;
      measure(
          state, graph.num_edges(), [&] { result = work(executor, graph); },
          is_slow ? 1 : std::min(settings().repeats, kSlowRepeats));
      require_agreement(executor, name, result);
    });
  }
  for (const char* shape : {"path", "star", "clique", "pairs"}) {
    add("structure-" + device + "/" + shape + "/csrforge", [=](benchmark::State& state) {
      const Graph graph = hard_shape(executor, shape);
      measure(state, graph.num_edges(), [&] { structure_statistics(executor, graph); }, 1);
    });
  }
}

}  // namespace

void add_prepare_benchmarks() {
  if (const std::optional<Executor>& executor = gpu()) add_on("gpu", *executor);
  add_on("cpu", cpu());
}

}  // namespace csrforge::bench
