#include <fmt/core.h>

#include "cli/run.hpp"
#include "cli/stats_report.hpp"
#include "shell/monitor.hpp"
#include "shell/report.hpp"

namespace csrforge::cli {
namespace {

constexpr std::string_view kStatsUsage = R"(Usage: csrforge stats INPUT... [options]

Examples:
  csrforge stats wiki-Vote.txt
  csrforge stats *.txt.gz --each --structure
  csrforge stats wiki.csr --json --per-vertex vertices.csv --plot degrees.svg

Prints the degree and neighbour statistics of any input that convert reads, after the same cleaning.
A repeated edge counts each time. No figure depends on the layout.
)";

Flags stats_flags() {
  Flags output = flag_group("Output");
  auto add = output.add_options();
  add("structure", "add components, cores, triangles and clustering");
  add("each", "describe every input by itself, as a row of a Markdown table");
  add("per-vertex", takes("FILE"),
      "write each vertex's degrees, strengths and neighbours' degrees, as .csv, .tsv or .parquet");
  add("exact-labels", "there, put no ' before a name that a spreadsheet would run");
  add("plot", takes("FILE.svg"), "draw both degree distributions on log-log axes");
  return flag_group("")
      .add(output)
      .add(option_flags(Group::input, Group::memory))
      .add(report_flags());
}

struct Described {
  StatsSummary summary;
  Outcome outcome;
};

Described describe(const Words& inputs, const StatsOptions& options, const Arguments& arguments) {
  const Stopwatch stopwatch;
  const StatsSummary summary = stats({inputs.begin(), inputs.end()}, options,
                                     Monitor({.quiet = arguments.has("quiet")}).callback());
  std::vector<std::string> lines{describe_size(summary.graph, summary.num_edges)};
  std::ranges::move(describe_reading(summary), std::back_inserter(lines));
  std::ranges::move(describe_statistics(summary), std::back_inserter(lines));
  Json json = Json::parse(to_json(summary.statistics));
  json.update(Json::parse(to_json(summary)));
  const std::string name =
      inputs.size() == 1 ? inputs.front() : counted(std::ssize(inputs), "input", "inputs");
  return {summary,
          {name, lines, json, summary.warnings, summary.device, summary.timings,
           stopwatch.seconds(), true}};
}

/// Each row is printed once it is known, so a later input's error loses none.
void report_each(const Arguments& arguments, const StatsOptions& options) {
  if (options.per_vertex || options.plot)
    throw UsageError("--per-vertex and --plot describe one graph, so they contradict --each");
  if (arguments.operands().empty()) throw UsageError("no input was named");
  Json list = Json::array();
  for (const std::string& input : arguments.operands()) {
    auto [summary, outcome] = describe({input}, options, arguments);
    const std::string name = printable(input);
    for (std::string& warning : outcome.warnings) {
      if (!warning.starts_with(name)) warning = fmt::format("{}: {}", name, warning);
    }
    print_warnings(outcome);
    list.push_back({{"input", name}});
    list.back().update(json_of(arguments, outcome));
    if (arguments.has("json")) continue;
    if (!arguments.has("quiet")) fmt::print("{}", table_row(name, summary, list.size() == 1));
    if (arguments.has("timings")) print_timings(outcome);
  }
  if (arguments.has("json")) print_json(list);
}

}  // namespace

void run_stats(const Words& words) {
  const std::optional<Arguments> arguments =
      Arguments::parse("csrforge stats", words, kStatsUsage, stats_flags());
  if (!arguments) return;
  const ConvertOptions shared = arguments->options(Group::input, Group::memory);
  const StatsOptions options{
      .read = shared.read,
      .build = shared.build,
      .per_vertex = arguments->text("per-vertex"),
      .exact_labels = arguments->has("exact-labels"),
      .plot = arguments->text("plot"),
      .resources = shared.resources,
      .structure = arguments->has("structure"),
  };
  if (arguments->has("each")) return report_each(*arguments, options);
  report(*arguments, describe(arguments->operands(), options, *arguments).outcome);
}

}  // namespace csrforge::cli
