#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <future>
#include <memory>
#include <vector>

#include "baselines.hpp"
#include "cuda_support.cuh"

namespace csrforge::bench {
namespace {

/// One thread's two pinned pieces, each with its stream and its place on the GPU.
class CopyLane {
 public:
  static constexpr std::size_t kPieceBytes = std::size_t{4} << 20;

  CopyLane() {
    for (Slot& slot : slots_) {
      check(cudaMallocHost(&slot.host, kPieceBytes));
      check(cudaMalloc(&slot.device, kPieceBytes));
      check(cudaStreamCreateWithFlags(&slot.stream, cudaStreamNonBlocking));
    }
  }
  CopyLane(const CopyLane&) = delete;
  CopyLane& operator=(const CopyLane&) = delete;
  ~CopyLane() {
    for (const Slot& slot : slots_) {
      cudaFreeHost(slot.host);
      cudaFree(slot.device);
      cudaStreamDestroy(slot.stream);
    }
  }

  void copy(int file, std::atomic<off_t>& next) const {
    for (std::size_t turn = 0;; ++turn) {
      const Slot& slot = slots_.at(turn % 2);
      check(cudaStreamSynchronize(slot.stream));
      const ssize_t size = pread(file, slot.host, kPieceBytes, next.fetch_add(kPieceBytes));
      if (size < 0) throw DataError("the file to copy cannot be read");
      if (size == 0) break;
      check(cudaMemcpyAsync(slot.device, slot.host, size, cudaMemcpyHostToDevice, slot.stream));
    }
    for (const Slot& slot : slots_) check(cudaStreamSynchronize(slot.stream));
  }

 private:
  struct Slot {
    void* host = nullptr;
    void* device = nullptr;
    cudaStream_t stream = nullptr;
  };
  std::array<Slot, 2> slots_;
};

}  // namespace

std::function<void()> file_copier(const std::filesystem::path& path, int threads) {
  return [path, lanes = std::make_shared<std::vector<CopyLane>>(threads)] {
    const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    std::atomic<off_t> next = 0;
    std::vector<std::future<void>> running;
    for (const CopyLane& lane : *lanes)
      running.push_back(std::async(std::launch::async, [&] { lane.copy(file, next); }));
    for (std::future<void>& lane : running) lane.get();
    close(file);
  };
}

}  // namespace csrforge::bench
