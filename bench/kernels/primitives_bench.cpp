// Copying, and ids in memory to row offsets and to distinct ids.
#include "baselines.hpp"
#include "harness.hpp"
#include "shapes.hpp"
#include "text_files.hpp"

namespace csrforge::bench {
namespace {

/// The ceiling of whatever streams through memory.
void add_copy(const std::string& group, const Executor& executor) {
  add(group + "/1GiB/memcpy", [=](benchmark::State& state) {
    const EdgeList arrays =
        generate_edges(executor, shrunk({WorkloadKind::uniform, 1 << 30, 1 << 28}));
    measure_traffic(state, arrays.sources.size(), 2 * arrays.sources.bytes(), [&] {
      copy(executor, arrays.sources, arrays.destinations);
      executor.synchronize();
    });
  });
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
    for (const bool is_ours : {true, false}) {
      add("row-offsets-gpu/" + name + (is_ours ? "/csrforge" : "/atomics"),
          [=](benchmark::State& state) {
            const BuildInput input = shaped_edges(executor, name, settings().shrink);
            const std::int64_t rows = input.options.vertices.value_or(Shape{}).destinations;
            const auto ours = [&] { return row_offsets(executor, input.destinations, rows); };
            const auto atomics = [&] {
              return atomic_row_offsets(executor, input.destinations, rows);
            };
            measure(state, input.sources.size(), [&] { is_ours ? ours() : atomics(); });
            if (!is_ours) require_equal(executor, ours(), atomics());
          });
    }
  }
}

}  // namespace

void add_primitives_benchmarks() {
  add_copy("copy-cpu", cpu());
  if (const std::optional<Executor>& executor = gpu()) {
    add_copy("copy-gpu", *executor);
    add_unique(*executor);
    for (const char* name : {"skewed148", "road", "star", "communities", "ratings",
                             "finite-elements", "hubs-first", "many-rows"})
      add_row_offsets(*executor, name);
  }
}

}  // namespace csrforge::bench
