#include "core/cuda/runtime.hpp"

#include <cuda.h>
#include <fmt/core.h>

#include "core/backend.hpp"
#include "csrforge/error.hpp"

namespace csrforge::cuda {
namespace {

bool has_context(int device) {
  // Looked up at run time, so that the library loads where there is no driver.
  static const auto get_state = [] {
    void* function = nullptr;
    check(cudaGetDriverEntryPointByVersion("cuDevicePrimaryCtxGetState", &function, CUDART_VERSION,
                                           cudaEnableDefault),
          "being selected");
    return reinterpret_cast<decltype(&cuDevicePrimaryCtxGetState)>(function);
  }();
  unsigned flags = 0;
  int active = 0;
  return get_state(device, &flags, &active) == CUDA_SUCCESS && active != 0;
}

}  // namespace

void check(cudaError_t status, std::string_view action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  throw ResourceError(fmt::format("the GPU failed while {}: {}; --device cpu needs no GPU", action,
                                  cudaGetErrorString(status)));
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
