// The .egr files of the ECL suite, all in int32: two counts, offsets, indices and any weights.
#include "formats/binary.hpp"
#include "formats/writing.hpp"

namespace csrforge {
namespace {
namespace ecl {

constexpr const char* kKind = "ECL graph";

InputResult read_ecl(Input& input, const InputJob& job) {
  BinaryReader reader(input, job.host(), kKind);
  const std::int64_t vertices = reader.number<std::int32_t>();
  const std::int64_t entries = reader.number<std::int32_t>();
  const Array offsets = reader.array(vertices + 1, ElementType::int32);
  const Array indices = reader.array(entries, ElementType::int32);
  std::optional<Array> weights;
  if (!reader.is_at_end() || job.request.stored_weights)
    weights = reader.array(entries, ElementType::int32);
  reader.require_end();
  return take_built_graph(
      checked_rows(job.host(), input, kKind, {vertices, vertices}, offsets, indices, weights),
      input.name(), job);
}

void write_ecl(const WriteJob& job) {
  const Relation& graph = job.graph;
  require_square(graph, ".egr", INT32_MAX - 1);
  require_int32_entries(graph, ".egr");
  const Array weights = int32_weights(job, ".egr", INT32_MIN);
  job.output.write(Bytes()
                       .integer(graph.num_sources(), ElementType::int32)
                       .integer(graph.num_edges(), ElementType::int32)
                       .content);
  for (const Array& integers : {graph.offsets, graph.indices, weights})
    write_as(job.output, integers, ElementType::int32);
}

bool is_ecl(Input& input) { return input.extension() == ".egr"; }

}  // namespace ecl
}  // namespace

constinit const Format kEcl{.name = "egr",
                            .extensions = {".egr"},
                            .content = Content::built_graph,
                            .input = InputFormat::egr,
                            .recognize = ecl::is_ecl,
                            .read = ecl::read_ecl,
                            .output = OutputFormat::egr,
                            .write = ecl::write_ecl,
                            .weights_read_as = read_as<ElementType::int32>,
                            .omits_weight_type = true,
                            .sorts_rows = true};

}  // namespace csrforge
