// Finding the limits, and what is left of them.
#include "memory/budget.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string>
#include <vector>

#include "core/cuda/startup.hpp"
#include "core/host_memory.hpp"
#include "core/messages.hpp"

namespace csrforge {
namespace {

constexpr std::size_t kMebibyte = std::size_t{1} << 20;
// A thread's own buffers, some of which no resource counts, stay a small part of this.
constexpr std::size_t kHostBytesPerThread = std::size_t{64} << 20;

/// Returns the bytes that the steps of a build may still take. The rest is for mapped pages.
std::int64_t room_in(const LimitedMemory& memory) {
  return static_cast<std::int64_t>(memory.limit() / 16 * 15) -
         static_cast<std::int64_t>(memory.in_use());
}

std::size_t limit_that_holds(std::int64_t bytes) { return (bytes / 15 * 16) + 16; }

/// Rounds up, so that the figure works when it is passed as a limit.
std::string describe_limit(std::size_t bytes) {
  const std::size_t mebibytes = (bytes + kMebibyte - 1) / kMebibyte;
  return mebibytes < 10'000 ? fmt::format("{} MiB", mebibytes)
                            : fmt::format("{} GiB", (mebibytes + 1023) / 1024);
}

std::shared_ptr<LimitedMemory> limited_memory(Device device, std::optional<std::size_t> asked,
                                              const Budget::Wrapper& wrap) {
  std::shared_ptr<MemoryResource> memory = make_memory_resource(device);
  std::size_t free = 0;
  if (!device.is_cuda()) {
    free = attainable_host_bytes();
  } else if constexpr (kHasCuda) {
    free = cuda::free_bytes(device);
    if (asked) memory = cuda::make_device_memory(device, *asked);
  }
  // Some is left for what no resource counts.
  const std::size_t limit = std::min(asked.value_or(free), free / 10 * 9);
  if (limit < kMebibyte) {
    throw ResourceError(fmt::format(
        "out of {} memory: the limit is {}, and no job runs in less than 1 MiB; raise {}",
        device.is_cuda() ? "GPU" : "host", describe_bytes(limit),
        device.is_cuda() ? "`.device_memory_limit`" : "`.memory_limit`"));
  }
  return std::make_shared<LimitedMemory>(wrap ? wrap(memory) : memory, limit);
}

}  // namespace

Budget::Budget(Device device, const Resources& resources, const Wrapper& wrap)
    : host_(limited_memory(Device::cpu(), resources.memory_limit, wrap)),
      device_(device.is_cuda() ? limited_memory(device, resources.device_memory_limit, wrap)
                               : host_),
      asked_threads_(Executor({.threads = resources.threads}).threads()) {}

Budget::Budget(int threads)
    : host_(std::make_shared<LimitedMemory>(nullptr, std::size_t{1} << 60)),
      device_(host_),
      asked_threads_(threads) {}

int Budget::threads() const {
  return static_cast<int>(
      std::clamp<std::size_t>(host_->limit() / kHostBytesPerThread, 1, asked_threads_));
}

std::size_t Budget::for_window(std::size_t inputs) const {
  // An input is open on each thread, and a higher limit may allow more threads.
  return std::max(std::min(for_decompressors(), kHostBytesPerThread / 4),
                  for_decompressors() / std::clamp<std::size_t>(inputs, 1, asked_threads_));
}

std::pair<std::size_t, std::size_t> Budget::least_limits(const VertexLoad& load) const {
  // The least room, which builds a few thousand edges at a time.
  constexpr std::size_t kLeastRoom = std::size_t{256} << 10;
  // Names are held twice while their table grows, and once more as labels.
  const std::size_t to_renumber = (load.renumbered * kRenumberingBytes) + (3 * load.name_bytes);
  // Offsets that need 64 bits and do not fit go to a file, which suits them as they come in order.
  const std::size_t offsets = load.kept_rows * sizeof(std::int32_t) / 7 * 8;
  if (device_ == host_) return {to_renumber + offsets + kLeastRoom, 0};
  return {offsets + kLeastRoom, to_renumber + kLeastRoom};
}

bool Budget::holds(const VertexLoad& load) const {
  const auto [host, gpu] = least_limits(load);
  return host <= host_->limit() && gpu <= device_->limit();
}

void Budget::require(const VertexLoad& load) const {
  std::vector<std::string> refusals;
  const auto check = [&](const LimitedMemory& memory, std::size_t least, bool is_gpu) {
    if (least <= memory.limit()) return;
    const bool renumbers = is_gpu || (device_ == host_ && load.renumbered > 0);
    refusals.push_back(
        fmt::format("out of {} memory: at least {} is needed {} and the limit is {}; raise {}",
                    is_gpu ? "GPU" : "host", describe_limit(least),
                    renumbers ? "to renumber the vertices" : "for the rows' offsets",
                    describe_bytes(memory.limit()),
                    is_gpu ? "`.device_memory_limit`, or use `.device = Device::cpu()`"
                           : "`.memory_limit`, or use a machine with more"));
  };
  const auto [host, gpu] = least_limits(load);
  check(*host_, host, false);
  check(*device_, gpu, true);
  if (!refusals.empty()) throw ResourceError(fmt::to_string(fmt::join(refusals, "; also ")));
}

bool Budget::device_holds(std::int64_t bytes) const {
  return limit_that_holds(bytes) <= device_->limit();
}

void Budget::require_on_host(std::int64_t bytes, std::string_view purpose) const {
  if (limit_that_holds(bytes) <= host_->limit()) return;
  throw ResourceError(fmt::format(
      "out of host memory: at least {} is needed {} and the limit is {}; raise `.memory_limit`, or "
      "use a machine with more",
      describe_limit(limit_that_holds(bytes)), purpose, describe_bytes(host_->limit())));
}

std::int64_t Budget::room_for_whole_graph() const { return room_in(*device_); }

std::int64_t Budget::room_for_step() const {
  return std::min(room_in(*device_), room_in(*host_)) / 20 * 19;
}

std::int64_t Budget::room_for_range() const {
  // Edges that leave a GPU may yet fill their share of the host's memory.
  return std::min<std::int64_t>(room_for_step(), host_->limit() / (device_ != host_ ? 2 : 1));
}

}  // namespace csrforge
