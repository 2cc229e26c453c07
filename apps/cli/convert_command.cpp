#include <fmt/format.h>

#include "cli/run.hpp"
#include "csrforge/convert.hpp"
#include "jobs/job.hpp"
#include "shell/arguments.hpp"
#include "shell/monitor.hpp"
#include "shell/report.hpp"

namespace csrforge::cli {
namespace {

constexpr std::string_view kConvertUsage = R"(Usage: csrforge convert INPUT... -o OUTPUT [options]

Examples:
  csrforge convert wiki-Vote.txt -o wiki.csr
  csrforge convert part-*.csv.gz --source citing --target cited --rows source -o papers.csr
  csrforge convert soc.txt.gz --symmetrize --drop-self-loops --largest-component -o soc.sg
  csrforge convert ratings.csv --bipartite --attribute time --where 'time < 2023-01-01' -o train.csr
  csrforge convert shop.toml -o shop.csr

Builds a graph from edge lists (SNAP, CSV, TSV), from the files of the public collections, or from any
file that it writes. They may be compressed or in an archive, and - is standard input. Several inputs are one list, and a .csr file among them grows by the others. A schema in TOML gives a typed graph. The output appears whole
or not at all.
)";

Flags convert_flags() {
  Flags output = flag_group("Output");
  output.add_options()("output,o", takes("FILE"),
                       "its extension names the format; - sends text to standard output");
  return flag_group("")
      .add(output)
      .add(option_flags(Group::output, Group::memory))
      .add(report_flags());
}

std::vector<std::string> describe_conversion(const ConvertSummary& summary) {
  std::vector<std::string> lines{describe_size(summary.graph, summary.num_edges)};
  if (summary.relations.empty()) {
    lines.push_back(describe_rows(summary.graph));
    std::ranges::move(describe_reading(summary), std::back_inserter(lines));
  }
  for (const ConvertSummary& relation : summary.relations) {
    lines.push_back(fmt::format("{}: {}", relation.edge_type,
                                describe_size(relation.graph, relation.num_edges)));
    lines.push_back("  " + describe_rows(relation.graph));
    if (relation.edges_read == 0) continue;
    for (const std::string& line : describe_reading(relation)) lines.push_back("  " + line);
  }
  return lines;
}

}  // namespace

void run_convert(const Words& words) {
  const Stopwatch stopwatch;
  const std::optional<Arguments> arguments =
      Arguments::parse("csrforge convert", words, kConvertUsage, convert_flags());
  if (!arguments) return;
  ConvertOptions options = arguments->options(Group::output, Group::memory);
  options.fingerprint = arguments->has("json");
  const bool writes_file = arguments->output() != "-";
  if (!writes_file && arguments->has("json"))
    throw UsageError("--json and -o - would share standard output");
  const Words& inputs = arguments->operands();
  const ConvertSummary summary =
      convert({inputs.begin(), inputs.end()}, arguments->output(), options,
              Monitor({.quiet = arguments->has("quiet"), .writes_file = writes_file}).callback());
  const Json json = Json::parse(summary_json(summary));
  report(*arguments, {arguments->output(), describe_conversion(summary), json, summary.warnings,
                      summary.device, summary.timings, stopwatch.seconds()});
}

std::optional<std::pair<Words, FlagValues>> parse_distributed(const Words& words) {
  constexpr std::string_view kCommand = "python -m csrforge.distributed";
  Flags own = flag_group("The job");
  auto add = own.add_options();
  add("output,o", takes("FOLDER"), "the folder of shards to write");
  add("scheduler", takes("ADDRESS"), "default: a local cluster");
  add("shards", takes("N"), "default: one for each worker thread, or for each 2^26 edges");
  add("part-bytes", takes("N"), "the input that one task reads");
  add("json", "print the summary as JSON on standard output");
  add("quiet", "no summary; warnings still show");
  const Flags flags = flag_group("").add(own).add(option_flags(Group::input, Group::resources));
  const std::string usage = fmt::format(
      "Usage: {} INPUT... -o FOLDER [options]\n\nBuilds a folder of shards on a Dask cluster, from "
      "text or Parquet files.\n",
      kCommand);
  const std::optional<Arguments> arguments = Arguments::parse(kCommand, words, usage, flags);
  if (!arguments) return std::nullopt;
  std::ignore = arguments->output();
  for (const char* count : {"shards", "part-bytes"})
    std::ignore = arguments->integer(count, 1, INT64_MAX);
  return std::pair(arguments->operands(), arguments->values_in(flags));
}

}  // namespace csrforge::cli
