// Galois's binary .gr, version 1.
#include <fmt/core.h>

#include <limits>

#include "graph/columns.hpp"
#include "io/formats/writing.hpp"

namespace csrforge {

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
  write_as(job.output, shared_slice(graph.offsets, 1, graph.num_sources), ElementType::int64);
  write_as(job.output, graph.indices, ElementType::int32);
  if (graph.num_edges() % 2 == 1) job.output.write(Bytes().binary(std::int32_t{0}).content);
  if (graph.weights) write_elements(job.output, *graph.weights);
}

std::vector<std::string> review_galois(const Executor& host, const Graph& graph) {
  if (!graph.weights || size_of(graph.weights->type()) == 4) return {};
  // The file gives the size of a weight, but only a debug build of Galois looks at it.
  const std::string finding =
      fmt::format("Galois's programs, such as sssp, take each weight for 4 bytes, and these are {}",
                  name_of(graph.weights->type()));
  if (graph.weights->type() == ElementType::complex128)
    return {finding + "; pass `.drop_weights = true`"};
  if (!first_beyond_int32(host, *graph.weights))
    return {finding + "; pass `.weight_type = ElementType::int32`"};
  return {finding +
          "; scale them to whole numbers and pass `.weight_type = ElementType::int32`, or pass "
          "`.weight_type = ElementType::float32` for a program that reads floats"};
}

}  // namespace csrforge
