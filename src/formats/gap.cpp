// The GAP Benchmark Suite's serialized graphs, .sg and .wsg.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>
#include <limits>
#include <utility>

#include "formats/binary.hpp"
#include "formats/writing.hpp"
#include "graph/coo.hpp"
#include "graph/fingerprint.hpp"
#include "graph/validate.hpp"
#include "primitives/for_each.hpp"
#include "primitives/reduce.hpp"

namespace csrforge {
namespace {
namespace gap {

/// Collects a bit for each thing in the rows that GAP's own builder would have removed.
struct FindOddities {
  using Value = unsigned;
  static constexpr Value kLoop = 1;
  static constexpr Value kRepeat = 2;

  IntegerReader offsets;
  IntegerReader indices;

  static Value identity() { return 0; }
  static Value combine(Value a, Value b) { return a | b; }
  [[nodiscard]] Value load(std::int64_t row) const {
    Value found = 0;
    for (std::int64_t entry = offsets[row], last = -1; entry < offsets[row + 1]; ++entry) {
      const std::int64_t column = indices[entry];
      found |= (column == row ? kLoop : 0) | (column == last ? kRepeat : 0);
      last = column;
    }
    return found;
  }
};

/// Reads one of the file's two halves.
Relation read_gap_rows(BinaryReader& reader, const Input& input, const Executor& host,
                       std::string_view kind, std::int64_t vertices, std::int64_t entries,
                       bool weighted) {
  const Array offsets = reader.array(vertices + 1, ElementType::int64);
  Array indices = reader.array(entries, weighted ? ElementType::int64 : ElementType::int32);
  std::optional<Array> weights;
  if (weighted) {
    const Array pairs = std::exchange(indices, {host, entries, ElementType::int32});
    for_each(
        Cpu{host}, entries,
        [from = static_cast<const std::int32_t*>(pairs.data()),
         ids = indices.as<std::int32_t>().data(),
         values = weights.emplace(host, entries, ElementType::int32).as<std::int32_t>().data()](
            std::int64_t at) {
          ids[at] = from[2 * at];
          values[at] = from[(2 * at) + 1];
        });
  }
  return checked_rows(host, input, kind, {vertices, vertices}, offsets, indices, weights);
}

/// Says whether the entries of `reverse` are those of `graph` turned round.
bool are_reverses(const Executor& host, Relation graph, Relation reverse, bool with_weights) {
  reverse.rows = opposite(graph.rows);
  if (!with_weights) graph.columns = reverse.columns = {};
  return fingerprint_of(host, graph) == fingerprint_of(host, reverse);
}

InputResult read_graph_file(Input& input, const InputJob& job, bool weighted) {
  const Executor& host = job.host();
  const std::string kind = weighted ? "GAP graph with weights" : "GAP graph without weights";
  BinaryReader reader(input, host, kind);
  const auto is_directed = reader.number<std::uint8_t>();
  const auto entries = reader.number<std::int64_t>();
  const auto vertices = reader.number<std::int64_t>();
  if (is_directed > 1 || !in_range(vertices, std::int64_t{1} << 31))
    reader.refuse("its header is not GAP's");
  const auto read_half = [&] {
    return read_gap_rows(reader, input, host, kind, vertices, entries, weighted);
  };
  Relation graph = read_half();
  if (is_directed == 1) {
    if (!are_reverses(host, graph, read_half(), true))
      reader.refuse("its incoming edges are not its outgoing ones");
  } else {
    // GAP lets the two directions of an undirected edge differ in weight.
    graph.symmetric = are_reverses(host, graph, graph, true);
    if (!graph.symmetric && !are_reverses(host, graph, graph, false))
      reader.refuse("it is marked as undirected, and an edge lacks its reverse");
  }
  reader.require_end();
  return take_built_graph(graph, input.name(), job);
}

bool opens_as_gap(Input& input) {
  return input.peek(1).find_first_of(std::string_view("\0\1", 2)) == 0;
}

void write_gap_rows(const WriteJob& job) {
  const Relation& graph = job.graph;
  const Array weights = int32_weights(job, ".wsg", std::numeric_limits<std::int32_t>::min());
  write_as(job.output, graph.offsets, ElementType::int64);
  if (!graph.weights()) return write_as(job.output, graph.indices, ElementType::int32);
  with_integers(graph.indices, [&](const auto* indices) {
    const std::int32_t* const values = weights.as<std::int32_t>().data();
    const auto interleave = [=](std::int64_t begin, std::int64_t end, Bytes& bytes) {
      auto* pairs =
          static_cast<std::int32_t*>(bytes.as_array(2 * (end - begin), ElementType::int32).data());
      for (std::int64_t entry = begin; entry < end; ++entry) {
        *pairs++ = static_cast<std::int32_t>(indices[entry]);
        *pairs++ = values[entry];
      }
    };
    job.output.write_pieces(graph.num_edges(), Output::kPieceItems, interleave);
  });
}

void require_simple(const Executor& host, const Relation& graph) {
  const unsigned found =
      reduce_items(Cpu{host}, graph.num_sources(), FindOddities{graph.offsets, graph.indices});
  const bool has_loops = (found & FindOddities::kLoop) != 0;

  const bool has_repeats = (found & FindOddities::kRepeat) != 0;

  std::vector<std::string_view> findings;
  std::vector<std::string_view> options;
  if (has_loops) {
    findings.emplace_back("self-loops");
    options.emplace_back("`.drop_self_loops = true`");
  }
  if (has_repeats) {
    findings.emplace_back("repeated edges");
    // GAP's builder keeps the lightest repeat.
    options.emplace_back(graph.weights() ? "`.duplicates = Duplicates::min`"
                                         : "`.duplicates = Duplicates::first`");
  }
  if (findings.empty()) return;
  throw DataError(
      fmt::format("the graph has {}, which GAP's own builder never stores and its programs, such "
                  "as tc, would miscount; pass {}, or write another format",
                  fmt::join(findings, " and "), fmt::join(options, " ")));
}

void write_graph_file(const WriteJob& job, bool weighted) {
  const Relation& graph = job.graph;
  const std::string_view format = weighted ? ".wsg" : ".sg";
  require_square(graph, format, std::numeric_limits<std::int32_t>::max());
  require_weights(graph, format, weighted);
  require_simple(job.executor, graph);
  const bool is_directed = !is_symmetric(job.executor, graph);
  job.output.write(
      Bytes().binary(is_directed).binary(graph.num_edges()).binary(graph.num_sources()).content);
  write_gap_rows(job);
  if (is_directed) write_gap_rows({job.executor, job.transpose(graph), job.output, job.transpose});
}

bool is_gap(Input& input) { return input.extension() == ".sg" && opens_as_gap(input); }
bool is_weighted_gap(Input& input) { return input.extension() == ".wsg" && opens_as_gap(input); }

InputResult read_gap(Input& input, const InputJob& job) {
  return read_graph_file(input, job, false);
}
InputResult read_weighted_gap(Input& input, const InputJob& job) {
  return read_graph_file(input, job, true);
}

void write_gap(const WriteJob& job) { write_graph_file(job, false); }
void write_weighted_gap(const WriteJob& job) { write_graph_file(job, true); }

}  // namespace gap
}  // namespace

constinit const Format kGap{.name = "sg",
                            .extensions = {".sg"},
                            .content = Content::built_graph,
                            .input = InputFormat::sg,
                            .recognize = gap::is_gap,
                            .read = gap::read_gap,
                            .output = OutputFormat::sg,
                            .write = gap::write_gap,
                            .sorts_rows = true};
constinit const Format kWeightedGap{.name = "wsg",
                                    .extensions = {".wsg"},
                                    .content = Content::built_graph,
                                    .input = InputFormat::wsg,
                                    .recognize = gap::is_weighted_gap,
                                    .read = gap::read_weighted_gap,
                                    .output = OutputFormat::wsg,
                                    .write = gap::write_weighted_gap,
                                    .weights_read_as = read_as<ElementType::int32>,
                                    .sorts_rows = true};

}  // namespace csrforge
