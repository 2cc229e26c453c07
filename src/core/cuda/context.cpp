// An executor's stream and pinned slots, and timing by events.
#include "core/cuda/context.hpp"

#include <sys/mman.h>

#include <utility>

#include "core/cuda/startup.hpp"
#include "core/populate.hpp"
#include "core/stage_clock.hpp"
#include "core/transfer.hpp"

namespace csrforge {
namespace cuda {

namespace {

std::shared_ptr<char> pin_from_driver() {
  void* bytes = nullptr;
  check(cudaMallocHost(&bytes, kPieceBytes), "pinning host memory");
  return {static_cast<char*>(bytes), Destroyer<cudaFreeHost>()};
}

/// The driver takes longer to make, pin and free pages of its own. Returns null if it refuses
/// these.
std::shared_ptr<char> pin_huge_pages() {
  const std::shared_ptr<void> pages = allocate(Executor(), kPieceBytes, 1);
  // A page that is shared with a forked child could be moved from under the GPU.
  madvise(pages.get(), kPieceBytes, MADV_WIPEONFORK);
  populate(pages.get(), kPieceBytes);
  if (cudaHostRegister(pages.get(), kPieceBytes, cudaHostRegisterDefault) != cudaSuccess) {
    cudaGetLastError();
    return nullptr;
  }
  return {static_cast<char*>(pages.get()),
          [pages](char* bytes) { Destroyer<cudaHostUnregister>()(bytes); }};
}

}  // namespace

Context::Context(Device device, Stream stream)
    : device_(device),
      architecture_(require_usable(device)),
      stream_(static_cast<cudaStream_t>(stream)) {
  const DeviceScope scope(device);
  if (stream == nullptr) {
    own_stream_ = make_stream();
    stream_ = own_stream_.get();
  }
  const auto describe = [&](cudaDeviceAttr attribute, int& value) {
    check(cudaDeviceGetAttribute(&value, attribute, device.index()), "describing itself");
  };
  describe(cudaDevAttrMultiProcessorCount, multiprocessors_);
  describe(cudaDevAttrMaxSharedMemoryPerBlockOptin, shared_bytes_per_block_);
  describe(cudaDevAttrCanUseHostPointerForRegisteredMem, reaches_registered_);
  // Kernels for an earlier GPU keep to what that one has, on whichever they run.
  if (architecture_ >= 90) describe(cudaDevAttrClusterLaunch, has_clusters_);
  if (has_small_tiles()) shared_bytes_per_block_ = kSmallSharedBytes;
}

Context::~Context() {
  clean_up_on(device_, [&] {
    idle_slots_.clear();
    own_stream_.reset();
  });
}

SlotLease Context::lease_slot() {
  std::unique_ptr<PinnedSlot> slot;
  if (const std::scoped_lock lock(idle_slots_mutex_); !idle_slots_.empty()) {
    slot = std::move(idle_slots_.back());
    idle_slots_.pop_back();
  }
  if (!slot) {
    const DeviceScope scope(device_);
    slot = std::make_unique<PinnedSlot>();
    if (reaches_registered_ != 0) slot->bytes = pin_huge_pages();
    if (!slot->bytes) slot->bytes = pin_from_driver();
    slot->stream = make_stream();
    slot->copied = make_event();
  }
  return {slot.release(), [this](PinnedSlot* leased) {
            std::unique_ptr<PinnedSlot> returned(leased);
            clean_up_on(device_,
                        [&] { check(cudaStreamSynchronize(returned->stream.get()), "copying"); });
            const std::scoped_lock lock(idle_slots_mutex_);
            idle_slots_.push_back(std::move(returned));
          }};
}

std::shared_ptr<Context> make_context(Device device, Stream stream) {
  return std::make_shared<Context>(device, stream);
}

Stream stream_of(const Context& context) { return context.stream(); }

void synchronize(const Context& context) {
  const DeviceScope scope(context.device());
  check(cudaStreamSynchronize(context.stream()), "running kernels");
}

}  // namespace cuda

std::function<double()> start_stopwatch(Cuda backend) {
  const auto mark = [&context = backend.context] {
    const cuda::DeviceScope scope(context.device());
    std::shared_ptr<CUevent_st> event(cuda::make_event(cudaEventDefault).release(),
                                      [device = context.device()](cudaEvent_t done) {
                                        cuda::clean_up_on(device,
                                                          [&] { cuda::OwnedEvent(done).reset(); });
                                      });
    cuda::check(cudaEventRecord(event.get(), context.stream()), "timing a stage");
    return event;
  };
  return [mark, start = mark(), device = backend.context.device()] {
    const cuda::DeviceScope scope(device);
    const auto stop = mark();
    cuda::check(cudaEventSynchronize(stop.get()), "running kernels");
    float milliseconds = 0;
    cuda::check(cudaEventElapsedTime(&milliseconds, start.get(), stop.get()), "timing a stage");
    return milliseconds / 1e3;
  };
}

}  // namespace csrforge
