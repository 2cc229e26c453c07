// Nothing under detail/ is for programs to use: it is what the templates of functors.hpp share with
// the library, and it changes between releases.
#pragma once

#include <cstdint>
#include <functional>

#include "csrforge/array.hpp"

#ifdef __CUDACC__
#define CSRFORGE_HOST_DEVICE __host__ __device__
#else
#define CSRFORGE_HOST_DEVICE
#endif

#pragma GCC visibility push(default)
namespace csrforge::detail {

using int128 = __int128_t;

CSRFORGE_HOST_DEVICE constexpr std::int64_t ceil_div(std::int64_t value, std::int64_t divisor) {
  return (value + divisor - 1) / divisor;
}

/// Reads int32 or int64 elements behind a branch that always goes one way, which costs less than
/// compiling a kernel for every mix of widths.
class IntegerReader {
 public:
  IntegerReader(ArrayView array) : data_(array.data()), wide_(size_of(array.type()) == 8) {}

  CSRFORGE_HOST_DEVICE std::int64_t operator[](std::int64_t at) const {
    return wide_ ? static_cast<const std::int64_t*>(data_)[at]
                 : static_cast<const std::int32_t*>(data_)[at];
  }

  void prefetch(std::int64_t at) const {
    __builtin_prefetch(static_cast<const std::int32_t*>(data_) + (wide_ ? 2 * at : at));
  }

  /// With no sign to extend, a GPU need not wait for one element before it asks for the next.
  [[nodiscard]] CSRFORGE_HOST_DEVICE std::int64_t non_negative(std::int64_t at) const {
    return wide_ ? static_cast<const std::int64_t*>(data_)[at]
                 : static_cast<const std::uint32_t*>(data_)[at];
  }

  /// Calls `function` with a pointer to the elements, so that a tight loop takes the branch once.
  template <class Function>
  [[nodiscard]] CSRFORGE_HOST_DEVICE auto visit(Function function) const {
    return wide_ ? function(static_cast<const std::int64_t*>(data_))
                 : function(static_cast<const std::int32_t*>(data_));
  }

 private:
  const void* data_;
  bool wide_;
};

/// Uninitialised working memory on the executor's device.
template <class T>
class Scratch {
 public:
  Scratch(const Executor& executor, std::int64_t size)
      : bytes_(executor, size * static_cast<std::int64_t>(sizeof(T)), ElementType::uint8) {}

  [[nodiscard]] T* data() const { return static_cast<T*>(bytes_.data()); }

 private:
  Array bytes_;
};

/// Calls `task` for 0..tasks-1 on the executor's threads, so that callers need no OpenMP.
void run_tasks(const Executor& executor, std::int64_t tasks,
               const std::function<void(std::int64_t)>& task);

/// Calls `work` with the executor's GPU current.
void run_on_gpu(const Executor& executor, const std::function<void()>& work);

/// Throws UsageError, naming the argument, unless `array` is on the executor's device and has that
/// size and type.
void require_array(const Executor& executor, ArrayView array, std::int64_t size, ElementType type,
                   const char* argument);

}  // namespace csrforge::detail
#pragma GCC visibility pop
