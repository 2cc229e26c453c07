// Pairs of little-endian int32 or int64 ids, with no header.
#include "core/element_types.hpp"
#include "formats/format.hpp"
#include "formats/id_pairs.hpp"
#include "graph/coo.hpp"

namespace csrforge {
namespace {
namespace raw_pairs {

InputResult read_int32_pairs(Input& input, const InputJob& job) {
  return read_id_pairs(input, job, {.id_bytes = 4});
}

InputResult read_int64_pairs(Input& input, const InputJob& job) {
  return read_id_pairs(input, job, {.id_bytes = 8});
}

}  // namespace raw_pairs
}  // namespace

void write_id_pairs(const WriteJob& job) {
  const Relation& graph = job.graph;
  if (graph.weights())
    throw DataError(
        "pairs of ids have no place for weights; pass `.drop_weights = true`, or write .npz");
  const Array rows = expand_rows(job.executor, graph);
  const ElementType type = type_of_pairs(graph.properties());
  job.output.write_pieces(graph.num_edges(), Output::kPieceItems,
                          [&](std::int64_t begin, std::int64_t end, Bytes& bytes) {
                            const IntegerWriter ends(bytes.as_array(2 * (end - begin), type));
                            for (std::int64_t entry = begin; entry < end; ++entry) {
                              ends.set(2 * (entry - begin), IntegerReader(rows)[entry]);
                              ends.set((2 * (entry - begin)) + 1,
                                       IntegerReader(graph.indices)[entry]);
                            }
                          });
}

constinit const Format kRawPairs{.extensions = {".bin"},
                                 .content = Content::id_pairs,
                                 .output = OutputFormat::bin,
                                 .write = write_id_pairs,
                                 .omits_vertex_count = true};
constinit const Format kInt32Pairs{.name = "int32",
                                   .content = Content::id_pairs,
                                   .input = InputFormat::int32,
                                   .takes = kTakesBase,
                                   .read = raw_pairs::read_int32_pairs};
constinit const Format kInt64Pairs{.name = "int64",
                                   .content = Content::id_pairs,
                                   .input = InputFormat::int64,
                                   .takes = kTakesBase,
                                   .read = raw_pairs::read_int64_pairs};

}  // namespace csrforge
