// Edges in memory to CSR, to row offsets, and to distinct ids.
#include <utility>

#include "baselines.hpp"
#include "harness.hpp"
#include "text_files.hpp"

namespace csrforge::bench {
namespace {

struct BuildCase {
  std::string name;
  Workload workload;
  BuildOptions options{};
  /// Swapping the ends of a sorted workload gives a list sorted by source, as SNAP's are.
  bool swap_ends = false;

  [[nodiscard]] EdgeList edges(const Executor& executor) const {
    EdgeList list = generate_edges(executor, workload);
    if (swap_ends) std::swap(list.sources, list.destinations);
    return list;
  }

  [[nodiscard]] Graph build(const Executor& executor, const EdgeList& list) const {
    return build_csr(executor, list.sources, list.destinations, options);
  }
};

std::vector<BuildCase> build_cases() {
  const Workload skewed = named_workload("skewed148");
  std::vector<BuildCase> cases{
      {"skewed148", skewed},
      {"skewed148-by-source",
       {WorkloadKind::kronecker_sorted, skewed.vertices, skewed.edges},
       {},
       true},
      {"skewed148-edge-ids", skewed, {.edge_ids = true}},
      {"skewed148-input-order", skewed, {.order = Order::input}},
      {"kron26", {WorkloadKind::kronecker, 1 << 26, 1 << 30}},
  };
  for (const char* name : {"kron24", "kron24-sorted", "uniform24", "road", "web", "star"}) {
    cases.push_back({name, named_workload(name)});
  }
  for (BuildCase& one : cases) {
    one.workload = shrunk(one.workload);
    one.options.vertices = {one.workload.vertices, one.workload.vertices};
  }
  return cases;
}

void add_ours(const std::string& group, const Executor& executor, const BuildCase& one) {
  add(group + one.name + "/csrforge", [=](benchmark::State& state) {
    const EdgeList edges = one.edges(executor);
    measure(state, one.workload.edges,
            [&] { benchmark::DoNotOptimize(one.build(executor, edges)); });
  });
}

void add_gpu_build(const Executor& executor, const BuildCase& one) {
  if constexpr (kHasCuda) {
    add_ours("build-gpu/", executor, one);
    add("build-gpu/" + one.name + "/cub", [=](benchmark::State& state) {
      const EdgeList edges = one.edges(executor);
      measure(state, one.workload.edges, [&] { cub_build(executor, edges, one.options); });
      require_equal(executor, one.build(executor, edges), cub_build(executor, edges, one.options));
    });
  }
}

void add_weighted(const Executor& executor, const BuildCase& one) {
  if constexpr (kHasCuda) {
    for (const bool ours : {true, false}) {
      add("build-gpu/" + one.name + "-float32/" + (ours ? "csrforge" : "cub"),
          [=](benchmark::State& state) {
            const EdgeList edges = one.edges(executor);
            // Neither sort looks at a weight, so any bits that tell edges apart will do.
            const Array bits =
                generate_edges(executor, {WorkloadKind::uniform, 1 << 30, one.workload.edges})
                    .sources;
            const Array weights({bits.data(), bits.size(), ElementType::float32, bits.device()},
                                nullptr);
            const auto build = [&](bool by_us) {
              return by_us ? build_csr(executor, edges.sources, edges.destinations, weights,
                                       one.options)
                           : cub_build(executor, edges, one.options, weights);
            };
            measure(state, one.workload.edges, [&] { build(ours); });
            if (!ours) require_equal(executor, build(true), build(false));
          });
    }
  }
}

/// peers.py has the baseline.
void add_unique(const Executor& executor) {
  add("unique-gpu/skewed148/csrforge", [=](benchmark::State& state) {
    const Array dense = generate_edges(cpu(), text_workload()).destinations;
    const Array values = copy_to_device(executor, sparse_ids(dense));
    Unique found;
    measure(state, values.size(), [&] {
      found = {};
      found = unique(executor, values, {.inverse = true});
    });
    state.counters["distinct"] = static_cast<double>(found.values.size());
    require_equal(executor, found.inverse.value_or(Array{}),
                  unique(cpu(), sparse_ids(dense), {.inverse = true}).inverse.value_or(Array{}));
  });
}

void add_row_offsets(const Executor& executor, const std::string& name) {
  if constexpr (kHasCuda) {
    const Workload workload = shrunk(named_workload(name));
    add("row-offsets-gpu/" + name + "/csrforge", [=](benchmark::State& state) {
      const Array rows = generate_edges(executor, workload).destinations;
      measure(state, workload.edges, [&] { row_offsets(executor, rows, workload.vertices); });
    });
    add("row-offsets-gpu/" + name + "/atomics", [=](benchmark::State& state) {
      const Array rows = generate_edges(executor, workload).destinations;
      measure(state, workload.edges,
              [&] { atomic_row_offsets(executor, rows, workload.vertices); });
      require_equal(executor, row_offsets(executor, rows, workload.vertices),
                    atomic_row_offsets(executor, rows, workload.vertices));
    });
  }
}

}  // namespace

void add_build_benchmarks() {
  const std::vector<BuildCase> cases = build_cases();
  if (const std::optional<Executor>& executor = gpu()) {
    for (const BuildCase& one : cases) add_gpu_build(*executor, one);
    BuildCase merged = cases.front();
    merged.name += "-merged";
    merged.options.duplicates = Duplicates::first;
    add_ours("build-gpu/", *executor, merged);
    add_weighted(*executor, cases.front());
    add_unique(*executor);
    for (const char* name : {"skewed148", "road"}) add_row_offsets(*executor, name);
  }
  add_ours("build-cpu/", cpu(), cases.front());
}

}  // namespace csrforge::bench
