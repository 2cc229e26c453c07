// Finding out whether a GPU can run this build, and saying plainly why not.
#include <cuda.h>

#include <atomic>
#include <string>

#include "core/cuda/runtime.hpp"
#include "core/cuda/startup.hpp"
#include "core/process.hpp"
#include "csrforge/error.hpp"
#include "csrforge/version.hpp"

namespace csrforge::cuda {
namespace {

// Compiled like every other kernel, so it loads exactly where they do.
__global__ void probe() {}

std::atomic<bool> has_started = false;

std::string version_name(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

[[noreturn]] void refuse(const std::string& cause, const std::string& remedy = "") {
  cudaGetLastError();
  throw ResourceError("no GPU can be used: " + cause + "; " + remedy +
                      "use `.device = Device::cpu()`");
}

void require_present(Device device) {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  refuse_if_forked(status);
  if (status == cudaErrorInsufficientDriver) {
    int driver = 0;
    cudaDriverGetVersion(&driver);
    if (driver == 0) refuse("no NVIDIA driver is installed");
    refuse("the NVIDIA driver supports CUDA " + version_name(driver) + " and this build needs " +
               version_name(CUDART_VERSION),
           "update the driver or ");
  }
  if (status != cudaSuccess) refuse(cudaGetErrorString(status));
  if (device.index() >= count) {
    refuse("there is no " + device.name() + " among the " + std::to_string(count) + " visible",
           "pick another or ");
  }
}

}  // namespace

bool has_gpu() {
  int driver = 0;
  int count = 0;
  cudaDriverGetVersion(&driver);
  const cudaError_t status = cudaGetDeviceCount(&count);
  cudaGetLastError();
  return driver > 0 && status != cudaErrorNoDevice && status != cudaErrorStubLibrary;
}

Device device_holding(const void* address) {
  if (!has_started || is_forked()) return Device::cpu();
  // The driver's form of this question needs no current GPU.
  static const auto ask =
      driver_function<decltype(cuPointerGetAttributes)>("cuPointerGetAttributes", 7000);
  CUpointer_attribute questions[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                     CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                     CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
  unsigned type = 0;
  unsigned is_managed = 0;
  int index = 0;
  void* answers[] = {&type, &is_managed, &index};
  const CUresult status = ask(3, questions, answers, reinterpret_cast<CUdeviceptr>(address));
  return status == CUDA_SUCCESS && type == CU_MEMORYTYPE_DEVICE && is_managed == 0
             ? Device::cuda(index)
             : Device::cpu();
}

int require_usable(Device device) {
  require_present(device);
  const DeviceScope scope(device);
  cudaFuncAttributes attributes{};
  const cudaError_t status = cudaFuncGetAttributes(&attributes, probe);
  if (status == cudaSuccess) {
    has_started = true;
    return attributes.ptxVersion;
  }
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, device.index()), "describing itself");
  const int capability = (10 * properties.major) + properties.minor;
  const std::string architecture = std::to_string(capability);
  const std::string gpu = std::string(properties.name) + " is sm_" + architecture;
  if (capability < 75) refuse(gpu + " and csrforge needs sm_75 or newer");
  refuse(gpu + " and this build is for " + std::string(cuda_architectures()) + " (" +
             cudaGetErrorString(status) + ")",
         "build again with -DCMAKE_CUDA_ARCHITECTURES=" + architecture + " or ");
}

}  // namespace csrforge::cuda
