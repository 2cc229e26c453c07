#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <limits>

#include "cli/run.hpp"
#include "csrforge/generate.hpp"
#include "shell/arguments.hpp"
#include "shell/monitor.hpp"
#include "shell/report.hpp"
#include "write/write_graph.hpp"

namespace csrforge::cli {
namespace {

constexpr std::string_view kGenerateUsage = R"(Usage: csrforge generate KIND -o OUTPUT [options]

Examples:
  csrforge generate kron24 --scale 20 -o kron20.txt
  csrforge generate kron24 --symmetrize --drop-self-loops --random-weights 1:255 -o kron24.wsg

Makes a synthetic graph. A kind, size and seed give the same edges on every machine. OUTPUT is
SNAP text if it is - or ends in .txt, .txt.gz, .txt.zst, .tsv, .el or .edges; a .npy array of shape
(m, 2); .bin, raw pairs of int32 (int64 past 2^31 vertices); or any graph file that convert writes.

  KIND           vertices    edges
  skewed148      9,805,926   148,151,720  Graph500 Kronecker, ids scrambled, in random order
  kron24         2^24        2^28         the same, with a power of two for the vertex count
  kron24-sorted  2^24        2^28         sorted by destination, then source
  uniform24      2^24        2^28         both ends uniform
  road           50,000,000  120,000,000  grouped by destination; sources within 1,000 of it
  web            2^24        2^28         Kronecker destinations; nine in ten sources lie near
  star           2^24        2^27         one destination has half the edges
)";

Flags generate_flags() {
  Flags own =
      flag_group("Output and size (given one count, the other keeps the kind's mean degree)");
  auto add = own.add_options();
  add("output,o", takes("FILE"), "the file to write");
  add("vertices", takes("N"), "the vertex count");
  add("scale", takes("S"), "2^S vertices");
  add("edges", takes("M"), "the edge count");
  return flag_group("")
      .add(own)
      .add(option_flags(Group::cleaning, Group::resources))
      .add(report_flags());
}

Workload workload_of(const Arguments& arguments) {
  if (arguments.operands().size() != 1)
    throw UsageError("generate takes one kind; try 'csrforge generate --help'");
  if (arguments.has("scale") && arguments.has("vertices"))
    throw UsageError("--scale and --vertices contradict each other");
  Workload workload = named_workload(arguments.operands().front());
  const double degree =
      static_cast<double>(workload.edges) / static_cast<double>(workload.vertices);
  std::optional<std::int64_t> vertices = arguments.integer("vertices", 0, kMaxVertices);
  if (const auto scale = arguments.integer("scale", 0, 38)) vertices = std::int64_t{1} << *scale;
  const std::optional<std::int64_t> edges = arguments.integer("edges", 0, 1024 * kMaxVertices);
  if (vertices || edges) {
    workload.vertices =
        vertices.value_or(std::ceil(static_cast<double>(edges.value_or(0)) / degree));
    workload.edges = edges.value_or(std::llround(static_cast<double>(workload.vertices) * degree));
  }
  workload.seed =
      arguments.integer("seed", 0, std::numeric_limits<std::int64_t>::max()).value_or(1);
  return workload;
}

bool names_text(const std::filesystem::path& output) {
  constexpr std::array kEndings{".txt", ".txt.gz", ".txt.zst", ".tsv", ".el", ".edges"};
  return output == "-" || std::ranges::any_of(kEndings, [&](const char* ending) {
           return output.native().ends_with(ending);
         });
}

/// Returns the format in which the edges are written as they are made, or nothing if a graph must
/// be built first.
std::optional<EdgeFormat> edge_format_of(const Arguments& arguments) {
  const std::filesystem::path output = arguments.output();
  const std::filesystem::path extension = output.extension();
  if (output == "-" && arguments.has("json"))
    throw UsageError("--json and -o - would share standard output");
  if (!names_text(output) && extension != ".npy" && extension != ".bin") return std::nullopt;
  BuildOptions steps = arguments.options(Group::cleaning, Group::preparing).build;
  steps.seed = BuildOptions{}.seed;
  if (steps != BuildOptions{}) {
    if (names_text(output)) return std::nullopt;
    arguments.refuse("output", "text or a graph file if the edges are cleaned or prepared");
  }
  if (const FlagValues given = arguments.values_in(option_flags(Group::layout, Group::layout));
      !given.empty())
    throw UsageError(fmt::format("--{} describes a .csr file, and the output is a list of edges",
                                 given[0].first));
  if (names_text(output)) return EdgeFormat::text;
  return extension == ".npy" ? EdgeFormat::npy : EdgeFormat::pairs;
}

OutputFormat graph_format_of(const std::filesystem::path& output, const Graph& graph) {
  if (!names_text(output) || output.extension() == ".tsv" || output.extension() == ".el")
    return OutputFormat::automatic;
  return graph.weights ? OutputFormat::wel : OutputFormat::el;
}

}  // namespace

