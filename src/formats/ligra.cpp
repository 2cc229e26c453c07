// Ligra's AdjacencyGraph text: the offsets, the indices and any weights, one number a line.
#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <vector>

#include "core/messages.hpp"
#include "core/parallel.hpp"
#include "core/words.hpp"
#include "formats/binary.hpp"
#include "formats/writing.hpp"
#include "primitives/ids.hpp"

namespace csrforge {
namespace {
namespace ligra {

constexpr const char* kKind = "Ligra graph";
constexpr std::string_view kSpaces = " \t\r\n";

struct Numbers {
  std::vector<std::int64_t> values;
  std::int64_t lines = 0;
  /// The reading stopped at this word, if it is set.
  std::string_view fault;
};

Numbers parse_numbers(std::string_view text) {
  Numbers found;
  for (const char* at = text.begin(); at < text.end() && found.fault.empty();) {
    const char* const begin = at;
    while (at < text.end() && !text::is_blank(*at) && !text::is_line_end(*at)) ++at;
    if (at == begin) {
      found.lines += *at++ == '\n' ? 1 : 0;
    } else if (const std::optional<std::int64_t> value = whole_number({begin, at})) {
      found.values.push_back(*value);
    } else {
      found.fault = {begin, at};
    }
  }
  return found;
}

/// Reads all the words that are left, with a stretch of each window on each thread.
Array read_numbers(Input& input, const Executor& host, std::int64_t& line) {
  const std::size_t stretch = std::size_t{256} << 10;
  const std::size_t window = 4 * stretch * host.threads();
  GrowingArray numbers(host, ElementType::int64);
  for (bool is_last = false; !is_last;) {
    input.end_if_abandoned();
    std::string_view text = input.peek(window);
    is_last = text.size() < window;
    // A word as long as the window is left whole, and refused below.
    if (const std::size_t last = text.find_last_of(kSpaces); !is_last && last < text.size())
      text = text.substr(0, last + 1);
    std::vector<Numbers> parts((text.size() / stretch) + 1);
    const auto start_of = [&](std::size_t part) {
      return part == 0 ? 0 : std::min(text.size(), text.find_first_of(kSpaces, part * stretch));
    };
    parallel_tasks(host.threads(), std::ssize(parts), [&](std::int64_t part, int /*thread*/) {
      parts[part] = parse_numbers(text.substr(start_of(part), start_of(part + 1) - start_of(part)));
    });
    for (const Numbers& part : parts) {
      line += part.lines;
      if (!part.fault.empty())
        throw DataError(
            input.name(),
            excerpt(part.fault) + " is no whole number, as Ligra's format requires; correct it",
            line);
      copy(host, part.values, numbers.extend(std::ssize(part.values)));
    }
    input.skip(text.size());
  }
  return numbers.finish();
}

bool is_ligra(std::string_view top) {
  const std::string_view first = top.substr(0, top.find_first_of(kSpaces));
  return first == "adjacencygraph" || first == "weightedadjacencygraph";
}

InputResult read_ligra(Input& input, const InputJob& job) {
  const Executor& host = job.host();
  text::Preamble preamble;
  text::TopLines top(input, preamble);
  while (top.peek().size > 0 && top.peek().kind() == text::RowKind::blank)
    top.pass(top.peek(), preamble.counts.blank);
  const std::string opening = lower_case(input.peek(64));
  const std::size_t start = std::min(opening.size(), opening.find_first_of("aw"));
  if (!is_ligra(opening.substr(start)))
    top.refuse("Ligra's format starts with AdjacencyGraph or WeightedAdjacencyGraph; correct that");
  const bool has_weights = opening[start] == 'w';
  input.skip(std::min(opening.size(), opening.find_first_of(kSpaces, start)));

  std::int64_t line = preamble.lines + 1;
  const Array numbers = read_numbers(input, host, line);
  const std::span<const std::int64_t> values = numbers.as<std::int64_t>();
  if (numbers.size() < 2 || !in_range(values[0], numbers.size()) ||
      !in_range(values[1], numbers.size()) ||
      2 + values[0] + (values[1] * (has_weights ? 2 : 1)) != numbers.size())
    refuse_damaged_graph(
        input, kKind,
        fmt::format("it has {} numbers, which its counts contradict", numbers.size()));
  const std::int64_t vertices = values[0];
  const std::int64_t entries = values[1];
  const Array offsets(host, vertices + 1, ElementType::int64);
  copy(host, slice(numbers, 2, vertices), slice(offsets, 0, vertices));
  offsets.as<std::int64_t>()[vertices] = entries;
  std::optional<Array> weights;
  if (has_weights) {
    weights = shared_slice(numbers, 2 + vertices + entries, entries);
    if (!first_beyond_int32(host, *weights))
      weights = with_type(host, *weights, ElementType::int32);
  }
  return take_built_graph(checked_rows(host, input, kKind, {vertices, vertices}, offsets,
                                       shared_slice(numbers, 2 + vertices, entries), weights),
                          input.name(), job);
}

void write_ligra(const WriteJob& job) {
  const Relation& graph = job.graph;
  require_square(graph, "Ligra's format", kMaxVertices);
  const Array weights =
      int32_weights(job, "Ligra's format", std::numeric_limits<std::int32_t>::min());
  job.output.write(fmt::format("{}AdjacencyGraph\n{}\n{}\n", graph.weights() ? "Weighted" : "",
                               graph.num_sources(), graph.num_edges()));
  for (const ArrayView array : {ArrayView(slice(graph.offsets, 0, graph.num_sources())),
                                ArrayView(graph.indices), ArrayView(weights)}) {
    job.output.write_items(array.size(),
                           [values = IntegerReader(array)](std::int64_t at, Bytes& bytes) {
                             bytes.text(values[at], '\n');
                           });
  }
}

}  // namespace ligra
}  // namespace

constinit const Format kLigra{.name = "adj",
                              .extensions = {".adj"},
                              .content = Content::other_text,
                              .input = InputFormat::adj,
                              .detect = ligra::is_ligra,
                              .read = ligra::read_ligra,
                              .shares_extension = true,
                              .output = OutputFormat::adj,
                              .write = ligra::write_ligra,
                              .weights_read_as = read_as<ElementType::int32>};

}  // namespace csrforge
