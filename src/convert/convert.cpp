#include "csrforge/convert.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "convert/device_choice.hpp"
#include "core/messages.hpp"
#include "core/stage_clock.hpp"
#include "io/atomic_file.hpp"
#include "io/read_edges.hpp"
#include "io/write/target.hpp"

namespace csrforge {
namespace {

namespace fs = std::filesystem;

void require_valid_output(const std::vector<fs::path>& inputs, const fs::path& output) {
  for (const fs::path& input : inputs) {
    if (std::error_code absent;
        fs::equivalent(input == "-" ? "/dev/stdin" : input, output, absent)) {
      throw UsageError(fmt::format("{} is an input and would be lost; name another output",
                                   excerpt(output.string())));
    }
  }
  require_writable(output);
}

ConvertSummary convert_on(Device device, const std::vector<fs::path>& inputs,
                          const fs::path& output, const ConvertOptions& options,
                          const ProgressCallback& progress) {
  const Executor host({.threads = options.threads});
  Executor executor = host;
  std::vector<Timing> timings;
  if (device.is_cuda()) {
    time_stage(host, "start", timings,
               [&] { executor = Executor({.device = device, .threads = options.threads}); });
  }
  BuildOptions build = options.build;
  // Every other format has a row for each source, and building so spares a transposition.
  if (target_of(output, options.output_format).format != OutputFormat::csr)
    build.rows = Rows::source;
  const ReadResult result = read_graph(executor, inputs, options.read, build, progress);
  timings.insert(timings.end(), result.summary.timings.begin(), result.summary.timings.end());
  ConvertSummary summary{result.summary, result.graph, result.graph.num_edges(), device};
  time_stage(executor, "write", timings, [&] {
    std::ranges::move(write_graph(executor, result.graph, output, options.output_format, progress),
                      std::back_inserter(summary.warnings));
  });
  summary.timings = timings;
  return summary;
}

}  // namespace

ConvertSummary convert(const std::vector<fs::path>& inputs, const fs::path& output,
                       const ConvertOptions& options, const ProgressCallback& progress) {
  require_valid(inputs, options.read, options.build);
  target_of(output, options.output_format);
  require_valid_output(inputs, output);
  if (options.device) return convert_on(*options.device, inputs, output, options, progress);
  std::optional<std::string> gpu_failure;
  if (gpu_is_worth_starting(inputs, Executor({.threads = options.threads}).threads())) {
    bool started = false;
    try {
      return convert_on(Device::cuda(), inputs, output, options, [&](const Progress& step) {
        started = true;
        if (progress) progress(step);
      });
    } catch (const ResourceError& error) {
      // Having no GPU is nothing to warn of.
      if (started) gpu_failure = error.what();
    }
  }
  ConvertSummary summary = convert_on(Device::cpu(), inputs, output, options, progress);
  if (gpu_failure) summary.warnings.push_back("the CPU took over: " + *gpu_failure);
  return summary;
}

}  // namespace csrforge
