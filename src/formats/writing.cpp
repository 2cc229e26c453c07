// The checks and loops that several writers need.
#include "formats/writing.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/element_types.hpp"
#include "core/messages.hpp"
#include "graph/coo.hpp"
#include "primitives/for_each.hpp"
#include "primitives/id_steps.hpp"
#include "primitives/ids.hpp"
#include "primitives/reduce.hpp"

namespace csrforge {
namespace {

constexpr double kMostInt32 = std::numeric_limits<std::int32_t>::max();

/// The shortest text of 100000 is `1e+05`, which a reader of integers takes for 1.
template <class Number>
void add_weight_text(Number weight, Bytes& bytes) {
  // Zero is left alone for the sake of its sign.
  if (std::is_floating_point_v<Number> && weight != 0 && weight == std::trunc(weight) &&
      std::abs(static_cast<double>(weight)) < 0x1p63) {
    bytes.text(static_cast<std::int64_t>(weight), '\n');
  } else {
    bytes.text(weight, '\n');
  }
}

}  // namespace

void require_square(const Relation& graph, std::string_view format, std::int64_t most_vertices) {
  if (!graph.has_one_vertex_set()) {
    throw DataError(
        fmt::format("{} has one set of vertices, and this graph is bipartite or rectangular; write "
                    ".csr, .npz or .mtx",
                    format));
  }
  if (graph.num_sources() > most_vertices) {
    throw DataError(fmt::format(
        "{} holds at most {} vertices, not {}; write .csr, or renumber with `.ids = Ids::compact`",
        format, most_vertices, graph.num_sources()));
  }
}

void require_int32_entries(const Relation& graph, std::string_view format) {
  if (graph.num_edges() > INT32_MAX)
    throw DataError(fmt::format(
        "{} holds at most {} edges, not {}; pass `.output_format = OutputFormat::arrays`", format,
        INT32_MAX, graph.num_edges()));
}

void require_tabular(const Relation& graph) {
  if (graph.weights() && !is_real(weights_of(graph).type()))
    throw DataError("a table holds no complex weights; write .mtx, or pass `.drop_weights = true`");
  for (const TableColumn& column : graph.columns) {
    if (column.key.name != "source" && column.key.name != "target") continue;
    throw DataError(fmt::format(
        "the attribute {} would be a second column of that name; read it under another name, as "
        "in NAME=COLUMN",
        excerpt(column.key.name)));
  }
}

void require_weights(const Relation& graph, std::string_view format, bool weighted) {
  if (weighted && !graph.weights())
    throw DataError(
        fmt::format("{} needs weights; pass `.weight`, or write the format without its w", format));
  if (!weighted && graph.weights())
    throw DataError(fmt::format(
        "{} has no place for weights; pass `.drop_weights = true`, or write its weighted form",
        format));
}

std::optional<std::string> first_beyond_int32(const Executor& host, const Array& weights,
                                              std::int64_t least) {
  return with_reals(weights, [&](const auto* values) -> std::optional<std::string> {
    const auto is_misfit = [=](std::int64_t at) {
      const auto value = static_cast<double>(values[at]);
      return value < static_cast<double>(least) || value > kMostInt32 ||
             (std::is_floating_point_v<std::decay_t<decltype(*values)>> &&
              value != std::trunc(value));
    };
    const std::int64_t misfit =
        reduce_items(Cpu{host}, weights.size(), FirstWhere<decltype(is_misfit)>{is_misfit});
    if (misfit == kNowhere) return std::nullopt;
    return fmt::format("{}", values[misfit]);
  });
}

Array int32_weights(const WriteJob& job, std::string_view format, std::int64_t least) {
  Array weights = weights_of(job.graph);
  if (weights.type() == ElementType::complex128)
    throw DataError(
        fmt::format("{} holds no complex weights; pass `.drop_weights = true`", format));
  if (const std::optional<std::string> misfit = first_beyond_int32(job.executor, weights, least)) {
    throw DataError(
        fmt::format("{} holds whole weights from {} to {}, not {}; scale them, or pass "
                    "`.drop_weights = true`",
                    format, least, kMostInt32, *misfit));
  }
  if (weights.type() == ElementType::int32) return weights;
  Array narrow(job.executor, weights.size(), ElementType::int32);
  with_reals(weights, [&](const auto* values) {
    for_each(Cpu{job.executor}, weights.size(),
             [values, into = narrow.as<std::int32_t>()](std::int64_t at) {
               into[at] = static_cast<std::int32_t>(values[at]);
             });
  });
  return narrow;
}

std::optional<Relation> undirected_half(const Executor& host, const Relation& graph) {
  if (!graph.symmetric) return std::nullopt;
  const Array rows = expand_rows(host, graph);
  const Array places(host, graph.num_edges() + 1, ElementType::int64);
  // The sum is zero if each entry has a reverse with its values, and almost surely not otherwise.
  std::uint64_t imbalance = 0;
  for (std::int64_t entry = 0; entry < graph.num_edges(); ++entry) {
    const std::int64_t row = IntegerReader(rows)[entry];
    const std::int64_t column = IntegerReader(graph.indices)[entry];
    std::uint64_t values = 0;
    for (const TableColumn& own : graph.columns)
      values = mix_bits(values + ValueArray(own.values)[entry].low);
    imbalance +=
        mix_bits(mix_bits(values + row) + column) - mix_bits(mix_bits(values + column) + row);
    places.as<std::int64_t>()[entry] = row <= column ? 1 : 0;
  }
  if (imbalance != 0) return std::nullopt;
  const std::int64_t kept = scan_in_place(host, places);
  const auto keep = [&](const Array& values) { return keep_flagged(host, values, places, kept); };
  Relation half = graph;
  half.offsets = gather(host, places, graph.offsets);
  half.indices = keep(graph.indices);
  half.columns = map_columns(graph.columns, keep);
  return half;
}

void write_entries(const WriteJob& job, std::int64_t base, bool is_lower_half) {
  const Relation& graph = job.graph;
  const Array rows = expand_rows(job.executor, graph);
  const auto write = [&](auto add_weight) {
    job.output.write_items(graph.num_edges(), [&, sources = IntegerReader(rows),
                                               destinations = IntegerReader(graph.indices)](
                                                  std::int64_t entry, Bytes& bytes) {
      if (is_lower_half && sources[entry] < destinations[entry]) return;
      add_weight(entry, bytes.text(sources[entry] + base, ' ')
                            .text(destinations[entry] + base, graph.weights() ? ' ' : '\n'));
    });
  };
  if (!graph.weights()) return write([](std::int64_t, Bytes&) {});
  if (weights_of(graph).type() == ElementType::complex128) {
    return write(
        [values = weights_of(graph).as<std::complex<double>>()](std::int64_t entry, Bytes& bytes) {
          bytes.text(values[entry].real(), ' ').text(values[entry].imag(), '\n');
        });
  }
  with_reals(weights_of(graph), [&](const auto* values) {
    write([=](std::int64_t entry, Bytes& bytes) { add_weight_text(values[entry], bytes); });
  });
}

void write_as(Output& output, const Array& integers, ElementType type) {
  if (integers.type() == type) return write_elements(output, integers);
  output.write_pieces(
      integers.size(), Output::kPieceItems,
      [&](std::int64_t begin, std::int64_t end, Bytes& bytes) {
        for_range(CopyIds{slice(integers, begin, end - begin), bytes.as_array(end - begin, type)},
                  0, end - begin);
      });
}

void write_elements(Output& output, ArrayView array) {
  constexpr std::int64_t kPiece = std::int64_t{2} << 20;
  const std::string_view all(static_cast<const char*>(array.data()), array.bytes());
  output.write_items(
      ceil_div(std::ssize(all), kPiece),
      [&](std::int64_t piece, Bytes& bytes) { bytes.borrow(all.substr(piece * kPiece, kPiece)); },
      1);
}

}  // namespace csrforge
