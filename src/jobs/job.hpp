// What the calls that start from files share: an output's name, the device, and the summary.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "core/export.hpp"
#include "csrforge/convert.hpp"
#include "jobs/route.hpp"

namespace csrforge {

/// Says whether a job with these inputs reads the file.
bool is_read(const Paths& inputs, const ReadOptions& read, const std::filesystem::path& file);

/// Throws unless `output` can be written and is none of the files that the job reads.
void require_valid_output(const Paths& inputs, const ReadOptions& read,
                          const std::filesystem::path& output);

using Work = std::function<ConvertSummary(Workspace&, const Job&)>;

/// Runs `work` with a job that reads the inputs, on the device that the options name. Where they
/// name none and the GPU fails, it runs again on the CPU, with a warning that gives the cause.
ConvertSummary run_job(const Paths& inputs, const ConvertOptions& options,
                       const ProgressCallback& progress, const Work& work);

/// Whether a GPU should convert these inputs sooner than `threads` cores, its start included.
/// A GPU is never chosen for a pipe, whose size is unknown and which could not be read again if the
/// GPU failed. `has_names` says that the ids are names, whatever they look like.
bool gpu_is_worth_starting(const Paths& inputs, bool has_names, int threads);

/// Says whether this build has CUDA and the machine has an NVIDIA GPU, usable or not.
CSRFORGE_EXPORT bool has_gpu();

/// Gives those of a .csr file or a folder of shards, by the type of each relation. A graph with no
/// types has the empty one.
CSRFORGE_EXPORT std::map<std::string, std::string> stored_fingerprints(
    const std::filesystem::path& path, int threads);

/// Returns the object that `csrforge convert --json` prints, less the device and the times.
CSRFORGE_EXPORT std::string summary_json(const ConvertSummary& summary);

}  // namespace csrforge
