// Memory resources that keep to a limit.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <set>
#include <utility>

#include "core/buffer.hpp"
#include "csrforge/executor.hpp"

namespace csrforge {

/// Throws LimitReached for whatever would take its total past a limit.
class LimitedMemory final : public MemoryResource {
 public:
  LimitedMemory(std::shared_ptr<MemoryResource> upstream, std::size_t limit)
      : upstream_(std::move(upstream)), limit_(limit) {}

  [[nodiscard]] std::size_t limit() const { return limit_; }
  [[nodiscard]] std::size_t in_use() const { return in_use_; }

  void* allocate(std::size_t bytes, Stream stream) override {
    const std::size_t wanted = in_use_ += bytes;
    try {
      if (wanted > limit_) throw LimitReached("the memory is at its limit");
      return upstream_->allocate(bytes, stream);
    } catch (...) {
      in_use_ -= bytes;
      throw;
    }
  }

  void deallocate(void* data, std::size_t bytes, Stream stream) noexcept override {
    upstream_->deallocate(data, bytes, stream);
    in_use_ -= bytes;
  }

  void release_unused() override { upstream_->release_unused(); }

 private:
  std::shared_ptr<MemoryResource> upstream_;
  std::size_t limit_;
  std::atomic<std::size_t> in_use_ = 0;
};

/// Gives limited memory up to a ceiling, and slower memory after that. So a step that takes more
/// than was planned neither fails nor passes the limit.
template <class Base = MemoryResource>
class TieredMemory final : public Base {
 public:
  TieredMemory(std::shared_ptr<LimitedMemory> fast, std::size_t ceiling,
               std::shared_ptr<MemoryResource> slow)
      : fast_(std::move(fast)), ceiling_(ceiling), slow_(std::move(slow)) {}

  void* allocate(std::size_t bytes, Stream stream) override {
    try {
      if (fast_->in_use() + bytes <= ceiling_) return fast_->allocate(bytes, stream);
    } catch (const LimitReached&) {  // NOLINT(bugprone-empty-catch): the slow memory serves
    }
    void* const data = slow_->allocate(bytes, stream);
    const std::scoped_lock lock(mutex_);
    slow_blocks_.insert(data);
    return data;
  }

  void deallocate(void* data, std::size_t bytes, Stream stream) noexcept override {
    std::unique_lock lock(mutex_);
    const bool is_slow = slow_blocks_.erase(data) > 0;
    lock.unlock();
    is_slow ? slow_->deallocate(data, bytes, stream) : fast_->deallocate(data, bytes, stream);
  }

  void release_unused() override { fast_->release_unused(); }

 private:
  std::shared_ptr<LimitedMemory> fast_;
  std::size_t ceiling_;
  std::shared_ptr<MemoryResource> slow_;
  std::mutex mutex_;
  std::set<void*> slow_blocks_;
};

}  // namespace csrforge
