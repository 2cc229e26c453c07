// Arrays, their element types, and the one way to an executor's memory.
#include "csrforge/array.hpp"

#include <fmt/format.h>

#include <array>
#include <limits>

#include "core/buffer.hpp"
#include "core/cuda/startup.hpp"
#include "core/element_types.hpp"
#include "csrforge/error.hpp"

namespace csrforge {
namespace {

struct TypeTraits {
  std::string_view name;
  std::size_t bytes;
};

const TypeTraits& traits_of(ElementType type) {
  static constexpr std::array<TypeTraits, 9> kTraits{{{"int32", 4},
                                                      {"int64", 8},
                                                      {"float32", 4},
                                                      {"float64", 8},
                                                      {"complex128", 16},
                                                      {"uint64", 8},
                                                      {"uint8", 1},
                                                      {"complex64", 8},
                                                      {"uint32", 4}}};
  return kTraits.at(static_cast<std::size_t>(type));
}

}  // namespace

std::size_t size_of(ElementType type) { return traits_of(type).bytes; }
std::string_view name_of(ElementType type) { return traits_of(type).name; }

ArrayView::ArrayView(const void* data, std::int64_t size, ElementType type, Device device)
    : data_(data), size_(size), type_(type), device_(device) {
  if (size < 0) throw UsageError(fmt::format("an array cannot have {} elements", size));
  if (size > 0 && data == nullptr) throw UsageError("an array with elements has a null pointer");
}

void ArrayView::require_type(ElementType wanted) const {
  if (type_ != wanted) {
    throw UsageError(fmt::format("the array holds {}, not {}", name_of(type_), name_of(wanted)));
  }
}

Array::Array(const Executor& executor, std::int64_t size, ElementType type) {
  const std::shared_ptr<void> memory = allocate(executor, size, size_of(type));
  *this = {{memory.get(), size, type, executor.device()}, memory};
}

Device detail::device_holding(const void* address) {
  if constexpr (kHasCuda) return cuda::device_holding(address);
  return Device::cpu();
}

Array for_any_stream(const Array& array) {
  if constexpr (kHasCuda) {
    if (array.device().is_cuda()) return cuda::lend(array);
  }
  return array;
}

void require_integers(ArrayView array, std::string_view argument) {
  if (!is_integer(array.type())) {
    throw UsageError(
        fmt::format("{} must be int32 or int64, not {}", argument, name_of(array.type())));
  }
}

std::shared_ptr<void> allocate(const Executor& executor, std::int64_t count,
                               std::size_t item_bytes) {
  if (count < 0) throw UsageError(fmt::format("an array cannot have {} elements", count));
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(count, item_bytes, &bytes) ||
      bytes > std::numeric_limits<std::int64_t>::max()) {
    throw ResourceError(fmt::format("no memory holds {} elements of {} bytes", count, item_bytes));
  }
  if (bytes == 0) return nullptr;
  if constexpr (kHasCuda) {
    if (executor.device().is_cuda())
      cuda::free_returned(executor.device(), executor.stream(), false);
  }
  return {executor.memory().allocate(bytes, executor.stream()), [executor, bytes](void* data) {
            Stream stream = executor.stream();
            if constexpr (kHasCuda) stream = cuda::stream_to_free_on(executor.device(), stream);
            executor.memory().deallocate(data, bytes, stream);
          }};
}

}  // namespace csrforge
