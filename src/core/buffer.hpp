// Working memory from an executor's resource.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "csrforge/error.hpp"
#include "csrforge/executor.hpp"

namespace csrforge {

/// Returns memory from the executor's resource, given back in stream order when the last owner
/// goes.
std::shared_ptr<void> allocate(const Executor& executor, std::int64_t count,
                               std::size_t item_bytes);

/// Uninitialised working memory of any trivial type, on the executor's device.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  Buffer(const Executor& executor, std::int64_t size)
      : memory_(allocate(executor, size, sizeof(T))), size_(size) {}

  [[nodiscard]] T* data() const { return static_cast<T*>(memory_.get()); }
  [[nodiscard]] std::int64_t size() const { return size_; }

  /// Makes room for `size` items. The old ones are not kept.
  void make_room(const Executor& executor, std::int64_t size) {
    if (size <= size_) return;
    *this = {};
    *this = {executor, size};
  }

 private:
  std::shared_ptr<void> memory_;
  std::int64_t size_ = 0;
};

class LimitReached : public ResourceError {
 public:
  using ResourceError::ResourceError;
};

}  // namespace csrforge
