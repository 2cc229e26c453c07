// Devices, and the state that the copies of an executor share.
#include "csrforge/executor.hpp"

#include <fmt/format.h>
#include <omp.h>

#include <algorithm>
#include <climits>
#include <cstdlib>

#include "core/backend.hpp"
#include "core/container.hpp"
#include "core/cuda/startup.hpp"
#include "core/host_memory.hpp"
#include "core/messages.hpp"
#include "core/tuning.hpp"
#include "core/words.hpp"
#include "csrforge/error.hpp"
#include "csrforge/version.hpp"

namespace csrforge {
namespace {

constexpr int kMaxThreads = 1024;

/// Threads beyond a CPU quota are stopped in turns, and the others wait for them at each barrier.
int default_threads() {
  static const int paid_for = std::getenv("OMP_NUM_THREADS") == nullptr
                                  ? container_cores().value_or(kMaxThreads)
                                  : kMaxThreads;
  return std::min(omp_get_max_threads(), paid_for);
}

[[noreturn]] [[maybe_unused]] void refuse_cuda() {
  throw ResourceError(
      "no GPU can be used: csrforge was built without CUDA; use `.device = Device::cpu()`, or "
      "install the CUDA Toolkit and build again");
}

}  // namespace

std::string_view version() { return CSRFORGE_VERSION; }
std::string_view cuda_architectures() { return CSRFORGE_CUDA_ARCHITECTURES; }

Device Device::cuda(int index) {
  if (index < 0) throw UsageError(fmt::format("{} is no GPU number", index));
  Device device;
  device.index_ = index;
  return device;
}

Device Device::parse(std::string_view name) {
  if (name == "cpu") return cpu();
  if (name == "cuda") return cuda();
  if (constexpr std::string_view kPrefix = "cuda:"; name.starts_with(kPrefix)) {
    const std::int64_t index = whole_number(name.substr(kPrefix.size())).value_or(-1);
    if (index >= 0 && index <= INT_MAX) return cuda(static_cast<int>(index));
  }
  throw UsageError(fmt::format("{} is no device; use cpu, cuda or cuda:N", excerpt(name)));
}

std::string Device::name() const { return is_cuda() ? fmt::format("cuda:{}", index_) : "cpu"; }

std::shared_ptr<MemoryResource> make_memory_resource(Device device) {
  if (!device.is_cuda()) return make_host_memory();
  if constexpr (kHasCuda) return cuda::make_device_memory(device);
  refuse_cuda();
}

struct Executor::State {
  ExecutorOptions options;
  std::shared_ptr<cuda::Context> context;
  Tuning tuning;
};

Executor::Executor(const ExecutorOptions& options) : state_(std::make_shared<State>()) {
  if (options.threads < 0 || options.threads > kMaxThreads) {
    throw UsageError(fmt::format("`.threads` takes 1 to {}, or 0 for every core, not {}",
                                 kMaxThreads, options.threads));
  }
  ExecutorOptions& resolved = state_->options = options;
  if (resolved.threads == 0) resolved.threads = default_threads();
  if (options.device.is_cuda()) {
    if constexpr (kHasCuda) {
      state_->context = cuda::make_context(options.device, options.stream);
      resolved.stream = cuda::stream_of(*state_->context);
    } else {
      refuse_cuda();
    }
  } else if (options.stream != nullptr) {
    throw UsageError("a stream was given for the CPU; name its GPU as the device");
  }
  if (!resolved.memory) resolved.memory = make_memory_resource(options.device);
}

Device Executor::device() const { return state_->options.device; }
int Executor::threads() const { return state_->options.threads; }
Stream Executor::stream() const { return state_->options.stream; }
MemoryResource& Executor::memory() const { return *state_->options.memory; }

void Executor::synchronize() const {
  if constexpr (kHasCuda) {
    if (state_->context) cuda::synchronize(*state_->context);
  }
}

void Executor::release_memory() const {
  if constexpr (kHasCuda) {
    if (device().is_cuda()) cuda::free_returned(device(), stream(), true);
  }
  memory().release_unused();
}

cuda::Context& ExecutorAccess::context(const Executor& executor) {
  return *executor.state_->context;
}

const Tuning& ExecutorAccess::tuning(const Executor& executor) { return executor.state_->tuning; }

Executor ExecutorAccess::retune(Executor executor, const Tuning& tuning) {
  executor.state_ = std::make_shared<Executor::State>(*executor.state_);
  executor.state_->tuning = tuning;
  return executor;
}

const Tuning& tuning_of(const Executor& executor) { return ExecutorAccess::tuning(executor); }

Executor with_tuning(const Executor& executor, const Tuning& tuning) {
  return ExecutorAccess::retune(executor, tuning);
}

Executor host_executor(const Executor& executor) {
  return executor.device().is_cuda()
             ? with_tuning(Executor({.threads = executor.threads()}), tuning_of(executor))
             : executor;
}

}  // namespace csrforge
