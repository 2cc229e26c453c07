// With --wrap=NAME, the linker sends calls of NAME to __wrap_NAME, and __real_NAME is the original.
#include "other_gpu.hpp"

#include <cuda_runtime_api.h>

namespace {

using csrforge::test::other_gpu;

thread_local int current_device = 0;

int real_device(int device) { return other_gpu.is_second && device == 1 ? 0 : device; }

void count_call(const char* name) {
  if (current_device == 1) {
    ++other_gpu.calls_on_second;
  } else {
    other_gpu.call_on_first = name;
  }
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's own names
#define WRAP(name)                         \
  extern "C" decltype(name) __real_##name; \
  extern "C" cudaError_t __wrap_##name

WRAP(cudaDriverGetVersion)(int* version) {
  if (!other_gpu.driver_version) return __real_cudaDriverGetVersion(version);
  *version = *other_gpu.driver_version;
  return cudaSuccess;
}

WRAP(cudaGetDriverEntryPointByVersion)(const char* name, void** function, unsigned version,
                                       unsigned long long flags,
                                       cudaDriverEntryPointQueryResult* found) {
  if (other_gpu.driver_version && static_cast<int>(version) > *other_gpu.driver_version)
    return cudaErrorInvalidValue;
  return __real_cudaGetDriverEntryPointByVersion(name, function, version, flags, found);
}

WRAP(cudaGetDeviceCount)(int* count) {
  if (other_gpu.is_unusable) return cudaErrorInsufficientDriver;
  const cudaError_t status = __real_cudaGetDeviceCount(count);
  if (other_gpu.is_second) *count = 2;
  return status;
}

WRAP(cudaSetDevice)(int device) {
  const cudaError_t status = __real_cudaSetDevice(real_device(device));
  if (status == cudaSuccess) current_device = device;
  return status;
}

WRAP(cudaGetDevice)(int* device) {
  const cudaError_t status = __real_cudaGetDevice(device);
  if (other_gpu.is_second) *device = current_device;
  return status;
}

WRAP(cudaDeviceGetAttribute)(int* value, cudaDeviceAttr attribute, int device) {
  const cudaError_t status = __real_cudaDeviceGetAttribute(value, attribute, real_device(device));
  if (attribute == cudaDevAttrMemoryPoolsSupported && !other_gpu.has_pools) *value = 0;
  if (attribute == cudaDevAttrCanUseHostPointerForRegisteredMem && !other_gpu.has_pools) *value = 0;
  if (attribute == cudaDevAttrClusterLaunch && !other_gpu.has_clusters) *value = 0;
  if (attribute == cudaDevAttrMaxSharedMemoryPerBlockOptin)
    *value = other_gpu.shared_bytes.value_or(*value);
  return status;
}

WRAP(cudaMemPoolCreate)(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  if (!other_gpu.has_pools) return cudaErrorNotSupported;
  cudaMemPoolProps real = *properties;
  real.location.id = real_device(real.location.id);
  if (other_gpu.is_second && properties->location.id != 1)
    other_gpu.call_on_first = "cudaMemPoolCreate";
  return __real_cudaMemPoolCreate(pool, &real);
}

// Each of these acts on the thread's current GPU, or starts a context there.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define COUNT(name, parameters, arguments) \
  WRAP(name) parameters {                  \
    count_call(#name);                     \
    return __real_##name arguments;        \
  }
// NOLINTEND(bugprone-macro-parentheses)

COUNT(cudaEventCreateWithFlags, (cudaEvent_t * event, unsigned flags), (event, flags))
COUNT(cudaEventDestroy, (cudaEvent_t event), (event))
COUNT(cudaEventRecord, (cudaEvent_t event, cudaStream_t stream), (event, stream))
COUNT(cudaEventSynchronize, (cudaEvent_t event), (event))
COUNT(cudaFreeAsync, (void* data, cudaStream_t stream), (data, stream))
COUNT(cudaFreeHost, (void* data), (data))
COUNT(cudaFuncSetAttribute, (const void* kernel, cudaFuncAttribute attribute, int value),
      (kernel, attribute, value))
COUNT(cudaHostRegister, (void* data, size_t bytes, unsigned flags), (data, bytes, flags))
COUNT(cudaHostUnregister, (void* data), (data))
COUNT(cudaLaunchKernelExC, (const cudaLaunchConfig_t* config, const void* kernel, void** arguments),
      (config, kernel, arguments))
COUNT(cudaMallocHost, (void** data, size_t bytes), (data, bytes))
COUNT(cudaMemcpyAsync,
      (void* into, const void* from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream),
      (into, from, bytes, kind, stream))
COUNT(cudaMemsetAsync, (void* data, int value, size_t bytes, cudaStream_t stream),
      (data, value, bytes, stream))
COUNT(cudaMemPoolDestroy, (cudaMemPool_t pool), (pool))
COUNT(cudaStreamCreateWithFlags, (cudaStream_t * stream, unsigned flags), (stream, flags))
COUNT(cudaStreamDestroy, (cudaStream_t stream), (stream))
COUNT(cudaStreamSynchronize, (cudaStream_t stream), (stream))
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
