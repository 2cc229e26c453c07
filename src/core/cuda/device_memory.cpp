// The sources of memory for a GPU.
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <limits>

#include "core/buffer.hpp"
#include "core/cuda/runtime.hpp"
#include "core/cuda/startup.hpp"
#include "core/messages.hpp"
#include "csrforge/error.hpp"

namespace csrforge::cuda {
namespace {

bool has_pools(Device device) {
  int supported = 0;
  check(cudaDeviceGetAttribute(&supported, cudaDevAttrMemoryPoolsSupported, device.index()),
        "describing itself");
  return supported != 0;
}

/// A private stream-ordered pool that keeps what is freed, so that a second build maps no memory.
/// Some virtual GPUs have no pools. There each block comes from the driver, and freeing it waits.
class DeviceMemory final : public MemoryResource {
 public:
  DeviceMemory(Device device, std::size_t most_bytes)
      : device_(device), is_capped_(most_bytes > 0) {
    const DeviceScope scope(device);
    if (!has_pools(device)) return;
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location = {cudaMemLocationTypeDevice, device.index()};
    // The driver maps a pool in large steps.
    constexpr std::size_t kLeastPool = std::size_t{128} << 20;
    if (is_capped_) properties.maxSize = std::max(most_bytes, kLeastPool);
    cudaMemPool_t pool = nullptr;
    check(cudaMemPoolCreate(&pool, &properties), "making a memory pool");
    pool_.reset(pool);
    std::uint64_t keep = std::numeric_limits<std::uint64_t>::max();
    check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep),
          "making a memory pool");
  }

  DeviceMemory(const DeviceMemory&) = delete;
  DeviceMemory& operator=(const DeviceMemory&) = delete;
  ~DeviceMemory() override {
    clean_up_on(device_, [&] { pool_.reset(); });
  }

  void* allocate(std::size_t bytes, Stream stream) override {
    const DeviceScope scope(device_);
    auto* const queue = static_cast<cudaStream_t>(stream);
    void* data = nullptr;
    const auto attempt = [&] {
      return pool_ ? cudaMallocFromPoolAsync(&data, bytes, pool_.get(), queue)
                   : cudaMalloc(&data, bytes);
    };
    cudaError_t status = attempt();
    if (status == cudaErrorMemoryAllocation) {
      cudaGetLastError();
      // What the pool keeps may be in pieces too small to serve.
      free_returned(device_, stream, true);
      check(cudaStreamSynchronize(queue), "running kernels");
      trim();
      status = attempt();
    }
    if (status == cudaErrorMemoryAllocation) refuse(bytes);
    check(status, "allocating memory");
    in_use_ += bytes;
    return data;
  }

  void deallocate(void* data, std::size_t bytes, Stream stream) noexcept override {
    in_use_ -= bytes;
    clean_up_on(device_, [&] {
      auto* const queue = static_cast<cudaStream_t>(stream);
      if (!pool_) check(cudaStreamSynchronize(queue), "running kernels");
      check(pool_ ? cudaFreeAsync(data, queue) : cudaFree(data), "releasing memory");
    });
  }

  void release_unused() override {
    const DeviceScope scope(device_);
    // The pool counts memory as free only once the host has seen its stream pass the free.
    check(cudaDeviceSynchronize(), "running kernels");
    trim();
  }

 private:
  void trim() const {
    if (pool_) check(cudaMemPoolTrimTo(pool_.get(), 0), "releasing memory");
  }

  [[noreturn]] void refuse(std::size_t bytes) const {
    cudaGetLastError();
    std::size_t free = 0;
    std::size_t total = 0;
    cudaMemGetInfo(&free, &total);
    if (is_capped_ && free > bytes) throw LimitReached("the GPU's memory pool is at its limit");
    throw ResourceError(fmt::format(
        "out of GPU memory: the next step alone takes it to {}, and {} is available on {}; use "
        "`.device = Device::cpu()`, end other work on the GPU or use one with more",
        describe_bytes(in_use_ + bytes), describe_bytes(in_use_ + free), device_.name()));
  }

  Device device_;
  bool is_capped_;
  std::unique_ptr<CUmemPoolHandle_st, Destroyer<cudaMemPoolDestroy>> pool_;
  std::atomic<std::size_t> in_use_ = 0;
};

class MappedHostMemory final : public MemoryResource {
 public:
  explicit MappedHostMemory(Device device) : device_(device) {}

  void* allocate(std::size_t bytes, Stream /*stream*/) override {
    const DeviceScope scope(device_);
    void* data = nullptr;
    check(cudaMallocHost(&data, bytes), "pinning host memory");
    return data;
  }

  void deallocate(void* data, std::size_t /*bytes*/, Stream stream) noexcept override {
    clean_up_on(device_, [&] {
      check(cudaStreamSynchronize(static_cast<cudaStream_t>(stream)), "running kernels");
      check(cudaFreeHost(data), "releasing memory");
    });
  }

 private:
  Device device_;
};

}  // namespace

std::shared_ptr<MemoryResource> make_device_memory(Device device, std::size_t most_bytes) {
  return std::make_shared<DeviceMemory>(device, most_bytes < free_bytes(device) ? most_bytes : 0);
}

std::shared_ptr<MemoryResource> make_mapped_host_memory(Device device) {
  return std::make_shared<MappedHostMemory>(device);
}

std::size_t free_bytes(Device device) {
  require_usable(device);
  const DeviceScope scope(device);
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "describing itself");
  return free;
}

}  // namespace csrforge::cuda
