// The GAP Benchmark Suite's serialized graphs, .sg and .wsg.
#include <fmt/format.h>

#include <limits>

#include "csrforge/stats.hpp"
#include "io/formats/writing.hpp"
#include "primitives/reduce.hpp"

namespace csrforge {
namespace {

/// Collects a bit for each thing in the rows that GAP's own builder would have removed.
struct FindOddities {
  using Value = unsigned;
  static constexpr Value kLoop = 1;
  static constexpr Value kRepeat = 2;
  static constexpr Value kDescent = 4;
  IntegerReader offsets;
  IntegerReader indices;

  static Value identity() { return 0; }
  static Value combine(Value a, Value b) { return a | b; }
  [[nodiscard]] Value load(std::int64_t row) const {
    Value found = 0;
    for (std::int64_t entry = offsets[row], last = -1; entry < offsets[row + 1]; ++entry) {
      const std::int64_t column = indices[entry];
      found |= (column == row ? kLoop : 0) | (column == last ? kRepeat : 0) |
               (column < last ? kDescent : 0);
      last = column;
    }
    return found;
  }
};

void write_gap_rows(const WriteJob& job) {
  const Graph& graph = job.graph;
  const Array weights = int32_weights(job, ".wsg", std::numeric_limits<std::int32_t>::min());
  write_as(job.output, graph.offsets, ElementType::int64);
  if (!graph.weights) return write_as(job.output, graph.indices, ElementType::int32);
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

void write_graph_file(const WriteJob& job, bool weighted) {
  const Graph& graph = job.graph;
  const std::string_view format = weighted ? ".wsg" : ".sg";
  require_square(graph, format, std::numeric_limits<std::int32_t>::max());
  require_weights(graph, format, weighted);
  job.output.write(
      Bytes().binary(!graph.symmetric).binary(graph.num_edges()).binary(graph.num_sources).content);
  write_gap_rows(job);
  if (!graph.symmetric)
    write_gap_rows({job.executor, job.transpose(graph), job.output, job.transpose});
}

}  // namespace

void write_gap(const WriteJob& job) { write_graph_file(job, false); }
void write_weighted_gap(const WriteJob& job) { write_graph_file(job, true); }

std::vector<std::string> review_gap(const Executor& host, const Graph& graph) {
  const unsigned found =
      reduce_items(Cpu{host}, graph.num_sources, FindOddities{graph.offsets, graph.indices});
  const bool has_loops = (found & FindOddities::kLoop) != 0;
  const bool is_unsorted = (found & FindOddities::kDescent) != 0;
  const bool has_repeats =
      (found & FindOddities::kRepeat) != 0 || (is_unsorted && duplicate_edges(host, graph) > 0);

  std::vector<std::string_view> findings;
  std::vector<std::string_view> options;
  if (has_loops) {
    findings.emplace_back("self-loops");
    options.emplace_back("`.drop_self_loops = true`");
  }
  if (has_repeats) {
    findings.emplace_back("repeated edges");
    // GAP's builder keeps the lightest repeat.
    options.emplace_back(graph.weights ? "`.duplicates = Duplicates::min`"
                                       : "`.duplicates = Duplicates::first`");
  }
  if (is_unsorted) findings.emplace_back("unsorted rows");
  if (is_unsorted || (has_repeats && graph.order != Order::sorted))
    options.emplace_back("`.order = Order::sorted`");
  if (findings.empty()) return {};
  return {fmt::format(
      "the graph has {}, which GAP's own builder never stores and its programs, such as tc, do not "
      "expect; pass {}",
      fmt::join(findings, " and "), fmt::join(options, " "))};
}

}  // namespace csrforge
