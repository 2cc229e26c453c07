#include "bindings.hpp"

namespace csrforge::python {

void bind_primitives(nb::module_& module) {
  nb::enum_<Reduction>(module, "Reduction")
      .value("sum", Reduction::sum)
      .value("min", Reduction::min)
      .value("max", Reduction::max)
      .value("mean", Reduction::mean);
  module.def(
      "bincount",
      [](const Executor& executor, const Array& ids, std::int64_t bins) {
        return bincount(executor, ids, bins);
      },
      Unlocked());
  module.def(
      "exclusive_scan",
      [](const Executor& executor, const Array& values) {
        return exclusive_scan(executor, values);
      },
      Unlocked());
  module.def(
      "row_offsets",
      [](const Executor& executor, const Array& ids, std::int64_t rows) {
        return row_offsets(executor, ids, rows);
      },
      Unlocked());
  module.def(
      "unique",
      [](const Executor& executor, const Array& values, bool inverse, bool counts) {
        const Unique found = unique(executor, values, {inverse, counts});
        return std::tuple(found.values, found.inverse, found.counts);
      },
      Unlocked());
  module.def(
      "segmented_reduce",
      [](const Executor& executor, const Array& values, const Array& offsets, Reduction reduction) {
        return segmented_reduce(executor, values, offsets, reduction);
      },
      Unlocked());
  module.def(
      "reduce_equal",
      [](const Executor& executor, const Array& values, std::int64_t count, std::int64_t length,
         Reduction reduction) {
        return segmented_reduce(executor, values, EqualSegments{count, length}, reduction);
      },
      Unlocked());
}

}  // namespace csrforge::python
