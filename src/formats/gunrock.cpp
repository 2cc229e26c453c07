// Gunrock's binary CSR: three counts, offsets and indices in int32, and then float32 weights.
#include <fmt/format.h>

#include <algorithm>

#include "formats/binary.hpp"
#include "formats/writing.hpp"

namespace csrforge {
namespace {
namespace gunrock {

constexpr const char* kKind = "Gunrock graph";

InputResult read_gunrock(Input& input, const InputJob& job) {
  BinaryReader reader(input, job.host(), kKind);
  const Shape shape{reader.number<std::int32_t>(), reader.number<std::int32_t>()};
  const std::int64_t entries = reader.number<std::int32_t>();
  const Array offsets = reader.array(shape.sources + 1, ElementType::int32);
  const Array indices = reader.array(entries, ElementType::int32);
  const Array weights = reader.array(entries, ElementType::float32);
  reader.require_end();
  return take_built_graph(checked_rows(job.host(), input, kKind, shape, offsets, indices, weights),
                          input.name(), job);
}

/// The file always has weights, so an edge without one weighs 1.
Array float_weights(const Executor& host, const Relation& graph) {
  Array floats(host, graph.num_edges(), ElementType::float32);
  const std::span into = floats.as<float>();
  std::ranges::fill(into, 1);
  if (!is_real(weights_of(graph).type()))
    throw DataError("Gunrock reads no complex weights; pass `.drop_weights = true`");
  with_reals(weights_of(graph), [&](const auto* weights) {
    for (std::int64_t at = 0; graph.weights() && at < floats.size(); ++at) {
      into[at] = static_cast<float>(weights[at]);
      if (into[at] != static_cast<long double>(weights[at]))
        throw DataError(
            fmt::format("Gunrock's weights are float32, which would round {}; pass `.weight_type = "
                        "ElementType::float32` to allow that",
                        weights[at]));
    }
  });
  return floats;
}

void write_gunrock(const WriteJob& job) {
  const Relation& graph = job.graph;
  require_int32_entries(graph, "Gunrock's format");
  if (std::max(graph.num_sources(), graph.num_destinations()) >= INT32_MAX)
    throw DataError("Gunrock's format numbers its vertices in int32; write .mtx");
  const Array weights = float_weights(job.executor, graph);
  Bytes counts;
  for (const std::int64_t count :
       {graph.num_sources(), graph.num_destinations(), graph.num_edges()})
    counts.integer(count, ElementType::int32);
  job.output.write(counts.content);
  write_as(job.output, graph.offsets, ElementType::int32);
  write_as(job.output, graph.indices, ElementType::int32);
  write_elements(job.output, weights);
}

bool is_gunrock(Input& input) { return input.extension() == ".gunrock"; }

std::optional<ElementType> read_as_floats(const Executor& /*host*/, const Relation& /*graph*/) {
  return ElementType::float32;
}

}  // namespace gunrock
}  // namespace

constinit const Format kGunrock{.name = "gunrock",
                                .extensions = {".gunrock"},
                                .content = Content::built_graph,
                                .input = InputFormat::gunrock,
                                .recognize = gunrock::is_gunrock,
                                .read = gunrock::read_gunrock,
                                .output = OutputFormat::gunrock,
                                .write = gunrock::write_gunrock,
                                .weights_read_as = gunrock::read_as_floats,
                                .sorts_rows = true};

}  // namespace csrforge
