#include <fmt/format.h>

#include <limits>

#include "arguments.hpp"
#include "commands.hpp"
#include "csrforge/convert.hpp"
#include "monitor.hpp"
#include "report.hpp"

namespace csrforge::cli {
namespace {

constexpr std::string_view kUsage = R"(Usage: csrforge convert INPUT... -o OUTPUT.csr [options]

Builds a CSR graph from edge lists of integer ids: SNAP, CSV or TSV, plain or gzip. Several inputs
are one list, in order; - is standard input. The output appears whole or not at all.

  csrforge convert wiki-Vote.txt -o wiki.csr
  csrforge convert part-*.csv.gz --source citing --target cited --rows source -o papers.csr
)";

constexpr std::int64_t kLargest = std::numeric_limits<std::int64_t>::max();

Flags convert_flags() {
  Flags output = flag_group("Output");
  output.add_options()("output,o", takes("FILE"), "the graph file to write");
  output.add_options()("output-format", takes("FORMAT"), "csr, whatever the extension");
  Flags input = flag_group("Input (detected unless given)");
  auto add = input.add_options();
  add("source", takes("COLUMN"), "the column of sources: a number from 1, or a header name");
  add("target", takes("COLUMN"), "the column of destinations");
  add("header", "the first row is a header");
  add("no-header", "the first row is an edge");
  add("skip-rows", takes("N"), "pass over the first N lines of each input");
  add("delimiter", takes("C"), "one character; 'tab' for a tab, ' ' for any run of blanks");
  add("input-format", takes("FORMAT"),
      "edgelist, even if the input looks like another graph format");
  Flags vertices = flag_group("Vertices");
  auto add_vertex_flag = vertices.add_options();
  add_vertex_flag("ids", takes("MODE"),
                  "keep: an id is its vertex number\nauto (default): the same, but very sparse ids "
                  "are refused");
  add_vertex_flag("base", takes("0|1"), "the smallest id; never guessed (default: 0)");
  add_vertex_flag("vertices", takes("N|NxM"),
                  "the vertex count, or sources x destinations (default: the largest id + 1)");
  Flags flags = flag_group("");
  return flags.add(output).add(input).add(vertices).add(layout_flags()).add(running_flags());
}

std::optional<Column> column_of(const Arguments& arguments, const std::string& flag) {
  const std::optional<std::string> text = arguments.text(flag);
  if (!text || !to_integer(*text)) return text;
  return static_cast<int>(arguments.integer(flag, 1, std::numeric_limits<int>::max()).value_or(0));
}

std::optional<char> delimiter_of(const Arguments& arguments) {
  const std::optional<std::string> text = arguments.text("delimiter");
  if (!text) return std::nullopt;
  if (*text == "tab" || *text == "\\t") return '\t';
  if (text->size() != 1) arguments.refuse("delimiter", "one ASCII character or 'tab'");
  return text->front();
}

std::optional<Shape> vertices_of(const Arguments& arguments) {
  const std::optional<std::string> text = arguments.text("vertices");
  if (!text) return std::nullopt;
  const std::size_t cross = text->find('x');
  const std::int64_t sources = to_integer(text->substr(0, cross)).value_or(-1);
  const std::int64_t destinations =
      cross == std::string::npos ? sources : to_integer(text->substr(cross + 1)).value_or(-1);
  if (sources < 0 || destinations < 0)
    arguments.refuse("vertices", "a count N, or NxM for sources and destinations");
  return Shape{sources, destinations};
}

ReadOptions read_options(const Arguments& arguments) {
  if (arguments.has("header") && arguments.has("no-header"))
    throw UsageError("--header and --no-header contradict each other");
  ReadOptions options{
      .input_format = arguments.choice<InputFormat>(
          "input-format", {{"auto", InputFormat::automatic}, {"edgelist", InputFormat::edgelist}}),
      .ids = arguments.choice<Ids>("ids", {{"auto", Ids::automatic}, {"keep", Ids::keep}}),
      .base = arguments.integer("base", 0, 1),
      .source = column_of(arguments, "source"),
      .target = column_of(arguments, "target"),
      .skip_rows = arguments.integer("skip-rows", 0, kLargest).value_or(0),
      .delimiter = delimiter_of(arguments),
  };
  if (arguments.has("header") || arguments.has("no-header"))
    options.header = arguments.has("header");
  return options;
}

std::vector<std::string> describe(const ConvertSummary& summary) {
  const LineCounts& lines = summary.lines;
  std::vector<std::string> text{
      describe_size(summary.graph, summary.num_edges), describe_rows(summary.graph),
      fmt::format("lines: {}, {}, {}, {}", counted(lines.edge, "edge", "edges"),
                  counted(lines.header, "header", "headers"),
                  counted(lines.comment, "comment", "comments"),
                  counted(lines.blank, "blank", "blank"))};
  if (const std::span unused(summary.unused_columns); !unused.empty()) {
    const std::size_t shown = std::min<std::size_t>(unused.size(), 20);
    text.push_back(fmt::format("unused columns: {}{}", fmt::join(unused.first(shown), ", "),
                               shown < unused.size() ? ", ..." : ""));
  }
  return text;
}

Json as_json(const ConvertSummary& summary) {
  const LineCounts& lines = summary.lines;
  Json json = size_as_json(summary.graph, summary.num_edges);
  json.update({
      {"edges_read", summary.edges_read},
      // Every edge read is stored, and every id kept.
      {"self_loops_dropped", 0},
      {"duplicates_merged", 0},
      {"ids", "keep"},
      {"lines",
       {{"edge", lines.edge},
        {"header", lines.header},
        {"comment", lines.comment},
        {"blank", lines.blank}}},
      {"unused_columns", summary.unused_columns},
      {"rows", name_of(summary.graph.rows)},
      {"order", name_of(summary.graph.order)},
  });
  return json;
}

}  // namespace

void run_convert(const Words& words) {
  const Stopwatch stopwatch;
  const std::optional<Arguments> arguments = Arguments::parse(words, kUsage, convert_flags());
  if (!arguments) return;
  ConvertOptions options{
      .read = read_options(*arguments),
      .build = arguments->layout(),
      .output_format = arguments->choice<OutputFormat>(
          "output-format", {{"auto", OutputFormat::automatic}, {"csr", OutputFormat::csr}}),
      .device = arguments->device(),
      .threads = arguments->threads(),
  };
  options.build.vertices = vertices_of(*arguments);
  const Words& inputs = arguments->operands();
  const ConvertSummary summary =
      convert({inputs.begin(), inputs.end()}, arguments->output(), options,
              Monitor({.quiet = arguments->has("quiet")}).callback());
  report(*arguments, {arguments->output(), describe(summary), as_json(summary), summary.warnings,
                      summary.device, summary.timings, stopwatch.seconds()});
}

}  // namespace csrforge::cli
