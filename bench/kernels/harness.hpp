// What the benchmarks share: executors whose memory is counted, timing, and checks of agreement.
#pragma once

#include <benchmark/benchmark.h>

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "csrforge/csrforge.hpp"

namespace csrforge::bench {

/// The most repeats of work that takes seconds.
inline constexpr int kSlowRepeats = 3;

struct Settings {
  /// Where the text files are written, and found again by the Python peers.
  std::filesystem::path data_folder = "build/bench-data";
  /// Workloads are this many times smaller than their usual size.
  std::int64_t shrink = 1;
  int repeats = 9;
  /// The graph `given`, for bench/run: its int32 sources and then its destinations, and its counts.
  std::filesystem::path given_edges;
  /// Its own file, and the options that read it.
  std::filesystem::path given_file;
  ConvertOptions given_options;
  Shape given_vertices;
  /// A symmetric .csr file, which takes the place of skewed148 in the benchmarks of preparing.
  std::filesystem::path given_graph;
};

Settings& settings();
Workload shrunk(Workload workload);
/// Of the workload with that name, shrunk.
Graph graph_of(const Executor& executor, const std::string& name);

const Executor& cpu();
/// Nothing where no GPU can be used.
const std::optional<Executor>& gpu();

/// Adds a benchmark named `GROUP/CONTENDER`. A group's ratios are to its contender `csrforge`.
void add(const std::string& name, const std::function<void(benchmark::State&)>& body);

/// Runs `work`, which must wait for its own result, once to warm up and then `repeats` times, and
/// reports the median, the spread, and the most memory that it held for each of the `edges`.
/// Returns the median, in seconds.
double measure(benchmark::State& state, std::int64_t edges, const std::function<void()>& work,
               int repeats = settings().repeats);

/// The same for short work that moves so many bytes.
void measure_traffic(benchmark::State& state, std::int64_t items, std::size_t bytes,
                     const std::function<void()>& work);

void count_stages(benchmark::State& state, const ReadSummary& summary);

/// On a GPU, gives the group baselines that only copy the file's bytes there.
void add_copies(const std::string& group, const Executor& executor,
                const std::function<std::filesystem::path()>& make_file);

/// Throw unless the two are the same, element for element.
void require_equal(const Executor& executor, ArrayView ours, ArrayView theirs);
void require_equal(const Executor& executor, const Graph& ours, const Graph& theirs);

void add_build_benchmarks();
void add_prepare_benchmarks();
void add_primitives_benchmarks();
void add_ratings_benchmarks();
void add_read_benchmarks();
void add_stats_benchmarks();
/// These two only in a build with CUDA.
void add_reduce_benchmarks();
void add_scale_benchmarks();

}  // namespace csrforge::bench
