#pragma once

#include <algorithm>
#include <atomic>
#include <memory>
#include <utility>

#include "csrforge/csrforge.hpp"

namespace csrforge::test {

/// Counts what is held, and fails the allocation of a chosen number.
struct MemoryWatch {
  std::atomic<int> allocations = 0;
  int failing = -1;
  std::atomic<std::size_t> held = 0;
  std::atomic<std::size_t> peak = 0;
};

class WatchedMemory final : public MemoryResource {
 public:
  WatchedMemory(std::shared_ptr<MemoryResource> upstream, MemoryWatch& watch)
      : upstream_(std::move(upstream)), watch_(watch) {}

  void* allocate(std::size_t bytes, Stream stream) override {
    if (watch_.allocations++ == watch_.failing) throw ResourceError("planned failure");
    void* data = upstream_->allocate(bytes, stream);
    watch_.peak = std::max<std::size_t>(watch_.peak, watch_.held += bytes);
    return data;
  }

  void deallocate(void* data, std::size_t bytes, Stream stream) noexcept override {
    watch_.held -= bytes;
    upstream_->deallocate(data, bytes, stream);
  }

 private:
  std::shared_ptr<MemoryResource> upstream_;
  MemoryWatch& watch_;
};

}  // namespace csrforge::test
