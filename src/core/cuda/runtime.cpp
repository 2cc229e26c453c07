// Checked calls into the CUDA runtime, and the choice of the current GPU.
#include "core/cuda/runtime.hpp"

#include <cuda.h>
#include <fmt/format.h>

#include "core/backend.hpp"
#include "core/process.hpp"
#include "csrforge/error.hpp"

namespace csrforge::cuda {
namespace {

bool has_context(int device) {
  static const auto get_state =
      driver_function<decltype(cuDevicePrimaryCtxGetState)>("cuDevicePrimaryCtxGetState", 7000);
  unsigned flags = 0;
  int active = 0;
  return get_state(device, &flags, &active) == CUDA_SUCCESS && active != 0;
}

}  // namespace

void refuse_if_forked(cudaError_t status) {
  if (status != cudaErrorInitializationError || !is_forked()) return;
  throw ResourceError(
      "no GPU can be used: this process is a fork of one that had started CUDA; spawn it instead, "
      "or use `.device = Device::cpu()`");
}

void check(cudaError_t status, std::string_view action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  refuse_if_forked(status);
  throw ResourceError(
      fmt::format("the GPU failed while {}: {}; `.device = Device::cpu()` needs no GPU", action,
                  cudaGetErrorString(status)));
}

void* find_in_driver(const char* name, unsigned version) {
  void* function = nullptr;
  check(cudaGetDriverEntryPointByVersion(name, &function, version, cudaEnableDefault),
        "being selected");
  if (function == nullptr) {
    throw ResourceError(
        fmt::format("no GPU can be used: the NVIDIA driver lacks {}; update it or use `.device = "
                    "Device::cpu()`",
                    name));
  }
  return function;
}

void clean_up_on(Device device, const std::function<void()>& clean_up) noexcept {
  try {
    const DeviceScope scope(device);
    clean_up();
  } catch (const ResourceError&) {  // NOLINT(bugprone-empty-catch): a lost GPU holds nothing
  }
}

OwnedStream make_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "making a stream");
  return OwnedStream(stream);
}

OwnedEvent make_event(unsigned flags) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, flags), "making an event");
  return OwnedEvent(event);
}

DeviceScope::DeviceScope(Device device) {
  int current = 0;
  check(cudaGetDevice(&current), "being selected");
  check(cudaSetDevice(device.index()), "being selected");
  // Every thread reports GPU 0 at first. Going back there would start a context that nobody uses.
  if (current != device.index() && has_context(current)) previous_ = current;
}

DeviceScope::~DeviceScope() {
  if (previous_ >= 0) cudaSetDevice(previous_);
}

}  // namespace csrforge::cuda
