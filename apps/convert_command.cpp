#include "arguments.hpp"
#include "commands.hpp"
#include "csrforge/convert.hpp"
#include "csrforge/detail/front_ends.hpp"
#include "graph_flags.hpp"
#include "monitor.hpp"
#include "report.hpp"

namespace csrforge::cli {
namespace {

constexpr std::string_view kUsage = R"(Usage: csrforge convert INPUT... -o OUTPUT [options]

Examples:
  csrforge convert wiki-Vote.txt -o wiki.csr
  csrforge convert part-*.csv.gz --source citing --target cited --rows source -o papers.csr
  csrforge convert soc.txt.gz --symmetrize --drop-self-loops --largest-component -o soc.sg
  csrforge convert ratings.csv --bipartite --attribute time --where 'time < 2023-01-01' -o train.csr

Builds a graph from edge lists (SNAP, CSV, TSV), from the files of the public collections, or from any
file that it writes. They may be compressed or in an archive, and - is standard input. Several inputs
are one list, and may add to a .csr file that comes first. The output appears whole or not at all.
)";

Flags convert_flags() {
  Flags output = flag_group("Output");
  output.add_options()(
      "output,o", takes("FILE"),
      "a .csr, .npz, .mtx, .el, .wel, .sg, .wsg, .gr, .graph, .adj, .csv, .tsv or .parquet "
      "file; - sends a text format to standard output");
  output.add_options()("output-format", takes("FORMAT"), "one of those, whatever the extension");
  output.add_options()("exact-labels",
                       "in CSV and TSV, put no ' before a name that a spreadsheet would run");
  return flag_group("").add(output).add(graph_flags()).add(report_flags());
}

}  // namespace

void run_convert(const Words& words, const TableSupport& tables) {
  const Stopwatch stopwatch;
  const std::optional<Arguments> arguments = Arguments::parse(words, kUsage, convert_flags());
  if (!arguments) return;
  ConvertOptions options = arguments->options({graph_flags()});
  detail::set_option(options, "output-format", arguments->text("output-format").value_or("auto"));
  options.exact_labels = arguments->has("exact-labels");
  const bool writes_file = arguments->output() != "-";
  if (!writes_file && arguments->has("json"))
    throw UsageError("--json and -o - would share standard output");
  const Words& inputs = arguments->operands();
  const ConvertSummary summary = detail::convert_with(
      tables ? tables(inputs, arguments->values_in(graph_flags())) : detail::Tables{},
      {inputs.begin(), inputs.end()}, arguments->output(), options,
      Monitor({.quiet = arguments->has("quiet"), .writes_file = writes_file}).callback());
  std::vector<std::string> lines{describe_size(summary.graph, summary.num_edges),
                                 describe_rows(summary.graph)};
  std::ranges::move(describe_reading(summary), std::back_inserter(lines));
  const Json json = Json::parse(detail::summary_json(summary));
  report(*arguments, {arguments->output(), lines, json, summary.warnings, summary.device,
                      summary.timings, stopwatch.seconds()});
}

}  // namespace csrforge::cli
