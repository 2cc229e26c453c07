// What `convert` and `stats` share: checking an output's name, and running on the chosen device.
#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "csrforge/convert.hpp"
#include "formats/format.hpp"
#include "memory/workspace.hpp"

namespace csrforge {

/// Throws unless `output` can be written and is none of the files that the job reads.
void require_valid_output(const Paths& inputs, const ReadOptions& read,
                          const std::filesystem::path& output);

using Job = std::function<ConvertSummary(Workspace&, const ProgressCallback&)>;

/// Runs `job` on the device that `resources` name. Where they name none and the GPU fails, it runs
/// again on the CPU, with a warning that gives the cause.
ConvertSummary run_job(const Paths& inputs, const ReadOptions& read, const Resources& resources,
                       const ProgressCallback& progress, const Job& job);

}  // namespace csrforge
