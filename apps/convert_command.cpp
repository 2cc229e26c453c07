#include <fmt/format.h>

#include <limits>

#include "arguments.hpp"
#include "commands.hpp"
#include "csrforge/convert.hpp"
#include "monitor.hpp"
#include "report.hpp"

namespace csrforge::cli {
namespace {

constexpr std::string_view kUsage = R"(Usage: csrforge convert INPUT... -o OUTPUT [options]

Builds a CSR graph from edge lists (SNAP, CSV, TSV) of integers or names, Matrix Market, KONECT,
DIMACS, METIS, Graphalytics, NumPy arrays or a .csr file; also inside gzip, zstd, bzip2, xz, tar or
zip. Several inputs are one list, in order; - is standard input. The output appears whole or not at all.

  csrforge convert wiki-Vote.txt -o wiki.csr
  csrforge convert part-*.csv.gz --source citing --target cited --rows source -o papers.csr
  csrforge convert road_usa.tar.gz --symmetrize --drop-self-loops -o road.sg
)";

constexpr std::int64_t kLargest = std::numeric_limits<std::int64_t>::max();

Flags input_flags() {
  Flags flags = flag_group("Input (detected unless given)");
  auto add = flags.add_options();
  add("source", takes("COLUMN"), "the column of sources: a number from 1, or a header name");
  add("target", takes("COLUMN"), "the column of destinations");
  add("weight", takes("COLUMN"), "the column of weights; none drops them in any format");
  add("weight-type", takes("TYPE"), "float32, float64, int32 or int64");
  add("header", "the first row is a header");
  add("no-header", "the first row is an edge");
  add("skip-rows", takes("N"), "pass over the first N lines of each input");
  add("delimiter", takes("C"), "one character; 'tab' for a tab, ' ' for any run of blanks");
  add("input-format", takes("FORMAT"),
      "edgelist, mtx, konect, dimacs, metis, npy or csr; int32 or int64 for raw pairs");
  return flags;
}

Flags vertex_flags() {
  Flags flags = flag_group("Vertices");
  auto add = flags.add_options();
  add("ids", takes("MODE"),
      "keep: an id is its vertex number\ncompact: distinct integers become 0..n-1\n"
      "names: distinct strings do\nauto (default): whichever suits the ids");
  add("base", takes("0|1"), "the smallest id; never guessed (default: 0)");
  add("vertices", takes("N|NxM"), "the vertex count, or sources x destinations");
  add("bipartite", "sources and destinations are separate sets");
  add("labels", takes("FILE"), "one label a line: line k is vertex k");
  return flags;
}

Flags convert_flags() {
  Flags output = flag_group("Output");
  output.add_options()("output,o", takes("FILE"),
                       "a .csr, .npz, .mtx, .el, .wel, .sg, .wsg, .gr, .graph or .adj file");
  output.add_options()("output-format", takes("FORMAT"), "one of those, whatever the extension");
  Flags cleaning = flag_group("Cleaning, in this order");
  auto add = cleaning.add_options();
  add("symmetrize", "add the reverse of every edge; implies --duplicates first");
  add("drop-self-loops", "the vertex count does not change");
  add("duplicates", takes("POLICY"), "keep (default), first, last, sum, min, max or mean");
  Flags flags = flag_group("");
  return flags.add(output)
      .add(input_flags())
      .add(vertex_flags())
      .add(cleaning)
      .add(layout_flags())
      .add(running_flags());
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
  const bool drops_weights = arguments.text("weight") == "none";
  ReadOptions options{
      .input_format =
          arguments.choice<InputFormat>("input-format", {{"auto", InputFormat::automatic},
                                                         {"edgelist", InputFormat::edgelist},
                                                         {"mtx", InputFormat::mtx},
                                                         {"konect", InputFormat::konect},
                                                         {"dimacs", InputFormat::dimacs},
                                                         {"metis", InputFormat::metis},
                                                         {"npy", InputFormat::npy},
                                                         {"csr", InputFormat::csr},
                                                         {"int32", InputFormat::int32},
                                                         {"int64", InputFormat::int64}}),
      .base = arguments.integer("base", 0, 1),
      .source = column_of(arguments, "source"),
      .target = column_of(arguments, "target"),
      .weight = drops_weights ? std::nullopt : column_of(arguments, "weight"),
      .drop_weights = drops_weights,
      .weight_type = arguments.choice<std::optional<ElementType>>(
          "weight-type", {{"auto", std::nullopt},
                          {"float32", ElementType::float32},
                          {"float64", ElementType::float64},
                          {"int32", ElementType::int32},
                          {"int64", ElementType::int64}}),
      .labels = arguments.text("labels"),
      .skip_rows = arguments.integer("skip-rows", 0, kLargest).value_or(0),
      .delimiter = delimiter_of(arguments),
  };
  if (arguments.has("header") || arguments.has("no-header"))
    options.header = arguments.has("header");
  return options;
}

BuildOptions build_options(const Arguments& arguments) {
  BuildOptions options = arguments.layout();
  options.vertices = vertices_of(arguments);
  options.ids = arguments.choice<Ids>("ids", {{"auto", Ids::automatic},
                                              {"keep", Ids::keep},
                                              {"compact", Ids::compact},
                                              {"names", Ids::names}});
  options.bipartite = arguments.has("bipartite");
  options.symmetrize = arguments.has("symmetrize");
  options.drop_self_loops = arguments.has("drop-self-loops");
  if (arguments.has("duplicates")) {
    options.duplicates = arguments.choice<Duplicates>("duplicates", {{"keep", Duplicates::keep},
                                                                     {"first", Duplicates::first},
                                                                     {"last", Duplicates::last},
                                                                     {"sum", Duplicates::sum},
                                                                     {"min", Duplicates::min},
                                                                     {"max", Duplicates::max},
                                                                     {"mean", Duplicates::mean}});
  }
  return options;
}

std::vector<std::string> describe(const ConvertSummary& summary) {
  const LineCounts& lines = summary.lines;
  std::vector<std::string> text{describe_size(summary.graph, summary.num_edges),
                                describe_rows(summary.graph)};
  if (lines != LineCounts{}) {
    text.push_back(fmt::format("lines: {}, {}, {}, {}", counted(lines.edge, "edge", "edges"),
                               counted(lines.header, "header", "headers"),
                               counted(lines.comment, "comment", "comments"),
                               counted(lines.blank, "blank", "blank")));
  }
  if (summary.ids != Ids::keep)
    text.push_back(
        fmt::format("ids: {}; the originals are stored as labels", name_of(summary.ids)));
  if (summary.edges_read != summary.num_edges ||
      summary.duplicates_merged + summary.self_loops_dropped > 0) {
    text.push_back(fmt::format("{} read, {} dropped, {} merged",
                               counted(summary.edges_read, "edge", "edges"),
                               counted(summary.self_loops_dropped, "loop", "loops"),
                               counted(summary.duplicates_merged, "repeat", "repeats")));
  }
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
      {"self_loops_dropped", summary.self_loops_dropped},
      {"duplicates_merged", summary.duplicates_merged},
      {"ids", name_of(summary.ids)},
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
  const ConvertOptions options{
      .read = read_options(*arguments),
      .build = build_options(*arguments),
      .output_format = parse_output_format(arguments->text("output-format").value_or("auto")),
      .device = arguments->device(),
      .threads = arguments->threads(),
  };
  const Words& inputs = arguments->operands();
  const ConvertSummary summary =
      convert({inputs.begin(), inputs.end()}, arguments->output(), options,
              Monitor({.quiet = arguments->has("quiet")}).callback());
  report(*arguments, {arguments->output(), describe(summary), as_json(summary), summary.warnings,
                      summary.device, summary.timings, stopwatch.seconds()});
}

}  // namespace csrforge::cli
