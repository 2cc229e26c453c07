// Any bytes give an error or edges, and the same ones however they are cut into pieces.
// The first byte picks the options.
#include "builder/steps.hpp"
#include "memory_file.hpp"
#include "options/options.hpp"
#include "support/pieces.hpp"

namespace csrforge::fuzz {
namespace {

std::string outcome(const Job& job, std::size_t piece_bytes) try {
  static const Executor executor({.threads = 1});
  require_valid(job.read, job.build);
  ReadSummary summary;
  const RawEdges edges = test::read_in_pieces(executor, {job.sources[0].path}, job.read, job.build,
                                              piece_bytes, summary);
  const Graph graph = to_graph(build_whole(executor, make_plan(job.build, edges), edges).rows);
  std::string bytes =
      std::to_string(summary.lines.comment) + " " + std::to_string(summary.lines.blank);
  for (const Array& array : {graph.offsets, graph.indices, graph.weights.value_or(Array{}),
                             graph.source_labels.value_or(Labels{}).values}) {
    if (array.size() > 0) bytes.append(static_cast<const char*>(array.data()), array.bytes());
  }
  return bytes;
} catch (const Error& error) {
  return error.what();
}

void check(unsigned choice, std::string_view bytes) {
  // Renumbering keeps a huge id or count from asking for huge arrays.
  Job job{.sources = {{file_with(bytes)}},
          .build = {.ids = (choice & 1) != 0 ? Ids::names : Ids::compact,
                    .bipartite = (choice & 2) != 0}};
  if ((choice & 4) != 0) job.read.weight = 3;
  if ((choice & 12) == 12) job.read.weight_type = ElementType::float32;
  if ((choice & 16) != 0) job.build.duplicates = Duplicates::sum;
  if (choice >= 224) job.read.input_format = InputFormat::metis;
  if (choice >= 128 && choice < 160) job.read = {.input_format = InputFormat::adjlist};
  if (outcome(job, 0) != outcome(job, 16 + (bytes.size() % 50) + (bytes.size() / 4))) std::abort();
}

}  // namespace
}  // namespace csrforge::fuzz

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  if (size > 0) csrforge::fuzz::check(static_cast<unsigned char>(data[0]), {data + 1, size - 1});
  return 0;
}
