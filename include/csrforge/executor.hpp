#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "csrforge/detail/language.hpp"

#pragma GCC visibility push(default)
namespace csrforge {

/// Where an array lives or work runs: the CPU (the default) or one CUDA GPU.
class Device {
 public:
  constexpr Device() = default;
  static constexpr Device cpu() { return {}; }
  static Device cuda(int index = 0);
  /// Takes `cpu`, `cuda` or `cuda:N`.
  static Device parse(std::string_view name);

  [[nodiscard]] constexpr bool is_cuda() const { return index_ >= 0; }
  /// The CUDA device number; -1 for the CPU.
  [[nodiscard]] constexpr int index() const { return index_; }
  /// `cpu` or `cuda:N`.
  [[nodiscard]] std::string name() const;

  friend constexpr bool operator==(Device, Device) = default;

 private:
  int index_ = -1;
};

/// A `cudaStream_t`, spelled so that no CUDA header is needed. Null on the CPU.
using Stream = void*;

/// The source of every large allocation. Calls may come from several threads at once.
class MemoryResource {
 public:
  virtual ~MemoryResource() = default;

  /// Memory aligned to 64 bytes that work queued later on `stream` may use. Throws if there is
  /// none.
  virtual void* allocate(std::size_t bytes, Stream stream) = 0;
  /// Work already queued on `stream` may still be using the memory.
  virtual void deallocate(void* data, std::size_t bytes, Stream stream) noexcept = 0;
  /// Gives the system whatever is kept for reuse.
  virtual void release_unused() {}
};

/// A new resource of the kind that executors use by default, to wrap or to share among them.
std::shared_ptr<MemoryResource> make_memory_resource(Device device);

struct ExecutorOptions {
  Device device{};
  /// CPU threads, also those that feed a GPU; 0 is one for each core that the process may use.
  int threads = 0;
  /// The caller's stream, which must outlive the executor's arrays; null makes a private one.
  Stream stream = nullptr;
  /// Memory on `device`; null takes the default.
  std::shared_ptr<MemoryResource> memory{};
};

/// Says where and with what a call runs. Copies share one stream, memory resource and pinned ring.
class Executor {
 public:
  /// Throws ResourceError if the device is a GPU that cannot be used.
  explicit Executor(const ExecutorOptions& options = {});

  [[nodiscard]] Device device() const;
  [[nodiscard]] int threads() const;
  [[nodiscard]] Stream stream() const;
  [[nodiscard]] MemoryResource& memory() const;
  /// Waits for the work queued on the stream.
  void synchronize() const;
  /// Gives back the memory that no array holds. On a GPU it waits for all streams.
  void release_memory() const;

 private:
  friend struct ExecutorAccess;
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace csrforge
#pragma GCC visibility pop
