#include "csrforge/convert.hpp"

#include <algorithm>

#include "convert/job.hpp"
#include "core/stage_clock.hpp"
#include "io/read_edges.hpp"
#include "io/write/target.hpp"

namespace csrforge {

ConvertSummary convert(const Paths& inputs, const std::filesystem::path& output,
                       const ConvertOptions& options, const ProgressCallback& progress) {
  require_valid(inputs, options.read, options.build);
  BuildOptions build = options.build;
  // Every other format has a row for each source, and building so spares a transposition.
  if (target_of(output, options.output_format).format != OutputFormat::csr)
    build.rows = Rows::source;
  require_valid_output(inputs, options.read, output);
  const auto job = [&](const Executor& executor, const ProgressCallback& report) {
    const ReadResult result = read_graph(executor, inputs, options.read, build, report);
    ConvertSummary summary{result.summary, result.graph, result.graph.num_edges()};
    time_stage(executor, "write", summary.timings, [&] {
      std::ranges::move(write_graph(executor, result.graph, output, options.output_format, report),
                        std::back_inserter(summary.warnings));
    });
    return summary;
  };
  return run_job(inputs, options.resources, progress, job);
}

}  // namespace csrforge
