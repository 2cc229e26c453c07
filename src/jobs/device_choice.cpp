// A GPU takes a while to start, so it is chosen only for inputs that would take the CPU longer.
#include <algorithm>
#include <cstdint>

#include "bytes/archive.hpp"
#include "core/cuda/startup.hpp"
#include "core/file.hpp"
#include "jobs/job.hpp"
#include "read/read_edges.hpp"

namespace csrforge {
namespace {

// The three figures were measured on an H100 and its host; docs/performance.md has the method.
constexpr double kGpuStartSeconds = 0.5;
constexpr double kParsedBytesPerThreadSecond = 200e6;
constexpr double kDeflatedBytesPerSecond = 200e6;
// A smaller file is taken for plain without being opened, which changes the estimate little.
constexpr std::int64_t kOpenedFrom = std::int64_t{1} << 20;

bool is_deflated(const std::filesystem::path& input) {
  const File file = File::open_to_read(input);
  ByteStream top([&](std::span<char> bytes) { return file.read(bytes); });
  const Packing packing = packing_of(top);
  return packing == Packing::gzip || packing == Packing::zip;
}

}  // namespace

bool has_gpu() {
  if constexpr (kHasCuda) return cuda::has_gpu();
  return false;
}

bool gpu_is_worth_starting(const std::vector<std::filesystem::path>& inputs, int threads) {
  double shared_seconds = 0;
  double longest_stream_seconds = 0;
  for (const std::filesystem::path& input : inputs) {
    if (!can_be_read_again(input)) return false;
    // The CPU undoes bzip2, xz and zstd for either device, and parses meanwhile. That leaves the
    // GPU only the build to win, for which the stored bytes are a fair measure.
    const auto bytes = static_cast<double>(stored_bytes(input));
    shared_seconds += bytes / kParsedBytesPerThreadSecond;
    if (bytes < kOpenedFrom || !is_deflated(input)) continue;
    // The GPU inflates too, where the CPU can put only one core on each stream.
    shared_seconds += bytes / kDeflatedBytesPerSecond;
    longest_stream_seconds = std::max(longest_stream_seconds, bytes / kDeflatedBytesPerSecond);
  }
  return std::max(shared_seconds / threads, longest_stream_seconds) > kGpuStartSeconds;
}

}  // namespace csrforge
