// The whole summary of a graph.
#include "harness.hpp"

namespace csrforge::bench {
namespace {

/// peers.py has the baselines.
void add_statistics(const std::string& group, const Executor& executor) {
  add(group + "/skewed148/csrforge", [=](benchmark::State& state) {
    const Graph graph = graph_of(executor, "skewed148");
    measure(state, graph.num_edges(), [&] { graph_statistics(executor, graph); });
  });
}

}  // namespace

void add_stats_benchmarks() {
  if (const std::optional<Executor>& executor = gpu()) add_statistics("stats-gpu", *executor);
  add_statistics("stats-cpu", cpu());
}

}  // namespace csrforge::bench
