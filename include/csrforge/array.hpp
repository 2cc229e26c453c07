#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <ranges>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

#include "csrforge/error.hpp"
#include "csrforge/executor.hpp"

#pragma GCC visibility push(default)
namespace csrforge {

enum class ElementType : std::uint8_t {
  int32,
  int64,
  float32,
  float64,
  complex128,
  uint64,
  uint8,
  complex64,
  uint32
};

std::size_t size_of(ElementType type);
std::string_view name_of(ElementType type);

template <class T>
concept Element = std::is_same_v<T, std::int32_t> || std::is_same_v<T, std::int64_t> ||
                  std::is_same_v<T, float> || std::is_same_v<T, double> ||
                  std::is_same_v<T, std::complex<double>> || std::is_same_v<T, std::uint64_t> ||
                  std::is_same_v<T, std::uint8_t> || std::is_same_v<T, std::complex<float>> ||
                  std::is_same_v<T, std::uint32_t>;

template <Element T>
constexpr ElementType element_type_of() {
  if constexpr (std::is_floating_point_v<T>) {
    return sizeof(T) == 4 ? ElementType::float32 : ElementType::float64;
  } else if constexpr (std::is_signed_v<T>) {
    return sizeof(T) == 4 ? ElementType::int32 : ElementType::int64;
  } else if constexpr (std::is_unsigned_v<T>) {
    if (sizeof(T) == 4) return ElementType::uint32;
    return sizeof(T) == 1 ? ElementType::uint8 : ElementType::uint64;
  } else {
    return sizeof(T) == 8 ? ElementType::complex64 : ElementType::complex128;
  }
}

namespace detail {

/// Returns the GPU that holds this address, or else the CPU. It never starts CUDA.
Device device_holding(const void* address);

/// A span that keeps its elements alive.
template <class T>
class OwningSpan : public std::span<T> {
 public:
  using std::span<T>::span;
  OwningSpan(std::span<T> elements, std::shared_ptr<const void> owner = {})
      : std::span<T>(elements), owner_(std::move(owner)) {}

 private:
  std::shared_ptr<const void> owner_;
};

}  // namespace detail

/// Contiguous elements that someone else owns, on the host or a GPU, to be read.
class ArrayView {
 public:
  ArrayView() = default;
  ArrayView(const void* data, std::int64_t size, ElementType type, Device device = {});
  template <Element T>
  ArrayView(const T* data, std::int64_t size, Device device = {})
      : ArrayView(data, size, element_type_of<T>(), device) {}
  /// Views a `std::vector`, `std::span` or the like. Once an executor has used a GPU, a span of GPU
  /// memory is recognised as that.
  template <std::ranges::contiguous_range Range>
    requires Element<std::ranges::range_value_t<Range>>
  ArrayView(const Range& range)
      : ArrayView(std::ranges::data(range), std::ranges::ssize(range),
                  detail::device_holding(std::ranges::data(range))) {}

  [[nodiscard]] const void* data() const { return data_; }
  [[nodiscard]] std::int64_t size() const { return size_; }
  [[nodiscard]] std::size_t bytes() const {
    return static_cast<std::size_t>(size_) * size_of(type_);
  }
  [[nodiscard]] ElementType type() const { return type_; }
  [[nodiscard]] Device device() const { return device_; }

  /// The elements, in the memory of `device()`. Throws UsageError if they are not of type T.
  template <Element T>
  [[nodiscard]] std::span<const T> as() const {
    require_type(element_type_of<T>());
    return {static_cast<const T*>(data_), static_cast<std::size_t>(size_)};
  }

 private:
  void require_type(ElementType wanted) const;

  const void* data_ = nullptr;
  std::int64_t size_ = 0;
  ElementType type_ = ElementType::int32;
  Device device_;
};

/// A view whose elements may be written.
class MutableArrayView : public ArrayView {
 public:
  MutableArrayView() = default;
  MutableArrayView(void* data, std::int64_t size, ElementType type, Device device = {})
      : ArrayView(data, size, type, device) {}
  template <Element T>
  MutableArrayView(T* data, std::int64_t size, Device device = {})
      : ArrayView(data, size, device) {}
  template <std::ranges::contiguous_range Range>
    requires Element<std::remove_reference_t<std::ranges::range_reference_t<Range>>>
  MutableArrayView(Range& range) : ArrayView(range) {}

  [[nodiscard]] void* data() const { return const_cast<void*>(ArrayView::data()); }
  template <Element T>
  [[nodiscard]] std::span<T> as() const {
    return {static_cast<T*>(data()), ArrayView::as<T>().size()};
  }
};

/// A view that keeps its elements alive. Copies share them.
class Array : public MutableArrayView {
 public:
  Array() = default;
  /// Uninitialised elements on the executor's device, from its memory resource.
  Array(const Executor& executor, std::int64_t size, ElementType type);
  /// Elements that stay valid for as long as `owner` lives.
  Array(MutableArrayView view, std::shared_ptr<const void> owner)
      : MutableArrayView(view), owner_(std::move(owner)) {}

  template <Element T>
  [[nodiscard]] std::span<T> as() const& {
    return MutableArrayView::as<T>();
  }
  /// The span of a temporary array keeps the elements alive, in a loop or an `auto` variable. A
  /// plain `std::span` that is copied from it does not.
  template <Element T>
  [[nodiscard]] detail::OwningSpan<T> as() const&& {
    return {MutableArrayView::as<T>(), owner_};
  }

 private:
  std::shared_ptr<const void> owner_;
};

/// Copies between arrays of one type and size, each on the host or the executor's device.
/// Waits for the stream unless both are on the GPU.
void copy(const Executor& executor, ArrayView from, MutableArrayView into);
/// A copy on the executor's device. Waits as `copy` does.
Array copy_to_device(const Executor& executor, ArrayView from);
/// A copy in host memory. Waits for the stream.
Array copy_to_host(const Executor& executor, ArrayView from);

/// The same elements, to be handed to code that runs on other streams. Their memory is not reused
/// until all the work queued on their GPU, when the last copy went, is done.
Array for_any_stream(const Array& array);

}  // namespace csrforge
#pragma GCC visibility pop

// Algorithms and adaptors take it wherever they take a std::span.
// NOLINTBEGIN(readability-identifier-naming)
template <class T>
inline constexpr bool std::ranges::enable_borrowed_range<csrforge::detail::OwningSpan<T>> = true;
template <class T>
inline constexpr bool std::ranges::enable_view<csrforge::detail::OwningSpan<T>> = true;
// NOLINTEND(readability-identifier-naming)
