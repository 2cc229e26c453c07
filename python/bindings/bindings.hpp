// The module csrforge._core: the C++ API as it is. The package's Python files make it pleasant.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "csrforge/csrforge.hpp"
#include "csrforge/detail/front_ends.hpp"

namespace csrforge::python {

namespace nb = nanobind;

/// Raises KeyboardInterrupt, or whatever a signal's handler does.
inline void answer_signals() {
  const nb::gil_scoped_acquire gil;
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

struct AnswersSignals : detail::CancelScope {
  AnswersSignals() : CancelScope(answer_signals) {}
};

/// For a function that may take long.
using Unlocked = nb::call_guard<AnswersSignals, nb::gil_scoped_release>;

/// Calls `progress(stage, done, total)` unless it is None. It must outlive the result.
ProgressCallback reporting_to(nb::handle progress);

/// `batches` is an iterator of (sources, destinations, weights).
BatchReader reading_from(nb::handle batches);

void bind_arrays(nb::module_& module);
void bind_graphs(nb::module_& module);
void bind_primitives(nb::module_& module);
void bind_shards(nb::module_& module);

}  // namespace csrforge::python
