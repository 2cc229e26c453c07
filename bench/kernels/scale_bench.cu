// More than 2^32 edges, from batches on the GPU. It needs 80 GB there.
#include <algorithm>
#include <chrono>

#include "csrforge/functors.hpp"
#include "harness.hpp"

namespace csrforge::bench {
namespace {

/// Small enough for 2^33 of them to add up in an int64.
struct EdgeHash {
  CSRFORGE_HOST_DEVICE std::int64_t operator()(std::int64_t row, std::int64_t column,
                                               double /*weight*/ = 1) const {
    const std::uint64_t mixed =
        ((static_cast<std::uint64_t>(row) << 32) | column) * 0x9e3779b97f4a7c15;
    return static_cast<std::int64_t>(((mixed ^ (mixed >> 29)) * 0xbf58476d1ce4e5b9) >> 34);
  }
};

struct Falls {
  CSRFORGE_HOST_DEVICE std::int32_t operator()(std::int32_t index, std::int32_t next) const {
    return next < index ? 1 : 0;
  }
};

/// 1 where a row's start follows a fall.
struct FallsBefore {
  const std::int32_t* indices;

  template <class Offset>
  CSRFORGE_HOST_DEVICE std::int32_t operator()(Offset start, Offset end) const {
    return start > 0 && start < end && indices[start] < indices[start - 1] ? 1 : 0;
  }
};

std::int64_t sum_of(const Executor& executor, const Array& values) {
  return std::get<std::int64_t>(reduce(executor, values, Reduction::sum));
}

/// Applies `functor` to each element and the next.
template <class T, class Functor>
std::int64_t sum_over_pairs(const Executor& executor, const Array& array, Functor functor) {
  const T* const data = array.as<T>().data();
  return sum_of(executor,
                transform<T, T>(executor, functor, {data, array.size() - 1, array.device()},
                                {data + 1, array.size() - 1, array.device()}));
}

void build_from_batches(benchmark::State& state, const Executor& executor) {
  using Clock = std::chrono::steady_clock;
  const Workload whole =
      shrunk({WorkloadKind::kronecker, 1 << 28, (std::int64_t{1} << 32) + (1 << 20)});
  GraphBuilder builder(executor, {.vertices = Shape{whole.vertices, whole.vertices}});
  std::int64_t hashes = 0;
  Clock::duration taken{};
  for (std::int64_t done = 0; done < whole.edges; done += 1 << 26) {
    const EdgeList batch = generate_edges(
        executor, {whole.kind, whole.vertices, std::min<std::int64_t>(whole.edges - done, 1 << 26),
                   static_cast<std::uint64_t>(done)});
    hashes += sum_of(executor, transform<std::int32_t, std::int32_t>(
                                   executor, EdgeHash{}, batch.destinations, batch.sources));
    const auto start = Clock::now();
    builder.add(batch.sources, batch.destinations);
    taken += Clock::now() - start;
  }
  state.counters["add_ms"] = std::chrono::duration<double, std::milli>(taken).count();
  const auto start = Clock::now();
  const Graph graph = builder.finish();
  taken += Clock::now() - start;
  while (state.KeepRunning()) state.SetIterationTime(std::chrono::duration<double>(taken).count());

  const FallsBefore at_starts{graph.indices.as<std::int32_t>().data()};
  const std::int64_t falls_between_rows =
      graph.offsets.type() == ElementType::int64
          ? sum_over_pairs<std::int64_t>(executor, graph.offsets, at_starts)
          : sum_over_pairs<std::int32_t>(executor, graph.offsets, at_starts);
  if (graph.num_edges() != whole.edges ||
      sum_of(executor, reduce_neighbors(executor, graph, EdgeHash{})) != hashes ||
      sum_over_pairs<std::int32_t>(executor, graph.indices, Falls{}) != falls_between_rows) {
    throw Error("the graph does not hold its edges in sorted rows");
  }
}

}  // namespace

void add_scale_benchmarks() {
  if (const std::optional<Executor>& executor = gpu())
    add("batches-gpu/kron28/csrforge",
        [=](benchmark::State& state) { build_from_batches(state, *executor); });
}

}  // namespace csrforge::bench
