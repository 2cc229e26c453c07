#include <fmt/format.h>

#include "cli/run.hpp"
#include "cli/stats_report.hpp"
#include "csrforge/typed.hpp"
#include "jobs/typed_route.hpp"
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

/// One row of a table of graphs.
struct Subject {
  Words inputs;
  std::optional<std::string> edge_type;
};

/// A typed graph has a row for each relation, unless the options pick one.
std::vector<Subject> subjects_in(const Words& inputs, const ReadOptions& read) {
  std::vector<Subject> subjects;
  for (const EdgeType& type : read.edge_type || read.member
                                  ? std::vector<EdgeType>{}
                                  : edge_types_of({inputs.begin(), inputs.end()}))
    subjects.push_back({inputs, type.text()});
  return subjects.empty() ? std::vector<Subject>{{inputs, read.edge_type}} : subjects;
}

/// Each row is printed once it is known, so a later input's error loses none.
void report_each(const Arguments& arguments, StatsOptions options,
                 const std::vector<Subject>& subjects) {
  if (options.per_vertex || options.plot)
    throw UsageError(
        arguments.has("each")
            ? "--per-vertex and --plot describe one graph, so they contradict --each"
            : "--per-vertex and --plot describe one relation; pick it with --edge-type");
  if (subjects.empty()) throw UsageError("no input was named");
  Json list = Json::array();
  for (const auto& [inputs, edge_type] : subjects) {
    options.read.edge_type = edge_type;
    auto [summary, outcome] = describe(inputs, options, arguments);
    const std::string name = printable(inputs[0] + (edge_type ? " " + *edge_type : ""));
    for (std::string& warning : outcome.warnings) {
      if (!warning.starts_with(name)) warning = fmt::format("{}: {}", name, warning);
    }
    print_warnings(outcome);
    list.push_back({{"input", printable(inputs[0])}});
    if (edge_type) list.back()["edge_type"] = edge_type.value_or("");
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
  std::vector<Subject> subjects;
  if (arguments->has("each")) {
    for (const std::string& input : arguments->operands())
      std::ranges::move(subjects_in({input}, options.read), std::back_inserter(subjects));
    return report_each(*arguments, options, subjects);
  }
  subjects = subjects_in(arguments->operands(), options.read);
  if (subjects[0].edge_type != options.read.edge_type)
    return report_each(*arguments, options, subjects);
  report(*arguments, describe(arguments->operands(), options, *arguments).outcome);
}

}  // namespace csrforge::cli
