// Sizes are rounded up to four steps for each doubling, so that batches of about one size share
// their blocks.
#include "memory/recycling.hpp"

#include <bit>
#include <map>
#include <mutex>

namespace csrforge {
namespace {

class RecycledMemory final : public MemoryResource {
 public:
  RecycledMemory(Executor host, std::size_t most_kept)
      : host_(std::move(host)), most_kept_(most_kept) {}
  RecycledMemory(const RecycledMemory&) = delete;
  RecycledMemory& operator=(const RecycledMemory&) = delete;
  ~RecycledMemory() override {
    for (const auto& [size, data] : kept_) host_.memory().deallocate(data, size, nullptr);
  }

  void* allocate(std::size_t bytes, Stream stream) override {
    const std::size_t size = block_for(bytes);
    if (is_recycled(bytes)) {
      const std::scoped_lock lock(mutex_);
      if (const auto block = kept_.extract(size)) {
        kept_bytes_ -= size;
        return block.mapped();
      }
    }
    return host_.memory().allocate(size, stream);
  }

  void deallocate(void* data, std::size_t bytes, Stream stream) noexcept override {
    const std::size_t size = block_for(bytes);
    if (const std::scoped_lock lock(mutex_);
        is_recycled(bytes) && kept_bytes_ + size <= most_kept_) {
      kept_.emplace(size, data);
      kept_bytes_ += size;
      return;
    }
    host_.memory().deallocate(data, size, stream);
  }

 private:
  static bool is_recycled(std::size_t bytes) { return bytes >= 32 << 10 && bytes <= 32 << 20; }

  static std::size_t block_for(std::size_t bytes) {
    const std::size_t step = is_recycled(bytes) ? std::bit_floor(bytes) / 4 : 1;
    return (bytes + step - 1) / step * step;
  }

  Executor host_;
  std::size_t most_kept_;
  std::mutex mutex_;
  std::multimap<std::size_t, void*> kept_;
  std::size_t kept_bytes_ = 0;
};

}  // namespace

Executor with_recycling(const Executor& host, std::size_t most_kept) {
  return Executor(
      {.threads = host.threads(), .memory = std::make_shared<RecycledMemory>(host, most_kept)});
}

}  // namespace csrforge
