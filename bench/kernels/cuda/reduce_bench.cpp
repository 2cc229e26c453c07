// Reductions over rows and axes, and functors, on the GPU.
#include <fmt/format.h>

#include <cmath>

#include "harness.hpp"
#include "reduce_contenders.hpp"

namespace csrforge::bench {
namespace {

/// The baselines add in float32, so they agree only roughly on a hub.
void require_close(const Executor& executor, const Graph& graph, const Array& ours,
                   const Contender& other) {
  const Array expected = copy_to_host(executor, ours);
  const Array found = copy_to_host(executor, other.run());
  const Array offsets = copy_to_host(executor, graph.offsets);
  const std::span<const int> starts = offsets.as<int>();
  const float* theirs = found.as<float>().data();
  for (std::int64_t at = 0; at < expected.size(); ++at) {
    if (other.skips_empty_rows && starts[at] == starts[at + 1]) continue;
    const float value = expected.as<float>()[at];
    if (!(std::abs(*theirs++ - value) <= 2e-3 * value))
      throw Error("csrforge and " + other.name + " disagree");
  }
}

using Contenders = std::vector<Contender> (*)(const Executor&, const Graph&);

/// GB/s counts the weights, the results and, for rows, their offsets once.
void add_field(const Executor& executor, const std::string& group, const std::string& workload,
               Contenders field, const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    add(fmt::format("{}/{}/{}", group, workload, name), [=](benchmark::State& state) {
      Graph graph = graph_of(executor, workload);
      const Array weights =
          graph.weights.emplace(random_numbers(executor, graph.num_edges(), ElementType::float32));
      const std::vector<Contender> contenders = field(executor, graph);
      const Contender& contender = *std::ranges::find(contenders, name, &Contender::name);
      const Array ours = contenders.front().run();
      const std::size_t offsets = ours.size() == graph.num_rows() ? graph.offsets.bytes() : 0;
      measure_traffic(state, graph.num_edges(), weights.bytes() + offsets + ours.bytes(),
                      contender.run);
      require_close(executor, graph, ours, contender);
    });
  }
}

/// Of the shape (512, 256, 256). peers.py has the baseline.
void add_axes(const Executor& executor, ElementType type) {
  constexpr std::int64_t kSize = 1 << 25;
  for (const auto& [axes, length] : {std::pair("last", 1 << 8), {"last-two", 1 << 16}}) {
    for (const auto& [name, reduction] :
         {std::pair("sum", Reduction::sum), {"min", Reduction::min}, {"max", Reduction::max}}) {
      add(fmt::format("axes-gpu/{}-{}-{}/csrforge", name_of(type), name, axes),
          [=](benchmark::State& state) {
            const Array values = random_numbers(executor, kSize, type);
            measure_traffic(state, kSize, values.bytes(), [&] {
              segmented_reduce(executor, values, EqualSegments{kSize / length, length}, reduction);
            });
          });
    }
  }
}

void add_gpu_reductions(const Executor& executor) {
  for (const char* workload : {"skewed148", "uniform24", "road", "star"})
    add_field(executor, "row-sums-gpu", workload, row_sums,
              {"csrforge", "cub-by-key", "cub-segmented", "cusparse"});
  add_field(executor, "edge-rates-gpu", "skewed148", edge_rates, {"csrforge", "thrust"});
  add_field(executor, "row-rates-gpu", "skewed148", edge_rates_by_row, {"csrforge", "thrust-cub"});
  for (const ElementType type : {ElementType::int64, ElementType::float32, ElementType::float64,
                                 ElementType::complex64, ElementType::complex128})
    add_axes(executor, type);
}

}  // namespace

void add_reduce_benchmarks() {
  if (const std::optional<Executor>& executor = gpu()) add_gpu_reductions(*executor);
}

}  // namespace csrforge::bench
