// What GBBS reads with -b. A block has three 64-bit counts, 64-bit offsets and 32-bit indices. A
// directed graph has a second block, with its transpose.
#include "formats/binary.hpp"
#include "formats/writing.hpp"
#include "graph/fingerprint.hpp"
#include "graph/validate.hpp"
#include "primitives/ids.hpp"

namespace csrforge {
namespace {
namespace gbbs {

constexpr const char* kKind = "GBBS graph without weights or compression";

Relation read_block(BinaryReader& reader, const Input& input, const Executor& host) {
  const auto vertices = reader.number<std::int64_t>();
  const auto entries = reader.number<std::int64_t>();
  // GBBS itself passes over the block's size.
  reader.number<std::int64_t>();
  if (!in_range(vertices, UINT32_MAX)) reader.refuse("its header is not GBBS's");
  const Array offsets = reader.array(vertices + 1, ElementType::int64);
  const Array indices = as_signed(host, reader.array(entries, ElementType::uint32));
  return checked_rows(host, input, kKind, {vertices, vertices}, offsets, indices, std::nullopt);
}

InputResult read_gbbs(Input& input, const InputJob& job) {
  BinaryReader reader(input, job.host(), kKind);
  Relation graph = read_block(reader, input, job.host());
  graph.symmetric = reader.is_at_end();
  Relation incoming = graph.symmetric ? graph : read_block(reader, input, job.host());
  incoming.rows = Rows::destination;
  reader.require_end();
  if (fingerprint_of(job.host(), graph) != fingerprint_of(job.host(), incoming))
    reader.refuse("its incoming edges are missing, or are not its outgoing ones");
  return take_built_graph(graph, input.name(), job);
}

void write_block(Output& output, const Relation& rows) {
  const std::int64_t bytes = (8 * (rows.num_rows() + 4)) + (4 * rows.num_edges());
  output.write(Bytes().binary(rows.num_rows()).binary(rows.num_edges()).binary(bytes).content);
  write_as(output, rows.offsets, ElementType::int64);
  write_as(output, rows.indices, ElementType::int32);
}

void write_gbbs(const WriteJob& job) {
  require_square(job.graph, "GBBS's format", UINT32_MAX - 1);
  if (job.graph.weights())
    throw DataError(
        "the place of GBBS's binary weights depends on its compiler; write .adj, or pass "
        "`.drop_weights = true`");
  write_block(job.output, job.graph);
  if (!is_symmetric(job.executor, job.graph)) write_block(job.output, job.transpose(job.graph));
}

bool is_gbbs(Input& input) { return input.extension() == ".gbbs"; }

}  // namespace gbbs
}  // namespace

constinit const Format kGbbs{.name = "gbbs",
                             .extensions = {".gbbs"},
                             .content = Content::built_graph,
                             .input = InputFormat::gbbs,
                             .recognize = gbbs::is_gbbs,
                             .read = gbbs::read_gbbs,
                             .output = OutputFormat::gbbs,
                             .write = gbbs::write_gbbs,
                             .sorts_rows = true};

}  // namespace csrforge
