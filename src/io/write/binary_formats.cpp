#include <limits>

#include "core/element_types.hpp"
#include "csrforge/build.hpp"
#include "io/write/formats.hpp"
#include "io/write/npy.hpp"

namespace csrforge {
namespace {

void write_as(Output& output, ArrayView integers, ElementType type) {
  output.write_items(integers.size(),
                     [type, values = IntegerReader(integers)](std::int64_t at, Bytes& bytes) {
                       bytes.integer(values[at], type);
                     });
}

void write_gap_rows(const WriteJob& job) {
  const Graph& graph = job.graph;
  const Array weights = int32_weights(job, ".wsg", std::numeric_limits<std::int32_t>::min());
  write_as(job.output, graph.offsets, ElementType::int64);
  job.output.write_items(graph.num_edges(),
                         [indices = IntegerReader(graph.indices),
                          values = weights.as<std::int32_t>()](std::int64_t entry, Bytes& bytes) {
                           bytes.integer(indices[entry], ElementType::int32);
                           if (!values.empty()) bytes.binary(values[entry]);
                         });
}

}  // namespace

void write_gap(const WriteJob& job, bool weighted) {
  const Graph& graph = job.graph;
  const std::string_view format = weighted ? ".wsg" : ".sg";
  require_square(graph, format, std::numeric_limits<std::int32_t>::max());
  require_weights(graph, format, weighted);
  job.output.write(
      Bytes().binary(!graph.symmetric).binary(graph.num_edges()).binary(graph.num_sources).content);
  write_gap_rows(job);
  if (!graph.symmetric) write_gap_rows({job.executor, transpose(job.executor, graph), job.output});
}

void write_galois(const WriteJob& job) {
  const Graph& graph = job.graph;
  // Galois's own readers disagree about version 2, which larger graphs would need.
  require_square(graph, "Galois's format", std::numeric_limits<std::uint32_t>::max());
  const std::uint64_t weight_bytes = graph.weights ? size_of(graph.weights->type()) : 0;
  job.output.write(Bytes()
                       .binary(std::uint64_t{1})
                       .binary(weight_bytes)
                       .binary(graph.num_sources)
                       .binary(graph.num_edges())
                       .content);
  write_as(job.output, slice(graph.offsets, 1, graph.num_sources), ElementType::int64);
  write_as(job.output, graph.indices, ElementType::int32);
  if (graph.num_edges() % 2 == 1) job.output.write(Bytes().binary(std::int32_t{0}).content);
  if (graph.weights) write_elements(job.output, *graph.weights);
}

}  // namespace csrforge
