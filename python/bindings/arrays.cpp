// Arrays, which come from other libraries and go to them through DLPack.
#include <nanobind/ndarray.h>

#include <algorithm>
#include <array>

#include "bindings.hpp"
#include "primitives/strided.hpp"

namespace csrforge::python {
namespace {

using nb::dlpack::dtype_code;

nb::dlpack::dtype dtype_of(ElementType type) {
  // The codes stand in the order of ElementType's enumerators.
  constexpr std::array kCodes{dtype_code::Int,   dtype_code::Int,     dtype_code::Float,
                              dtype_code::Float, dtype_code::Complex, dtype_code::UInt,
                              dtype_code::UInt,  dtype_code::Complex, dtype_code::UInt};
  return {static_cast<std::uint8_t>(kCodes.at(static_cast<std::size_t>(type))),
          static_cast<std::uint8_t>(8 * size_of(type)), 1};
}

/// The last holder of another library's array may be a call that has given up the GIL.
void let_go(const nb::ndarray<nb::ro>* array) {
  if (!is_abandoned()) with_gil([array] { delete array; });
}

/// A Tensor holds another library's array, of any shape and strides, and keeps it alive.
class Tensor {
 public:
  explicit Tensor(const nb::ndarray<nb::ro>& source)
      : owner_(new nb::ndarray<nb::ro>(source), let_go),
        first_(static_cast<const std::byte*>(source.data())),
        device_(source.device_type() == nb::device::cpu::value ? Device::cpu()
                                                               : Device::cuda(source.device_id())) {
    // A mask has one byte for each value.
    const bool is_mask = source.dtype() == nb::dtype<bool>();
    if (is_mask) type_ = ElementType::uint8;
    while (!is_mask && dtype_of(type_) != source.dtype()) {
      if (type_ == ElementType::uint32)
        throw UsageError("an array on the GPU must hold 32- or 64-bit numbers; convert it");
      type_ = static_cast<ElementType>(static_cast<int>(type_) + 1);
    }
    for (std::size_t axis = 0; axis < source.ndim(); ++axis)
      axes_.push_back({static_cast<std::int64_t>(source.shape(axis)), source.stride(axis)});
  }

  [[nodiscard]] std::string_view dtype() const { return name_of(type_); }

  [[nodiscard]] std::vector<std::int64_t> shape() const {
    std::vector<std::int64_t> sizes(axes_.size());
    std::ranges::transform(axes_, sizes.begin(), &Axis::size);
    return sizes;
  }

  /// Returns the slice at `index` along `axis`, which has one axis fewer.
  [[nodiscard]] Tensor select(std::size_t axis, std::int64_t index) const {
    Tensor part = *this;
    part.first_ += index * axes_.at(axis).stride * static_cast<std::int64_t>(size_of(type_));
    part.axes_.erase(part.axes_.begin() + static_cast<std::ptrdiff_t>(axis));
    return part;
  }

  /// Returns the elements as one row-major array whose axes stand in `order`. They are shared if
  /// they already lie that way in memory, and otherwise copied on their own device.
  [[nodiscard]] Array flatten(const Executor& executor,
                              const std::vector<std::size_t>& order) const {
    std::vector<Axis> axes(order.size());
    std::ranges::transform(order, axes.begin(), [&](std::size_t axis) { return axes_.at(axis); });
    std::int64_t size = 1;
    bool lies_so = true;
    for (const Axis& axis : std::vector(axes.rbegin(), axes.rend())) {
      lies_so &= axis.size == 1 || axis.stride == size;
      size *= axis.size;
    }
    if (!lies_so && size > 0) return copy_strided(executor, first_, type_, axes);
    return {{const_cast<std::byte*>(first_), size, type_, device_}, owner_};
  }

 private:
  std::shared_ptr<const void> owner_;
  const std::byte* first_;
  Device device_;
  ElementType type_ = ElementType::int32;
  std::vector<Axis> axes_;
};

nb::ndarray<nb::array_api> export_array(const Array& array, const std::vector<std::size_t>& shape) {
  // NumPy takes a null pointer to mean that it should allocate.
  alignas(64) static std::byte nothing;
  const Device device = array.device();
  const nb::capsule owner(new Array(for_any_stream(array)),
                          [](void* held) noexcept { delete static_cast<Array*>(held); });
  return {array.size() > 0 || device.is_cuda() ? array.data() : &nothing,
          shape.size(),
          shape.data(),
          owner,
          nullptr,
          dtype_of(array.type()),
          device.is_cuda() ? nb::device::cuda::value : nb::device::cpu::value,
          std::max(device.index(), 0)};
}

}  // namespace

void bind_arrays(nb::module_& module) {
  nb::class_<Tensor>(module, "Tensor")
      .def(nb::init<const nb::ndarray<nb::ro>&>(), nb::arg("source").noconvert())
      .def_prop_ro("dtype", &Tensor::dtype)
      .def_prop_ro("shape", &Tensor::shape)
      .def("select", &Tensor::select)
      .def("flatten", &Tensor::flatten, Unlocked());
  with_copies(nb::class_<Array>(module, "Array"))
      .def_prop_ro("size", [](const Array& self) { return self.size(); })
      .def_prop_ro("dtype", [](const Array& self) { return name_of(self.type()); })
      .def_prop_ro("device", [](const Array& self) { return self.device().name(); })
      .def_prop_ro("pointer",
                   [](const Array& self) { return reinterpret_cast<std::uintptr_t>(self.data()); })
      .def("export", export_array)
      .def("__sizeof__", [](const Array& self) { return self.bytes(); })
      .def("__reduce__", [](nb::handle self) {
        return nb::module_::import_("csrforge._arrays").attr("reduced")(self);
      });
}

}  // namespace csrforge::python
