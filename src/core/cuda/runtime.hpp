// Owners and error checks for the CUDA runtime.
#pragma once

#include <cuda_runtime_api.h>

#include <memory>
#include <string_view>

namespace csrforge::cuda {

/// Throws ResourceError if `status` is what CUDA answers in a forked process.
void refuse_if_forked(cudaError_t status);

/// Throws ResourceError for a failure, and clears it so that no later call reports it.
void check(cudaError_t status, std::string_view action);

/// Looked up at run time, so that the library loads where there is no driver.
template <class Function>
Function* driver_function(const char* name) {
  void* function = nullptr;
  check(cudaGetDriverEntryPointByVersion(name, &function, CUDART_VERSION, cudaEnableDefault),
        "being selected");
  return reinterpret_cast<Function*>(function);
}

template <auto Destroy>
struct Destroyer {
  template <class Handle>
  void operator()(Handle handle) const {
    // A destructor cannot report, and must not leave its failure for an unrelated call to find.
    if (Destroy(handle) != cudaSuccess) cudaGetLastError();
  }
};

using OwnedStream = std::unique_ptr<CUstream_st, Destroyer<cudaStreamDestroy>>;
using OwnedEvent = std::unique_ptr<CUevent_st, Destroyer<cudaEventDestroy>>;

/// A stream that does not wait for the default one.
OwnedStream make_stream();
OwnedEvent make_event(unsigned flags = cudaEventDisableTiming);

}  // namespace csrforge::cuda
