// Any bytes give an error or a sound graph as Parquet, and the GPU's steps give what the host does.
// tests/golden/parquet has samples.
#include <array>
#include <cstdlib>

#include "core/tuning.hpp"
#include "csrforge/csrforge.hpp"
#include "fuzz/memory_file.hpp"
#include "graph/validate.hpp"

namespace csrforge::fuzz {
namespace {

/// Returns -1 for an error.
std::int64_t edges_in(const Executor& executor, const std::filesystem::path& file,
                      const ReadOptions& read) try {
  // Renumbering keeps a huge id from asking for huge arrays.
  const BuildOptions build{.ids = read.attributes.empty() ? Ids::names : Ids::compact};
  const Graph graph = read_graph(executor, {file}, read, build).graph;
  if (structure_fault(executor, to_relation(graph))) std::abort();
  return graph.num_edges();
} catch (const DataError&) {
  return -1;
}

void check(std::string_view bytes) {
  static const Executor host({.threads = 1});
  static const Executor steps =
      with_tuning(host, {.gpu_inflates_from = 0, .cpu_works_as_gpu = true});
  const std::filesystem::path file = file_with(bytes);
  const std::array<ReadOptions, 2> readings{
      {{.source = 1, .target = 2, .attributes = {{"all"}}}, {.source = 4, .target = 5}}};
  for (const ReadOptions& read : readings) {
    if (edges_in(host, file, read) != edges_in(steps, file, read)) std::abort();
  }
}

}  // namespace
}  // namespace csrforge::fuzz

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  if (std::string_view(data, size).starts_with("PAR1\x15")) csrforge::fuzz::check({data, size});
  return 0;
}