void run_generate(const Words& words) {
  const Stopwatch stopwatch;
  const std::optional<Arguments> arguments =
      Arguments::parse("csrforge generate", words, kGenerateUsage, generate_flags());
  if (!arguments) return;
  const Workload workload = workload_of(*arguments);
  const std::optional<EdgeFormat> format = edge_format_of(*arguments);
  const ConvertOptions options = arguments->options(Group::cleaning, Group::resources);
  BuildOptions layout = options.build;
  layout.vertices = {workload.vertices, workload.vertices};
  const Executor executor({.device = options.resources.device.value_or(Device::cpu()),
                           .threads = options.resources.threads});

  const GraphProperties shape{workload.vertices, workload.vertices,
                              layout.rows.value_or(Rows::destination),
                              layout.order.value_or(Order::sorted)};
  Outcome outcome{arguments->output(),
                  {describe_size(shape, workload.edges)},
                  size_as_json(shape, workload.edges)};
  outcome.json["seed"] = workload.seed;
  outcome.device = executor.device();
  // Each of these calls waits for its own work on the GPU, so the host's clock is true.
  const auto stage = [&](const char* name, auto work) {
    const Stopwatch stage_watch;
    work(
        Monitor({.quiet = arguments->has("quiet"), .writes_file = outcome.file != "-"}).callback());
    outcome.timings.push_back({name, stage_watch.seconds()});
  };
  if (format) {
    stage("write", [&](const auto& progress) {
      generate_file(executor, workload, outcome.file, *format, progress);
    });
  } else {
    EdgeList edges;
    BuildResult built;
    const Graph& graph = built.graph;
    if (!names_text(outcome.file) && output_format_of(outcome.file) == OutputFormat::csr) {
      outcome.json["rows"] = name_of(shape.rows);
    } else {
      layout.rows = Rows::source;
    }
    stage("generate", [&](const auto&) { edges = generate_edges(executor, workload); });
    stage("build", [&](const auto&) {
      built = build_graph(executor, {edges.sources, edges.destinations}, layout);
    });
    edges = {};
    stage("write", [&](const auto& progress) {
      outcome.warnings = write_graph(executor, graph, outcome.file,
                                     graph_format_of(outcome.file, graph), progress);
    });
    if (graph.num_sources == 0 && workload.vertices > 0)
      outcome.warnings.emplace_back("no vertex is left; lower --min-degree");
    outcome.lines = {describe_size(graph, graph.num_edges()), describe_rows(graph)};
    outcome.json.update(size_as_json(graph, graph.num_edges()));
    outcome.json.update({{"vertices_removed", built.counts.vertices_removed},
                         {"edges_removed", built.counts.edges_removed}});
  }
  outcome.seconds = stopwatch.seconds();
  report(*arguments, outcome);
}

}  // namespace csrforge::cli
