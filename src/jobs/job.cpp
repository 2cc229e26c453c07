// Running a job on the chosen device, and again on the CPU if a GPU that nobody asked for fails.
#include "jobs/job.hpp"

#include <fmt/format.h>

#include "bytes/atomic_file.hpp"
#include "core/stage_clock.hpp"
#include "formats/format.hpp"
#include "formats/shards/folder.hpp"
#include "options/schema.hpp"
#include "read/given_vertices.hpp"
#include "read/read_edges.hpp"
#include "write/write_graph.hpp"

namespace csrforge {
namespace {

namespace fs = std::filesystem;

ConvertSummary run_on(Device device, const Resources& resources,
                      const std::function<ConvertSummary(Workspace&)>& job) {
  std::unique_ptr<Workspace> workspace;
  std::vector<Timing> start;
  time_stage(Executor(), "start", start,
             [&] { workspace = std::make_unique<Workspace>(device, resources); });
  if (!device.is_cuda()) start.clear();
  ConvertSummary summary = job(*workspace);
  summary.device = device;
  summary.timings.insert(summary.timings.begin(), start.begin(), start.end());
  return summary;
}

Paths files_read(const Paths& inputs, const ReadOptions& read) {
  Paths files = inputs;
  FolderListings listings;
  std::ranges::move(label_files(read), std::back_inserter(files));
  for (const fs::path& input : inputs) {
    std::ranges::move(files_read_beside(input), std::back_inserter(files));
    if (const std::optional<Export> found = find_export(input, listings, inputs.size() > 1)) {
      files.push_back(with_suffix(input, kManifestSuffix));
      for (const std::string& suffix : found->suffixes) files.push_back(with_suffix(input, suffix));
    }
    if (is_schema(input))
      std::ranges::move(tables_in(read_schema(input)), std::back_inserter(files));
    if (!shards::is_shard_folder(input)) continue;
    files.push_back(input / shards::kManifestFile);
    for (const auto& [name, checksum] : shards::read_manifest(input).checksums)
      files.push_back(input / name);
  }
  return files;
}

}  // namespace

bool is_read(const Paths& inputs, const ReadOptions& read, const fs::path& file) {
  std::error_code absent;
  return fs::exists(file, absent) &&
         std::ranges::any_of(files_read(inputs, read), [&](const fs::path& input) {
           return fs::equivalent(input == "-" ? "/dev/stdin" : input, file, absent);
         });
}

void require_valid_output(const Paths& inputs, const ReadOptions& read, const fs::path& output) {
  if (is_read(inputs, read, output)) refuse_overwriting(output);
  require_writable(output);
}

ConvertSummary run_job(const Paths& inputs, const ConvertOptions& options,
                       const ProgressCallback& progress, const Work& work) {
  const ReadOptions& read = options.read;
  const Resources& resources = options.resources;
  const auto job = [&](Workspace& workspace) {
    return work(workspace,
                {.read = read, .build = options.build, .progress = progress, .inputs = inputs});
  };
  if (resources.device) return run_on(*resources.device, resources, job);
  std::optional<std::string> gpu_failure;
  // A pipe could not be read again if the GPU failed.
  if (std::ranges::all_of(with_order_file(label_files(read), options.build), can_be_read_again) &&
      gpu_is_worth_starting(inputs, options.build.ids == Ids::names,
                            Executor({.threads = resources.threads}).threads()) &&
      has_gpu()) {
    try {
      return run_on(Device::cuda(), resources, job);
    } catch (const ResourceError& error) {
      gpu_failure = error.what();
    }
  }
  ConvertSummary summary = run_on(Device::cpu(), resources, job);
  if (gpu_failure) summary.warnings.push_back("the CPU took over: " + *gpu_failure);
  return summary;
}

}  // namespace csrforge
