// Any bytes give an error or edges, and the same ones however they are cut into pieces.
// The first byte picks the options.
#include "builder/steps.hpp"
#include "memory_file.hpp"
#include "read/read_edges.hpp"
#include "read/read_options.hpp"

namespace csrforge::fuzz {
namespace {

std::string outcome(ReadJob job, std::size_t piece_bytes) try {
  static const Executor executor({.threads = 1});
  job.piece_bytes = piece_bytes;
  require_valid(job.inputs, job.options, job.build);
  ReadSummary summary;
  const RawEdges edges = read_edges(executor, job, summary);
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
  ReadJob job{.inputs = {file_with(bytes)},
              .build = {.ids = (choice & 1) != 0 ? Ids::names : Ids::compact,
                        .bipartite = (choice & 2) != 0}};
  if ((choice & 4) != 0) job.options.weight = 3;
  if ((choice & 12) == 12) job.options.weight_type = ElementType::float32;
  if ((choice & 16) != 0) job.build.duplicates = Duplicates::sum;
  if (choice >= 224) job.options.input_format = InputFormat::metis;
  if (choice >= 128 && choice < 160) job.options = {.input_format = InputFormat::adjlist};
  if (outcome(job, 0) != outcome(job, 16 + (bytes.size() % 50) + (bytes.size() / 4))) std::abort();
}

}  // namespace
}  // namespace csrforge::fuzz

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  if (size > 0) csrforge::fuzz::check(static_cast<unsigned char>(data[0]), {data + 1, size - 1});
  return 0;
}
