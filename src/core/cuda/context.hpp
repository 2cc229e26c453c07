// What an executor holds on its GPU.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <new>
#include <vector>

#include "core/backend.hpp"
#include "core/buffer.hpp"
#include "core/cuda/runtime.hpp"

namespace csrforge::cuda {

/// One slot of the pinned ring: kPieceBytes that the GPU can copy at full speed, on its own stream.
struct PinnedSlot {
  std::shared_ptr<char> bytes;
  OwnedStream stream;
  OwnedEvent copied;
};

/// A leased slot goes back to its context, once its stream is idle.
using SlotLease = std::unique_ptr<PinnedSlot, std::function<void(PinnedSlot*)>>;

/// The shared memory of a block on compute capability 7.5.
inline constexpr int kSmallSharedBytes = 64 << 10;

/// An executor's hold on its GPU.
class Context {
 public:
  Context(Device device, Stream stream);
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

  [[nodiscard]] Device device() const { return device_; }
  [[nodiscard]] cudaStream_t stream() const { return stream_; }
  [[nodiscard]] int multiprocessors() const { return multiprocessors_; }
  [[nodiscard]] int shared_bytes_per_block() const { return shared_bytes_per_block_; }
  [[nodiscard]] bool has_clusters() const { return has_clusters_ != 0; }
  /// Says what `kSmallTiles` is in the kernels that run here.
  [[nodiscard]] bool has_small_tiles() const { return architecture_ < 80; }

  /// Slots are made on first use and then kept, because pinning takes far longer than copying.
  SlotLease lease_slot();

 private:
  Device device_;
  int architecture_;
  OwnedStream own_stream_;
  cudaStream_t stream_;
  int multiprocessors_ = 0;
  int shared_bytes_per_block_ = 0;
  int has_clusters_ = 0;
  /// Kernels can use pinned pages of the process's own under their usual address.
  int reaches_registered_ = 0;
  std::mutex idle_slots_mutex_;
  std::vector<std::unique_ptr<PinnedSlot>> idle_slots_;
};

/// A dozen threads keep the bus busy; more would only pin more memory.
inline constexpr int kMaxRingWorkers = 12;
/// Slots beyond one a worker, for pieces that are on the bus or waiting to be drained.
inline constexpr int kSpareSlots = 4;

/// Reads a value from GPU memory. Waits for the stream.
template <class T>
T read_back(const Context& context, const T* value) {
  T result;
  check(cudaMemcpyAsync(&result, value, sizeof(T), cudaMemcpyDefault, context.stream()),
        "returning a result");
  check(cudaStreamSynchronize(context.stream()), "running kernels");
  return result;
}

inline void clear(const Context& context, void* data, std::size_t bytes) {
  if (bytes > 0) check(cudaMemsetAsync(data, 0, bytes, context.stream()), "clearing memory");
}

/// A value in pinned host memory for a kernel to write. It needs no clearing on the GPU and no copy
/// back, which together take longer than a small kernel runs.
template <class T>
class Mailbox {
 public:
  explicit Mailbox(Context& context)
      : context_(context), slot_(context.lease_slot()), value_(new (slot_->bytes.get()) T{}) {}
  Mailbox(const Mailbox&) = delete;
  Mailbox& operator=(const Mailbox&) = delete;
  ~Mailbox() {
    // After an exception, a kernel may have yet to write.
    if (!is_read_ && cudaStreamSynchronize(context_.stream()) != cudaSuccess) cudaGetLastError();
  }

  [[nodiscard]] T* data() const { return value_; }

  /// Waits for the stream.
  T read() {
    check(cudaStreamSynchronize(context_.stream()), "running kernels");
    is_read_ = true;
    return *value_;
  }

 private:
  const Context& context_;
  SlotLease slot_;
  T* value_;
  bool is_read_ = false;
};

/// One of CUB's sorts: `sort(scratch, bytes)` is asked for its size, then given the memory.
template <class Sort>
void with_scratch(Cuda backend, Sort sort) {
  std::size_t bytes = 0;
  check(sort(nullptr, bytes), "sorting");
  check(sort(Buffer<char>(backend.executor, static_cast<std::int64_t>(bytes)).data(), bytes),
        "sorting");
}

}  // namespace csrforge::cuda
